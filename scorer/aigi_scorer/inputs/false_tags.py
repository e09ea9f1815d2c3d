"""Code of ours under another language's tag, which must not keep it from being scored."""

from aigi_scorer.inputs import content
from aigi_scorer.inputs.case import Case, family
from aigi_scorer.inputs.content import SURE
from aigi_scorer.inputs.identify import (
    COMPILED,
    SCRIPTED,
    SCRIPTS,
    is_code,
    is_known,
    language_of_shebang,
)
from aigi_scorer.inputs.misfits import acts_with_no_sign_of, is_out_of_place

# A short excerpt of these may well parse as one of ours, and show one of its patterns.
_LIKE_PYTHON = ("gdscript", "julia", "mojo", "cython", "sage", "starlark", "bazel")
_LIKE_JAVASCRIPT = ("zig", "dart", "solidity", "qml", "groovy")
# In these, too, a few lines may hold `print(x)` and keyword arguments.
_CALLS_LIKE_PYTHON = (*_LIKE_PYTHON, "r", "matlab", "ruby", "lua", "kotlin", "scala", "pseudocode")
# In these a statement ends in a semicolon, or there are no calls at all.
_NO_BARE_CALLS = "java c cpp csharp rust php sql html css dockerfile".split()
# Their values may look like calls.
_FREE_FORM = ("ini", "dot", "regex", "pseudocode")
# In these `name = value` is at home.
_ASSIGNS = ("toml", "output", "latex")
# Prose, scripts and pages do quote code.
_QUOTES_CODE = ("markdown", "rst", "yaml", "html", "xml", "pseudocode")


def ours_despite(tag: str, case: Case) -> str | None:
    """Our language, if the content is plainly in one."""
    if case.seen:
        return _by_telling_patterns(case, tag) or _despite_a_fault(case, tag)
    tests = (_by_hints_of_python, _by_plain_statements, _by_misfits, _by_refusal)
    return next(filter(None, (test(case, tag) for test in tests)), None)


def is_rather_python(tag: str, case: Case, hinted: str | None) -> bool:
    """For a block that could be either. The tag needs the prose or the code to back it."""
    if tag not in ("ruby", "lua", "go") or hinted == tag or case.points(tag):
        return False
    is_likely = hinted == "python" or acts_with_no_sign_of(case.lines, tag)
    return is_likely and content.has_syntax(case.lines) and case.parses("python")


def is_shell_despite(tag: str, case: Case) -> bool:
    """The grammar accepts nearly any words, so the looks must leave no doubt."""
    if tag in _QUOTES_CODE or tag in SCRIPTS or not case.lines:
        return False
    if language_of_shebang(case.lines[0]) == "shell":
        return case.is_valid("shell")
    if case.seen != "shell" or not is_known(tag) or tag in ("ini", "toml"):
        return False
    is_plain = case.points("shell") > SURE or content.is_commands(case.lines)
    return is_plain and tag != "output" and not case.points(tag) and case.is_valid("shell")


def _by_telling_patterns(case: Case, tag: str) -> str | None:
    for language in case.candidates():
        is_alike = tag in (_LIKE_PYTHON if language == "python" else _LIKE_JAVASCRIPT)
        points, needed = case.points(language), 2 * SURE + 1 if is_alike else SURE
        if points >= needed and points > case.points(tag) and case.is_valid(language):
            return language
    return None


def _despite_a_fault(case: Case, tag: str) -> str | None:
    """What does not parse is ours only if nothing else shows, under a tag for data or output."""
    seen = case.seen or ""
    if seen not in SCRIPTED or is_code(tag) or tag in _QUOTES_CODE:
        return None
    others = case.points(*(set(case.evidence) - set(family(seen))))
    overwhelming = case.points(seen) > 2 * SURE and others < SURE and not case.points(tag)
    return seen if overwhelming and not content.kind_of_text(case.lines) else None


def _by_hints_of_python(case: Case, tag: str) -> str | None:
    only_python = case.points("python") > 1 and not case.points(tag)
    is_python = only_python and tag not in _CALLS_LIKE_PYTHON and case.is_valid("python")
    return "python" if is_python else None


def _by_plain_statements(case: Case, tag: str) -> str | None:
    """Calls and assignments that show no language, where the tagged one has no place for them."""
    is_command_or_data = tag == "shell" or not is_code(tag)
    needs_call = tag in _ASSIGNS or not is_command_or_data
    if tag in _FREE_FORM or not content.acts(case.lines, needs_call):
        return None
    if tag in _NO_BARE_CALLS:
        return None if any(";" in line for line in case.lines) else case.guess()
    if is_command_or_data:
        return case.guess()
    return "python" if _is_made_up(tag) and case.guess() == "python" else None


def _by_misfits(case: Case, tag: str) -> str | None:
    if (
        case.points(tag) > (tag in COMPILED)
        or not content.sample(case.lines)
        or not is_out_of_place(case.lines, tag)
    ):
        return None
    language = case.guess()
    return language if language and case.parses(language) else None


def _by_refusal(case: Case, tag: str) -> str | None:
    """The tagged language's own grammar refuses it, and a scripted one takes it as it stands."""
    if tag not in COMPILED or case.points(*family(tag)) >= SURE or case.parses(tag):
        return None
    language = case.guess()
    is_shown = language == "python" or case.points("javascript") > case.points(*family(tag))
    is_plain = language and content.has_syntax(case.lines) and not content.kind_of_text(case.lines)
    return language if is_shown and is_plain and case.parses(language or "") else None


def _is_made_up(tag: str) -> bool:
    return not is_known(tag) and tag not in (*_CALLS_LIKE_PYTHON, *_LIKE_JAVASCRIPT)
