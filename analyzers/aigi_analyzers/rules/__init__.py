"""Every rule, by name. A new rule needs only to stand in one of these modules."""

import re

from aigi_analyzers.rules import (
    edge_cases,
    efficiency,
    errors,
    injection,
    logic,
    practices,
    resources,
    secrets,
    structure,
    syntax,
    testability,
    unfinished,
    untrusted_input,
)
from aigi_analyzers.rules.rule import Rule

_MODULES = (
    *(structure, testability, efficiency, resources),
    *(syntax, unfinished, logic, edge_cases, errors),
    *(injection, untrusted_input, secrets, practices),
)
RULES: dict[str, Rule] = {
    each.name: each for module in _MODULES for each in vars(module).values() if type(each) is Rule
}
_BY_CODE = {code: each for each in RULES.values() for code in each.codes.split()}


def codes_of(engine: str) -> frozenset[str]:
    """What to ask an engine for. Both use `B`: bandit's numbers start at 100, ruff's end there."""
    of_bandit = {code for code in _BY_CODE if re.fullmatch(r"B[1-7]\d\d", code)}
    return frozenset(of_bandit if engine == "bandit" else _BY_CODE.keys() - of_bandit)


def rule_for(code: str) -> Rule | None:
    """The rule that an engine's code belongs to. The longest prefix wins."""
    candidates = (code, *(code[:length] + "*" for length in range(len(code), 0, -1)))
    return next((_BY_CODE[each] for each in candidates if each in _BY_CODE), None)
