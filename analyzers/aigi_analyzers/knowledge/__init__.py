"""What each language's libraries do, as data. Facts and rules look names up here."""

from functools import cache
from importlib import import_module
from typing import cast

from aigi_analyzers.knowledge.tables import Knowledge
from aigi_analyzers.languages import FAMILIES


@cache
def knowledge_of(language: str) -> Knowledge:
    return cast(Knowledge, import_module(f"{__name__}.{FAMILIES[language]}").KNOWLEDGE)
