"""What the tables say of one called name, looked up once."""

from collections.abc import Mapping
from functools import cache, lru_cache, reduce
from operator import or_
from typing import Literal

from msgspec import Struct

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Filler, Security, Sink
from aigi_analyzers.taint.labels import (
    ATTACKS,
    IN_A_PAGE,
    NEED_OBJECTS,
    OPERATOR,
    OWN_ADDRESS,
    PICKED,
)
from aigi_analyzers.taint.summary import TaintLabel

Effect = Literal[
    "lists keys", "converts", "decodes", "stringifies", "joins", "carries", "looks up", "parses",
    "addresses",
]  # fmt: skip
Method = Literal["gets", "adds", "maps", "appends", "formats", "joins", "lists", "cuts", "keeps"]
_USUAL: dict[str, Method] = {
    **dict.fromkeys("get getlist getAll pop".split(), "gets"),
    **dict.fromkeys("append push extend add unshift insert update set".split(), "adds"),
    **dict.fromkeys("map flatMap then reduce from".split(), "maps"),
    **dict.fromkeys(("join", "concat"), "joins"),
    **dict.fromkeys("items values keys entries".split(), "lists"),
    **dict.fromkeys("slice substring substr charAt".split(), "cuts"),
    "format": "formats",
}
# A program's own user may open any file or address anyway, and a page has no server to misuse.
_OWN_USER = ATTACKS - {"sql", "filter", "shell", "code", "template", "pickle"}
_IN_A_PAGE = NEED_OBJECTS | {"path", "request", "regex", IN_A_PAGE}
RESOLVED = "resolved"
IN_A_HOST = ATTACKS - {"request", "redirect"}
"""What no well-formed host can do."""


class Role(Struct, frozen=True):
    sinks: tuple[Sink, ...]
    source: TaintLabel | None
    clears: frozenset[str]
    effect: Effect | None
    substitutes: bool
    filler: Filler | None


_NO_ROLE = Role((), None, frozenset(), None, False, None)


@lru_cache(maxsize=16384)
def role_of(called: str, language: str) -> Role:
    source = source_named(f"{called}()", language)
    if source is None and called not in _with_a_role(language):
        return _NO_ROLE
    knowledge = knowledge_of(language)
    security = knowledge.security
    clears: set[str] = {
        sink_kind for sink_kind, calls in security.sanitisers.items() if called in calls
    }
    clears.update(place for place, calls in security.escapers.items() if called in calls)
    if called in security.checks.host_forms:
        clears |= IN_A_HOST
    if called in security.checks.resolvers:
        clears.add(RESOLVED)
    return Role(
        tuple(sink for sink in security.sinks if called in sink.calls),
        source,
        frozenset(clears),
        next((name for name, calls in _effects(security).items() if called in calls), None),
        called in security.checks.substitutions,
        next((each for each in security.fillers if called in each.calls), None),
    )


def _effects(security: Security) -> dict[Effect, Patterns]:
    return {
        "converts": security.conversions,
        "parses": security.checks.schema_parsers,
        "decodes": security.decoders,
        "stringifies": security.stringifiers,
        "joins": security.joiners,
        "lists keys": security.key_listers,
        "carries": security.carriers,
        "looks up": security.stores,
        "addresses": security.request_makers,
    }


@cache
def _with_a_role(language: str) -> Patterns:
    """Most names are in no table, and one look at them all shows that."""
    knowledge = knowledge_of(language)
    security, checks = knowledge.security, knowledge.security.checks
    tables = (
        *_effects(security).values(),
        *security.sanitisers.values(),
        *security.escapers.values(),
        *(each.calls for each in security.sinks),
        *(each.calls for each in security.fillers),
        *(checks.resolvers, checks.substitutions, checks.host_forms),
    )
    return reduce(or_, tables)


@cache
def _sources(language: str) -> Patterns:
    inputs = knowledge_of(language).security.inputs
    outside = inputs.requests | inputs.remote | inputs.browser | inputs.keyboard
    return outside | inputs.operator | inputs.environment | inputs.weak_random


@lru_cache(maxsize=16384)
def source_named(name: str, language: str) -> TaintLabel | None:
    if name not in _sources(language):
        return None
    inputs = knowledge_of(language).security.inputs
    if name in inputs.requests:
        return TaintLabel("request")
    part = inputs.marks_of(*name.replace("()", "").split("."))
    if name in inputs.remote:
        return TaintLabel("remote", cleared=NEED_OBJECTS | part)
    if name in inputs.browser:
        is_whole = name.rpartition(".")[2] in inputs.address_fields
        part |= {OWN_ADDRESS} if is_whole else set()
        return TaintLabel("remote", cleared=_IN_A_PAGE | part)
    if name in inputs.keyboard:
        return keyboard()
    if name in inputs.operator:
        return operator()
    if name in inputs.environment:
        return TaintLabel("setting")
    marks = ATTACKS | {PICKED} if name in inputs.picks else ATTACKS
    return TaintLabel("random", cleared=marks) if name in inputs.weak_random else None


@cache
def methods_of(language: str) -> Mapping[str, Method]:
    """What each method of a string or a container does with its object's data."""
    security = knowledge_of(language).security
    listed: dict[Method, frozenset[str]] = {
        "gets": security.getters,
        "adds": security.adders,
        "maps": security.mappers,
        "appends": security.appenders,
    }
    common = {name: _USUAL.get(name, "keeps") for name in security.common_methods}
    return common | {name: kind for kind, names in listed.items() for name in names}


def operator() -> TaintLabel:
    return TaintLabel("keyboard", cleared=_OWN_USER | {OPERATOR})


def keyboard() -> TaintLabel:
    return TaintLabel("keyboard", cleared=_OWN_USER)
