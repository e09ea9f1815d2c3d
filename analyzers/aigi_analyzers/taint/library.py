"""What the library calls that the tables know do to a value."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import last_name, written
from aigi_analyzers.taint.labels import (
    FIXED,
    NEED_OBJECTS,
    UNKNOWN,
    cleared,
    drawn,
    either,
    names_secret,
    spliced,
    stored,
    united,
)
from aigi_analyzers.taint.methods import by_method
from aigi_analyzers.taint.regexes import removed_by
from aigi_analyzers.taint.roles import Effect, Role
from aigi_analyzers.taint.summary import Strand, Value
from aigi_analyzers.taint.walk import Operands, Walk

_SEPARATOR = Value((), "/")


def entering(walk: Walk, node: m.Node, source: Strand) -> Value:
    name = written(node)
    mark = walk.mark(node, f"`{name}` comes in")
    return Value((source._replace(name=name, marks=(mark,)),))


def by_tables(walk: Walk, call: m.Call, role: Role, operands: Operands) -> Value | None:
    owner, returned = operands.owner, operands.returned
    given = operands.given + operands.named
    if role.source:
        return _from_source(walk, call, role.source)
    if isinstance(call.callee, m.Function):
        return returned[0]
    if role.substitutes:
        return _substituted(walk, call, owner, given, returned)
    if role.effect == "looks up":
        return by_method(walk, call, owner, given, returned) or UNKNOWN
    if role.effect or role.clears:
        return _by_effect(walk, call, role.effect, operands)
    if call.constructs and operands.named and not operands.given:
        # A struct keeps each value under the name of its field.
        return Value(united(each.strands for each in given))
    return by_method(walk, call, owner, given, returned)


def _by_effect(walk: Walk, call: m.Call, effect: Effect | None, operands: Operands) -> Value:
    given = operands.given + operands.named
    parts = given if given and _is_module(walk, call, operands.owner) else [operands.owner, *given]
    whole = either([*parts, *operands.returned])
    match effect:
        case "converts":
            return drawn(whole)
        case "parses":
            return _parsed(walk, call, either(given or [FIXED]))
        case "decodes":
            return Value(tuple(map(_decoded, whole.strands)))
        case "stringifies":
            flat = tuple(each._replace(under=()) for each in whole.strands)
            return Value(cleared(flat, NEED_OBJECTS), whole.text)
        case "joins":
            return spliced([each for part in parts for each in (_SEPARATOR, part)][1:])
    return whole


def _is_module(walk: Walk, call: m.Call, owner: Value) -> bool:
    """A module is no data, although it reads as a variable."""
    is_named = not walk.code.called(call).startswith("<")
    return is_named and all(each.root == "variable" for each in owner.strands)


def _from_source(walk: Walk, call: m.Call, source: Strand) -> Value:
    asked = (walk.code.names.text(call.arguments[0]) or "") if call.arguments else ""
    if source.root == "setting":
        source = source._replace(secret=asked if names_secret(asked) else "")
    elif walk.code.called(call) in walk.security.inputs.password_prompts:
        source = source._replace(secret="password")
    return entering(walk, call, source)


def _substituted(
    walk: Walk, call: m.Call, owner: Value, given: list[Value], returned: list[Value]
) -> Value:
    """`text.replace(old, new)`, `pattern.sub(new, text)` or `sub(pattern, new, text)`."""
    if last_name(call.callee).startswith("sub") and len(call.arguments) > 1:
        count = min(len(call.arguments), 3)
        subject, new = given[count - 1], given[count - 2 : count - 1]
    else:
        subject, new = owner, given[1:2]
    kept = Value(cleared(subject.strands, removed_by(call, walk.code)), subject.text)
    inserted = either([*new, *returned, FIXED])
    return either([kept, spliced([Value((), subject.text), inserted])])


def _parsed(walk: Walk, call: m.Call, value: Value) -> Value:
    callee = call.callee
    schema = last_name(callee.owner if isinstance(callee, m.Member) else callee).lower()
    strands = tuple(each._replace(schema=schema) for each in value.strands)
    key = walk.security.checks.schema_results.get(last_name(callee))
    return Value(stored(strands, key) if key else strands)


def _decoded(strand: Strand) -> Strand:
    is_escaped = strand.root in ("remote", "parameter") and "sql" not in strand.cleared
    undone = {"html", "redirect", "nosql", "fields"} if is_escaped else set()
    return strand._replace(cleared=strand.cleared - undone)
