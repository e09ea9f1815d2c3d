"""Whether a source's XML parsers load the entities that a document names."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.options import matching


def loads_entities(code: Code) -> bool:
    """Judged for the whole source: a parser is often set up in one function and used in another."""
    protections = code.knowledge.security.protections
    loaders = code.calls_to(protections.entity_loaders)
    if not (loaders or any(matching(protections.entities_on, code))):
        return False
    if any(matching(protections.entities_off, code)):
        return False
    if not protections.entity_guards:
        return True
    if any(_is_handed_away(each, code) for each in loaders):
        return False
    features = set(_features_set(code))
    return None not in features and not any(map(features.issuperset, protections.entity_guards))


def _is_handed_away(loader: m.Call, code: Code) -> bool:
    """A function that is out of sight may set it up."""
    holder = code.names.holder_of(loader)
    takers = (use.parent for use in (code.uses(holder) if holder else [loader]))
    return any(isinstance(each, m.Call) and code.target(each) is None for each in takers)


def _features_set(code: Code) -> Iterator[str | None]:
    """As `name=value`, or the name of a method that sets one. None where it cannot be read."""
    for call in code.calls_to(code.knowledge.security.protections.feature_setters):
        match call.arguments:
            case [m.Literal(None)]:
                pass
            case [_]:
                yield last_name(call.callee)
            case [feature, given]:
                yield _setting(feature, code.names.value(given), code)


def _setting(feature: m.Node, value: m.Node, code: Code) -> str | None:
    name, listed = code.names.text(feature), code.knowledge.security.protections.feature_names
    if name is None and code.names.qualified(feature) not in listed:
        return None
    written = value.value if isinstance(value, m.Literal) else last_name(value)
    return f"{(name or last_name(feature)).rpartition('/')[2]}={str(written).lower()}"
