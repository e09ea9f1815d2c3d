"""Every rule, by name. A new rule needs only to stand in a module of this package."""

import os
import re
from functools import cache
from importlib import import_module
from pathlib import Path

from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.scales import DIMENSIONS

_FILES = sorted(
    (folder, name.removesuffix(".py"))
    for folder in DIMENSIONS
    for name in os.listdir(Path(__file__).with_name(folder))  # noqa: PTH208
    if name.endswith(".py") and not name.startswith("_")
)
_MODULES = [import_module(f"{__name__}.{folder}.{name}") for folder, name in _FILES]
RULES: dict[str, Rule] = {
    each.name: each for module in _MODULES for each in vars(module).values() if type(each) is Rule
}
# Users' settings and ignores may still name these.
RETIRED = frozenset({"inexact-root", "negative-input"})
_BY_CODE = {code: each for each in RULES.values() for code in each.codes.split()}


@cache
def codes_of(engine: str) -> frozenset[str]:
    """What to ask an engine for. Both use `B`: bandit's numbers start at 100, ruff's end there."""
    of_bandit = {code for code in _BY_CODE if re.fullmatch(r"B[1-7]\d\d", code)}
    return frozenset(of_bandit if engine == "bandit" else _BY_CODE.keys() - of_bandit)


@cache
def rule_for(code: str) -> Rule | None:
    """The rule that an engine's code belongs to. The longest prefix wins."""
    candidates = (code, *(code[:length] + "*" for length in range(len(code), 0, -1)))
    return next((_BY_CODE[each] for each in candidates if each in _BY_CODE), None)
