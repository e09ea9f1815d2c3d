"""Settle a block's language from what it is said to be and what it looks like."""

from collections.abc import Callable, Sequence

from aigi_scorer.inputs import content
from aigi_scorer.inputs.case import Case, family
from aigi_scorer.inputs.content import SURE
from aigi_scorer.inputs.embedded import has_heredoc
from aigi_scorer.inputs.false_tags import is_rather_python, is_shell_despite, ours_despite
from aigi_scorer.inputs.grammars import by_grammar
from aigi_scorer.inputs.identify import COMPILED, SCRIPTED, language_of_shebang

# Markup that holds JavaScript. Without any markup, it is JavaScript.
_COMPONENTS = ("vue", "svelte")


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
    case = Case(lines, is_valid)
    if stated and _is_plainly(case, stated):
        return stated, stated if case.points(stated) >= SURE else None
    language = _by_looks(case, stated, hinted)
    if language not in ("json", "markdown") or language == stated:
        language = by_grammar(case, language, hinted) or language
    return language, case.seen or (language if language not in (stated, hinted) else None)


def _by_looks(case: Case, stated: str | None, hinted: str | None) -> str | None:
    if stated is None or stated == "text":
        return _untagged(case, hinted) or stated
    if is_rather_python(stated, case, hinted):
        return "python"
    return _said_to_be_ours(case, stated) if stated in SCRIPTED else _said_to_be_other(case, stated)


def _is_plainly(case: Case, stated: str) -> bool:
    """Most blocks are what they are said to be, and need not be held against every language."""
    if stated == "shell":
        return content.is_commands(case.lines)
    if stated == "python":
        return bool(case.points(stated) or case.points("javascript") < 2) and case.is_valid(stated)
    if stated not in SCRIPTED:
        return False
    is_typed = stated == "javascript" and case.points("typescript") >= SURE
    return case.points(stated) >= SURE and not is_typed and case.is_valid(stated)


def _said_to_be_ours(case: Case, stated: str) -> str:
    own, other = case.points(*family(stated)), _other_family(stated, case.seen)
    rival = case.points(*family(other))
    if not own and rival > 1 and case.is_valid(other):
        return other
    if stated == "javascript" and case.seen == "typescript" and case.is_valid("typescript"):
        return "typescript"
    if case.is_valid(stated):
        return stated
    if rival > own and case.is_valid(other):
        return other
    return _faulty_or_foreign(case, stated)


def _other_family(stated: str, seen: str | None) -> str:
    if stated != "python":
        return "python"
    return "typescript" if seen == "typescript" else "javascript"


def _faulty_or_foreign(case: Case, stated: str) -> str:
    """For what is said to be ours and does not parse."""
    if has_heredoc(case.lines):
        return "shell"
    own, seen = case.points(*family(stated)), case.seen
    if seen and seen not in family(stated) and case.points(seen) > 3 * own and own < SURE:
        return seen
    # Code with a fault still looks like code. Only what shows no sign of it is set aside.
    if own or content.acts(case.lines):
        return stated
    return content.kind_of_text(case.lines) or (
        stated if content.has_syntax(case.lines) else "output"
    )


def _said_to_be_other(case: Case, stated: str) -> str:
    if content.is_json("\n".join(case.lines)):
        return stated
    if stated in _COMPONENTS:
        has_markup = any(line.startswith("<") for line in case.lines)
        return stated if has_markup else _untagged(case, None) or stated
    return ours_despite(stated, case) or _stated_or_foreign(case, stated)


def _stated_or_foreign(case: Case, stated: str) -> str:
    if stated == "shell":
        return _commands_or_output(case)
    if is_shell_despite(stated, case):
        return "shell"
    if stated not in COMPILED or case.is_valid(stated):
        return stated
    data = None if case.points(*family(stated)) >= SURE else content.kind_of_text(case.lines)
    return data if data in ("toml", "yaml", "ini") else _faulty_or_foreign(case, stated)


def _commands_or_output(case: Case) -> str:
    """The grammar accepts nearly any words, so only what shows no command is set aside."""
    is_printed = case.points("output") >= SURE and not case.points("shell")
    return "output" if is_printed and not has_heredoc(case.lines) else "shell"


def _untagged(case: Case, hinted: str | None) -> str | None:
    kind = content.kind_of_text(case.lines)
    if kind == "json":
        return kind
    shebang = language_of_shebang(case.lines[0]) if case.lines else None
    announced = [name for name in SCRIPTED if name == shebang]
    return (
        next(filter(case.is_valid, announced + case.candidates()), None)
        or _wrapper(case.lines)
        or (kind != "toml" and _plain_statements(case, hinted))
        or shebang
        or _unparsed(case, kind)
        or kind
    )


def _wrapper(lines: Sequence[str]) -> str | None:
    """The language of a text that holds other code, and so looks like that."""
    if has_heredoc(lines):
        return "shell"
    fences = sum(line.lstrip().startswith(("```", "~~~")) for line in lines)
    return "markdown" if fences > 1 else None


def _plain_statements(case: Case, hinted: str | None) -> str | None:
    """Where no language shows, the prose decides if it can."""
    if case.seen or not content.acts(case.lines):
        return None
    if hinted and hinted not in SCRIPTED and not case.points(*SCRIPTED):
        return _said_to_be_other(case, hinted)
    return case.guess(hinted)


def _unparsed(case: Case, kind: str | None) -> str | None:
    """What looks like ours and does not parse is called so only if nothing else explains it."""
    seen = case.seen
    is_faulty = seen in SCRIPTED or (seen in COMPILED and not case.is_valid(seen or ""))
    if seen and is_faulty and (other := _other_explanation(case, seen)):
        return other
    is_aside = kind == "text" and seen != "shell" and case.points(seen) < 2 * SURE
    return None if is_aside else seen


def _other_explanation(case: Case, seen: str) -> str | None:
    if case.points("output") >= SURE:
        return "output"
    if case.points("html") >= SURE and content.sample(case.lines)[0].startswith("<"):
        return "html"
    # The scripted languages have the most patterns, and so collect points most easily.
    own, lead = (SCRIPTED, 3.0) if seen in SCRIPTED else (family(seen), 1.5)
    rival = content.likeliest({n: points for n, points in case.evidence.items() if n not in own})
    is_near = lead * case.points(rival) > case.points(seen)
    return rival if is_near and rival not in ("sql", "html", "css") else None
