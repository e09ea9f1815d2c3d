"""Settle a block's language from what it is said to be and what it looks like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from aigi_scorer.inputs import content
from aigi_scorer.inputs.content import SURE, Evidence
from aigi_scorer.inputs.embedded import has_heredoc
from aigi_scorer.inputs.identify import PARSED, is_code, is_known, language_of_shebang

# A short excerpt of these may well parse as one of ours, and show one of its patterns.
_LIKE_PYTHON = ("gdscript", "julia", "mojo", "cython", "sage", "starlark", "bazel")
_LIKE_JAVASCRIPT = ("zig", "dart", "solidity", "qml", "groovy")
# In these, too, a few lines may hold `print(x)` and keyword arguments.
_CALLS_LIKE_PYTHON = (*_LIKE_PYTHON, "r", "matlab", "ruby", "lua", "kotlin", "scala", "pseudocode")
# In these a statement ends in a semicolon, or there are no calls at all.
_NO_BARE_CALLS = "shell java c cpp csharp rust php sql html css dockerfile".split()
# Markup that holds JavaScript. Without any markup, it is JavaScript.
_COMPONENTS = ("vue", "svelte")
# Their values may look like calls.
_FREE_FORM = ("ini", "dot", "regex", "pseudocode")
# In these `name = value` is at home.
_ASSIGNS = ("toml", "output", "latex")


@dataclass(frozen=True, slots=True)
class _Case:
    lines: Sequence[str]
    evidence: Evidence
    is_valid: Callable[[str], bool]

    @property
    def seen(self) -> str | None:
        return content.likeliest(self.evidence)

    def points(self, *languages: str | None) -> int:
        return max((self.evidence.get(language or "", 0) for language in languages), default=0)


def settle(
    lines: Sequence[str],
    stated: str | None,
    hinted: str | None,
    is_valid: Callable[[str], bool],
) -> tuple[str | None, str | None]:
    """The block's language, and the one that its content alone suggests.

    `stated` is the word of the tag or file name, and `hinted` that of the prose around the block.
    `is_valid` says whether the block parses in a language, once mended.
    """
    case = _Case(lines, content.weigh(lines), is_valid)
    if stated and stated in PARSED:
        language: str | None = _said_to_be_ours(case, stated)
    elif stated in (None, "text"):
        language = _untagged(case, hinted) or stated
    else:
        language = _said_to_be_other(case, stated or "") or stated
    return language, case.seen or (language if language not in (stated, hinted) else None)


def _said_to_be_ours(case: _Case, stated: str) -> str:
    own, seen = case.points(*_family(stated)), case.seen
    other = (
        "python" if stated != "python" else "typescript" if seen == "typescript" else "javascript"
    )
    rival = case.points(*_family(other))
    if not own and rival > 1 and case.is_valid(other):
        return other
    if stated == "javascript" and seen == "typescript" and case.is_valid(seen):
        return seen
    if case.is_valid(stated):
        return stated
    if rival > own and case.is_valid(other):
        return other
    if has_heredoc(case.lines):
        return "shell"
    if seen and seen not in _family(stated) and case.points(seen) > 3 * own and own < SURE:
        return seen
    # Code with a fault still looks like code. Only what shows no sign of it is set aside.
    if own or content.acts(case.lines):
        return stated
    return content.kind_of_text(case.lines) or (
        stated if content.has_syntax(case.lines) else "output"
    )


def _said_to_be_other(case: _Case, stated: str) -> str | None:
    """Ours, if the content is plainly so: a false tag must not keep code from being scored."""
    if content.is_json("\n".join(case.lines)):
        return None
    if stated in _COMPONENTS:
        has_markup = any(line.startswith("<") for line in case.lines)
        return None if has_markup else _untagged(case, None)
    for language in _candidates(case):
        is_alike = stated in (_LIKE_PYTHON if language == "python" else _LIKE_JAVASCRIPT)
        points, needed = case.points(language), 2 * SURE + 1 if is_alike else SURE
        if points >= needed and points > case.points(stated) and case.is_valid(language):
            return language
    only_python = case.points("python") > 1 and not case.seen and not case.points(stated)
    if only_python and stated not in _CALLS_LIKE_PYTHON and case.is_valid("python"):
        return "python"
    has_no_calls = stated in _NO_BARE_CALLS or not is_code(stated)
    needs_call = stated in _ASSIGNS or (is_code(stated) and stated != "shell")
    if not case.seen and stated not in _FREE_FORM and content.acts(case.lines, needs_call):
        if stated in _NO_BARE_CALLS[1:] and any(";" in line for line in case.lines):
            return None
        if has_no_calls:
            return _guess(case, None)
        is_made_up = not is_known(stated) and stated not in (*_CALLS_LIKE_PYTHON, *_LIKE_JAVASCRIPT)
        if is_made_up and _guess(case, None) == "python":
            return "python"
    # Nor may a fault in the code let the tag stand. But prose, scripts and logs do quote code.
    quotes_code = stated in ("markdown", "rst", "yaml", "html", "xml", "pseudocode")
    others = case.points(*(set(case.evidence) - set(_family(case.seen or ""))))
    overwhelming = case.points(case.seen) > 2 * SURE and others < SURE and not case.points(stated)
    if case.seen in PARSED and overwhelming and not quotes_code and not is_code(stated):
        return None if content.kind_of_text(case.lines) else case.seen
    return None


def _untagged(case: _Case, hinted: str | None) -> str | None:
    kind = content.kind_of_text(case.lines)
    if kind == "json":
        return kind
    shebang = language_of_shebang(case.lines[0]) if case.lines else None
    for language in ([shebang] if shebang in PARSED and shebang else []) + _candidates(case):
        if case.is_valid(language):
            return language
    if has_heredoc(case.lines):
        return "shell"
    if sum(line.lstrip().startswith(("```", "~~~")) for line in case.lines) > 1:
        return "markdown"
    if not case.seen and kind != "toml" and content.acts(case.lines):
        if hinted and hinted not in PARSED and not case.points(*PARSED):
            return _said_to_be_other(case, hinted) or hinted
        if guess := _guess(case, hinted):
            return guess
    return shebang or _unparsed(case, kind) or kind


def _candidates(case: _Case) -> list[str]:
    """Those of our languages that the content points to, the likeliest first."""
    least = max(SURE, case.points(case.seen) / 2)
    return sorted((name for name in PARSED if case.points(name) >= least), key=case.points)[::-1]


def _guess(case: _Case, hinted: str | None) -> str | None:
    """For a few plain statements, which would parse in many languages."""
    scripted = case.points("javascript") or any(ln.endswith((";", "{")) for ln in case.lines[:50])
    order = ["javascript"] if scripted and not case.points("python") else ["python", "javascript"]
    first = [hinted] if hinted and hinted in PARSED else []
    return next(filter(case.is_valid, first + order), None)


def _unparsed(case: _Case, kind: str | None) -> str | None:
    """What looks like ours and does not parse is called so only if nothing else explains it."""
    seen = case.seen
    if seen in PARSED:
        others = {name: points for name, points in case.evidence.items() if name not in PARSED}
        rival = content.likeliest(others)
        if case.points("output") >= SURE:
            return "output"
        if case.points("html") >= SURE and content.sample(case.lines)[0].startswith("<"):
            return "html"
        if rival not in (None, "sql", "html", "css") and 3 * case.points(rival) > case.points(seen):
            return rival
    is_aside = kind == "text" and seen != "shell" and case.points(seen) < 2 * SURE
    return None if is_aside else seen


def _family(language: str) -> tuple[str, ...]:
    return ("python",) if language == "python" else ("javascript", "typescript")
