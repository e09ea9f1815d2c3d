"""The compiled languages, among which a grammar can decide what patterns only suggest."""

import re

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs import content
from aigi_scorer.inputs.case import Case, family
from aigi_scorer.inputs.content import SURE
from aigi_scorer.inputs.identify import COMPILED, SCRIPTED, is_code

# Much that is written in these parses as the other, and shows some of its patterns.
_DIALECTS = {
    **dict.fromkeys(("c", "cpp"), "objective-c glsl hlsl metal cuda opencl solidity d dart"),
    **dict.fromkeys(("java", "csharp"), "groovy gradle dart apex processing solidity vala"),
    "go": "v odin",
    "rust": "zig wgsl move cairo",
}
# In these, declarations such as `int size = 1;` have no place.
_UNTERMINATED = ("go", "rust", "ruby", "lua", "r", "kotlin", "swift", "scala")
_TERMINATED = regex(r"[;{}]\s*(?://.*)?$")
_ACTS = regex(r"\w ?\(|[\w\]] :?= |^(?:struct|enum|class) \w")


def by_grammar(case: Case, verdict: str | None, hinted: str | None) -> str | None:
    """A compiled language that the block is in, whatever `verdict` its tag and looks led to."""
    own = case.points(*family(verdict or ""))
    for language in sorted(COMPILED, key=case.points, reverse=True):
        if case.points(language) >= _needed(language, verdict, own) and case.is_valid(language):
            return language
    return _by_statements(case, hinted) if _is_doubtful(case, verdict, own) else None


def _needed(language: str, verdict: str | None, own: int) -> int:
    """The points that it takes to overrule a verdict that has `own`."""
    if verdict in _DIALECTS[language].split():
        return 2 * SURE + 1
    return SURE - 1 if verdict in COMPILED and not own else max(SURE, own + 1)


def _is_doubtful(case: Case, verdict: str | None, own: int) -> bool:
    if verdict in (*SCRIPTED, *COMPILED) and case.is_valid(verdict or ""):
        return False
    if case.points("output") or case.seen == "shell":
        return False
    if verdict in ("shell", "python") or not is_code(verdict):
        return own < SURE
    return verdict in _UNTERMINATED and not own


def _by_statements(case: Case, hinted: str | None) -> str | None:
    """A few statements that show little. They must parse as they stand."""
    lines = content.sample(case.lines)
    if not any(map(_ACTS.search, lines)):
        return None
    if not _are_terminated(lines):
        return "go" if case.points("go") and case.parses("go") else None
    shown = [name for name in COMPILED if case.points(name) or name == hinted]
    order = sorted(shown, key=lambda name: (name != hinted, -case.points(name)))
    # To the other grammars, `let` is only the name of a type.
    first = ["rust"] * any(line.startswith("let ") for line in lines)
    return next(filter(case.parses, (*first, *order, "java", "cpp", "csharp")), None)


def _are_terminated(lines: list[str]) -> bool:
    ended = sum(bool(_TERMINATED.search(line)) for line in lines)
    return 2 * ended > len(lines) and any(re.search(r";\s*(?://.*)?$", line) for line in lines)
