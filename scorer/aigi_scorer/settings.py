"""The project's settings: what they are, and how they are checked."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import fields

from aigi_analyzers.regexes import regex
from aigi_analyzers.scales import DIMENSIONS, SEVERITIES, Dimension
from aigi_analyzers.source import Limits, Sanitiser
from aigi_scorer._numbers import is_number
from aigi_scorer.errors import ScorerError


class Waiver(Struct, frozen=True):
    blocker: str
    reason: str
    path: str | None = None
    match: str | None = None


class Override(Struct, frozen=True):
    paths: tuple[str, ...]
    rules: Mapping[str, str]


USUAL_COMPLEXITY_MAX = 15


class Settings(Struct, frozen=True):
    exclude: tuple[str, ...] = ()
    weights: Mapping[Dimension, float] = field(
        default_factory=lambda: dict.fromkeys(DIMENSIONS, 1 / len(DIMENSIONS))
    )
    """They add up to 1."""
    limits: Limits = field(default_factory=Limits)
    rules: Mapping[str, str] = field(default_factory=dict)
    """A severity, or "off", by rule."""
    overrides: tuple[Override, ...] = ()
    sanitisers: tuple[Sanitiser, ...] = ()
    baseline: str = "aigi-scorer-baseline.json"
    epsilon: float = 3.0
    epsilon_layer_step: float = 0.1
    epsilon_size_step: float = 0.1
    epsilon_complexity_step: float = 0.25
    epsilon_least_share: float = 0.5
    complexity_max: int | None = None
    """The hook holds every function to it only if the project has chosen one."""
    coverage_min: float = 80
    performance_target: float = 85
    floor: float = 70
    excellence: float = 90
    dimension_min: float = 40
    confidence_min: float = 0.5
    trust_gate: float = 0.85
    plateau_layers: int = 2
    layer_cap: int = 6
    reflection_blocks: tuple[str, ...] = ("critical",)
    reflection_blocks_if_confirmed: tuple[str, ...] = ("high",)
    waivers: tuple[Waiver, ...] = ()

    @property
    def complexity_limit(self) -> int:
        return self.complexity_max or USUAL_COMPLEXITY_MAX


class Scope(NamedTuple):
    """Settings, and the folder that they govern: empty for the root, or ending in a slash."""

    folder: str
    settings: Settings


def innermost(scopes: Iterable[Scope], key: str) -> Any:
    """A package's choice outranks the root's."""
    default = getattr(_DEFAULTS, key)
    chosen = (getattr(scope.settings, key) for scope in scopes)
    return [default, *(each for each in chosen if each != default)][-1]


def sanitisers_in(scopes: Iterable[Scope]) -> tuple[Sanitiser, ...]:
    """A package's are added to the root's."""
    return tuple(each for scope in scopes for each in scope.settings.sanitisers)


_DEFAULTS = Settings()
_FUNCTION_NAME = regex(r"[\w$@-]+(?:(?:[./]|::)[\w$@-]+)*")


def settings_from(table: Mapping[str, Any]) -> Settings:
    if isinstance(table, Mapping) and "sanitizers" in table:
        if "sanitisers" in table:
            raise ScorerError("sanitisers and sanitizers are one setting: give only one")
        table = {"sanitisers" if key == "sanitizers" else key: each for key, each in table.items()}
    given = _known_keys(table, [each.name for each in fields(Settings)], "")
    return Settings(**{key: _READERS[key](value, key) for key, value in given.items()})


def nearest(word: str, known: Collection[str]) -> str:
    """The end of a message about an unknown word."""
    from difflib import get_close_matches

    close = get_close_matches(word, known, 1, 0.5)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def _known_keys(table: object, known: Collection[str], within: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise ScorerError(f"{within.rstrip('.') or 'the settings'} must be a table")
    given = {str(key).replace("-", "_"): value for key, value in table.items()}
    for key in given:
        if key not in known:
            raise ScorerError(f"unknown setting {within}{key}: {nearest(key, known)}")
    return given


def _number(highest: float) -> Callable[[Any, str], float]:
    def read(value: Any, key: str) -> float:
        if not (is_number(value) and 0 <= value <= highest):
            raise ScorerError(f"{key} must be a number from 0 to {highest:g}, not {value!r:.40}")
        return value

    return read


def _count(value: Any, key: str) -> int:
    if type(value) is not int or value < 1:
        raise ScorerError(f"{key} must be a whole number, 1 or more, not {value!r:.40}")
    return value


def _words(value: Any, key: str) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
        raise ScorerError(f"{key} must be a list of strings, not {value!r:.40}")
    return tuple(value)


def _severities(value: Any, key: str) -> tuple[str, ...]:
    words = tuple(word.lower() for word in _words(value, key))
    for word in words:
        if word not in SEVERITIES:
            raise ScorerError(f"{key}: unknown severity {word}: {nearest(word, SEVERITIES)}")
    return words


def _weights(value: Any, key: str) -> dict[Dimension, float]:
    given = _known_keys(value, DIMENSIONS, f"{key}.")
    weights = {name: _number(1000)(given.get(name, 1), f"{key}.{name}") for name in DIMENSIONS}
    # As shares, some given and the rest left at 1 would mean the opposite of what was meant.
    if 0 < len(given) < len(DIMENSIONS) and 0 < math.fsum(given.values()) <= 1 > max(
        given.values()
    ):
        missing = ", ".join(name for name in DIMENSIONS if name not in given)
        raise ScorerError(f"{key} under 1 may be shares or ratios: give {missing} too")
    total = math.fsum(weights.values())
    if not total:
        raise ScorerError(f"{key}: at least one must be above 0")
    return {name: weight / total for name, weight in weights.items()}


def _limits(value: Any, key: str) -> Limits:
    given = _known_keys(value, [each.name for each in fields(Limits)], f"{key}.")
    return Limits(**{name: _count(limit, f"{key}.{name}") for name, limit in given.items()})


def _rules(value: Any, key: str) -> dict[str, str]:
    # The rules take a while to import, and most settings name none.
    from aigi_analyzers.rules import RETIRED, RULES

    # What could not be analysed is never clean, whatever the settings say.
    known = sorted(name.replace("-", "_") for name in RULES if name != "not-analysed")
    levels = ("off", *SEVERITIES)
    if isinstance(value, Mapping):
        value = {k: each for k, each in value.items() if str(k).replace("_", "-") not in RETIRED}
    given = _known_keys(value, known, f"{key}.")
    for name, level in given.items():
        if level not in levels:
            raise ScorerError(f"{key}.{name}: {level!r:.40}: {nearest(str(level), levels)}")
    return {name.replace("_", "-"): level for name, level in given.items()}


def _text(value: Any, key: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ScorerError(f"{key} must be text, not {value!r:.40}")
    return value


def _tables(value: Any, key: str, kind: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list | tuple):
        raise ScorerError(f"{key} must be a list of tables: write [[{key}]]")
    return [_known_keys(table, [each.name for each in fields(kind)], f"{key}.") for table in value]


def _overrides(value: Any, key: str) -> tuple[Override, ...]:
    return tuple(
        Override(
            _words(each.get("paths"), f"{key}.paths"), _rules(each.get("rules"), f"{key}.rules")
        )
        for each in _tables(value, key, Override)
    )


def _sanitisers(value: Any, key: str) -> tuple[Sanitiser, ...]:
    if not isinstance(value, list | tuple):
        raise ScorerError(f"{key} must be a list of names or tables, not {value!r:.40}")
    return tuple(_sanitiser(e if isinstance(e, Mapping) else {"name": e}, key) for e in value)


def _sanitiser(table: Mapping[str, Any], key: str) -> Sanitiser:
    from aigi_analyzers.taint.verdicts import KINDS_OF

    given = _known_keys(table, ("name", "rules"), f"{key}.")
    name = given.get("name")
    if not (isinstance(name, str) and _FUNCTION_NAME.fullmatch(name)):
        raise ScorerError(f"{key}: {name!r:.40} is not a function's name, such as app.text.clean")
    rules = tuple(e.replace("_", "-") for e in _words(given.get("rules", ()), f"{key}.rules"))
    if "rules" in given and not rules:
        raise ScorerError(f"{key}.rules is empty: leave it out to mean every rule")
    for rule in rules:
        if rule not in KINDS_OF:
            raise ScorerError(f"{key}.rules: {rule} follows no data: {nearest(rule, KINDS_OF)}")
    return Sanitiser(name, rules)


def _waivers(value: Any, key: str) -> tuple[Waiver, ...]:
    waivers = []
    for number, given in enumerate(_tables(value, key, Waiver), 1):
        for name in ("blocker", "reason", *given):
            if not isinstance(given.get(name), str) or not given[name].strip():
                raise ScorerError(f"waiver {number} needs its {name}, as text")
        waivers.append(Waiver(**given))
    return tuple(waivers)


_READERS: dict[str, Callable[[Any, str], Any]] = {
    "exclude": _words,
    "weights": _weights,
    "limits": _limits,
    "rules": _rules,
    "overrides": _overrides,
    "sanitisers": _sanitisers,
    "baseline": _text,
    "waivers": _waivers,
    **dict.fromkeys(("reflection_blocks", "reflection_blocks_if_confirmed"), _severities),
    **dict.fromkeys(("complexity_max", "plateau_layers", "layer_cap"), _count),
    **dict.fromkeys(
        "epsilon coverage_min performance_target floor excellence dimension_min".split(),
        _number(100),
    ),
    **dict.fromkeys(
        """confidence_min trust_gate epsilon_layer_step epsilon_size_step epsilon_complexity_step
        epsilon_least_share""".split(),
        _number(1),
    ),
}
