"""What two layers must share for their scores to be compared."""

import json
from dataclasses import asdict
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from aigi_scorer._version import SCORING_VERSION, __version__
from aigi_scorer.settings import Settings

_GRAMMARS = ("bash", "c", "c-sharp", "cpp", "go", "java", "javascript", "rust", "typescript")
_ENGINES = (
    *("bandit", "charset-normalizer", "libcst", "lizard", "markdown-it-py", "pyyaml", "radon"),
    *("ruff", "tree-sitter"),
    *(f"tree-sitter-{name}" for name in _GRAMMARS),
    "ty",
)
# The others change the decision and leave the scores alone, so history outlives them.
_MEASURING = ("weights", "exclude", "limits", "rules", "overrides")


def tool_of(settings: Settings) -> dict[str, Any]:
    return {
        "name": "aigi-scorer",
        "version": __version__,
        "scoring_version": scoring_version(),
        "engines": _engines(),
        "settings_fingerprint": settings_fingerprint(settings),
        "settings": chosen_settings(settings),
    }


def scoring_version() -> str:
    return str(SCORING_VERSION)


def settings_fingerprint(settings: Settings) -> str:
    measuring = {
        name: each for name, each in chosen_settings(settings).items() if name in _MEASURING
    }
    return sha256(json.dumps(measuring).encode()).hexdigest()[:12]


def chosen_settings(settings: Settings) -> dict[str, Any]:
    """Those that differ from the defaults, as JSON would give them back."""
    chosen, defaults = (
        json.loads(json.dumps(asdict(each)), parse_float=lambda text: round(float(text), 6))
        for each in (settings, Settings())
    )
    return {name: value for name, value in chosen.items() if value != defaults[name]}


@cache
def _engines() -> dict[str, str]:
    return {name: version(name) for name in _ENGINES}
