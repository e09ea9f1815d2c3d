"""The compiled languages, among which a grammar can decide what patterns only suggest."""

import re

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
_TERMINATED = re.compile(r"[;{}]\s*(?://.*)?$")
_ACTS = re.compile(r"\w\(|\w :?= ")


def by_grammar(case: Case, verdict: str | None, hinted: str | None) -> str | None:
    """A compiled language that the block is in, whatever `verdict` its tag and looks led to."""
    own = case.points(*family(verdict or ""))
    is_sound = verdict in (*SCRIPTED, *COMPILED) and case.is_valid(verdict or "")
    for language in sorted(COMPILED, key=case.points, reverse=True):
        is_dialect = verdict in _DIALECTS[language].split()
        # A sound reading gives way to a hint only if nothing speaks for it.
        needed = 2 * SURE + 1 if is_dialect else SURE - (verdict in COMPILED and not own)
        is_ahead = case.points(language) > (own if is_sound or not is_dialect else 0)
        if case.points(language) >= needed and is_ahead and case.is_valid(language):
            return language
    is_open = verdict in ("shell", "python") or not is_code(verdict)
    if is_sound or not (own < SURE if is_open else verdict in _UNTERMINATED and not own):
        return None
    return _by_statements(case, hinted)


def _by_statements(case: Case, hinted: str | None) -> str | None:
    """A few statements that show little. They must parse as they stand."""
    lines = content.sample(case.lines)
    ended = sum(bool(_TERMINATED.search(line)) for line in lines)
    if not any(map(_ACTS.search, lines)) or case.points("output") or case.seen == "shell":
        return None
    shown = [name for name in COMPILED if case.points(name) or name == hinted]
    order = sorted(shown, key=lambda name: (name != hinted, -case.points(name)))
    if 2 * ended <= len(lines) or not any(line.endswith(";") for line in lines):
        return "go" if case.points("go") and case.parses("go") else None
    return next(filter(case.parses, order or ("java", "cpp")), None)
