"""What the tables say of one called name, looked up once."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.tables.security import Inputs, Sink
from aigi_analyzers.summaries.flow import Strand
from aigi_analyzers.summaries.strands import ATTACKS, NEED_OBJECTS

Effect = Literal["converts", "decodes", "stringifies", "joins", "carries", "looks up", "parses"]
# A program's own user may open any file or address anyway, and a page has no server to misuse.
_OWN_USER = ATTACKS - {"sql", "filter", "shell", "code", "template", "pickle"}
_IN_A_PAGE = NEED_OBJECTS | {"path", "request", "regex"}
RESOLVED = "resolved"


@dataclass(frozen=True, slots=True)
class Role:
    sinks: tuple[Sink, ...]
    source: Strand | None
    clears: frozenset[str]
    effect: Effect | None
    substitutes: bool
    aborts: bool


@lru_cache(maxsize=16384)
def role_of(called: str, language: str) -> Role:
    knowledge = knowledge_of(language)
    security = knowledge.security
    effects: dict[Effect, object] = {
        "converts": security.conversions,
        "parses": security.checks.schema_parsers,
        "decodes": security.decoders,
        "stringifies": security.stringifiers,
        "joins": security.joiners,
        "carries": security.carriers,
        "looks up": security.stores,
    }
    clears: set[str] = {hazard for hazard, calls in security.sanitisers.items() if called in calls}
    if called in security.checks.resolvers:
        clears.add(RESOLVED)
    return Role(
        tuple(sink for sink in security.sinks if called in sink.calls),
        source_named(f"{called}()", language),
        frozenset(clears),
        next((name for name, calls in effects.items() if called in calls), None),  # type: ignore[operator]
        called in security.checks.substitutions,
        called in security.checks.aborts or called in knowledge.behaviour.exits,
    )


@lru_cache(maxsize=16384)
def source_named(name: str, language: str) -> Strand | None:
    inputs: Inputs = knowledge_of(language).security.inputs
    if name in inputs.requests:
        return Strand("request")
    if name in inputs.remote:
        return Strand("remote", cleared=NEED_OBJECTS)
    if name in inputs.browser:
        return Strand("remote", cleared=_IN_A_PAGE)
    if name in inputs.keyboard:
        return keyboard()
    if name in inputs.environment:
        return Strand("setting")
    return Strand("random", cleared=ATTACKS) if name in inputs.weak_random else None


def keyboard() -> Strand:
    return Strand("keyboard", cleared=_OWN_USER)
