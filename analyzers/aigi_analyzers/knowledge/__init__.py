"""What each language's libraries do, as data. Facts and rules look names up here."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, cast

# A cached `check` reads a few lists of file names here, and no language's tables.
if TYPE_CHECKING:
    from aigi_analyzers.knowledge.tables import Knowledge


@cache
def knowledge_of(language: str) -> "Knowledge":
    from aigi_analyzers.languages import FAMILIES

    return cast("Knowledge", import_module(f"{__name__}.{FAMILIES[language]}.tables").KNOWLEDGE)
