"""Lower what the languages of classes and declared types have in common."""

from collections.abc import Callable

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, group, placed, text_of
from aigi_analyzers.languages.treesitter.members import member_of_receiver
from aigi_analyzers.languages.treesitter.targets import named
from aigi_analyzers.module import blocks_in

ARRAY = "array"
_RESULT = "result"


def children(raw: Raw | None, *types: str) -> list[Raw]:
    return [each for each in raw.named_children if each.type in types] if raw else []


def child(raw: Raw | None, *types: str) -> Raw | None:
    return next(iter(children(raw, *types)), None)


def declared(raw: Raw) -> m.Name:
    return placed(m.Name(text_of(raw), "declare"), raw)


def field(name: str, value: m.Node | None, kind: str | None, raw: Raw, *, is_final: bool) -> m.Node:
    """A value that has to be worked out is code, and so has a unit of its own."""
    target = member_of_receiver(name, raw.start_point.row + 1)
    assign = m.Assign([target], value and named(value, name), annotation=kind, constant=is_final)
    placed(assign, raw)
    if value is None or isinstance(value, (m.Function, m.Literal)):
        return assign
    return placed(m.Function(f"<{name}>", body=[assign], kind="initialiser"), raw)


def local(name: m.Node, value: m.Node | None, kind: str | None, raw: Raw) -> m.Node:
    assign = placed(m.Assign([name], value, annotation=kind), raw)
    if isinstance(name, m.Name) and isinstance(value, m.Switch):
        assign.value = None
        return group([assign, _assigning(value, name.name, "=")])
    if isinstance(name, m.Name) and value:
        named(value, name.name)
    return assign


def allocation(lengths: list[m.Node], raw: Raw) -> m.Node:
    """`new int[n][m]` is `array((n, m))`."""
    shape = lengths if len(lengths) < 2 else [placed(m.Collection("tuple", lengths), raw)]
    return m.Call(placed(m.Name(ARRAY), raw), list(shape), constructs=True)


def type_test(value: m.Node, kind: str, name: Raw | None, raw: Raw) -> m.Node:
    """`value instanceof Kind name` tests the value, and gives it another name."""
    if name:
        value = placed(m.Assign([declared(name)], value, annotation=kind), raw)
    return m.Operator("instanceof", [value, placed(m.Name(kind), raw)])


def flattened(statements: list[m.Node]) -> m.Node:
    """One group, of statements that may be groups themselves."""
    return group(
        [p for each in statements for p in (each.parts if isinstance(each, m.Opaque) else [each])]
    )


def counted_loop(lower: Lowering, raw: Raw, start: str) -> m.Node:
    return m.Loop(
        "counted",
        start=lower.statements(each for each in raw.children_by_field_name(start) if each.is_named),
        test=lower.optional(raw, "condition"),
        body=lower.block(raw, "body"),
        step=_steps(lower, raw),
    )


def _steps(lower: Lowering, raw: Raw) -> m.Node | None:
    """What a counted loop does after each round."""
    every = lower.all(each for each in raw.children_by_field_name("update") if each.is_named)
    if len(every) < 2:
        return next(iter(every), None)
    return at(m.Opaque("sequence_expression", every), every[0].line, every[-1].end_line)


def arm_result(value: m.Node) -> list[m.Node]:
    """The value of a switch, until `returned` or `assigned` says where it goes."""
    if isinstance(value, m.Throw):
        return [value]
    return ended([at(m.Opaque(_RESULT, [value]), value.line, value.end_line)], value.end_line)


def ended(body: list[m.Node], line: int) -> list[m.Node]:
    """An arm that does not run on into the next."""
    is_left = bool(body) and isinstance(body[-1], (m.Return, m.Throw, m.Jump))
    return body if is_left else [*body, at(m.Jump("break"), line)]


def returned(value: m.Node | None, raw: Raw) -> m.Node:
    if isinstance(value, m.Switch):
        _hand_over(value, m.Return)
        return value
    return value if isinstance(value, m.Throw) else placed(m.Return(value), raw)


def as_statement(node: m.Node) -> m.Node:
    match node:
        case m.Assign([m.Name(name)], m.Switch() as switch, operator):
            return _assigning(switch, name, operator)
    return node


def _assigning(switch: m.Switch, name: str, operator: str) -> m.Switch:
    _hand_over(switch, lambda v: m.Assign([at(m.Name(name, "write"), v.line)], v, operator))
    return switch


def _hand_over(switch: m.Switch, use: Callable[[m.Node], m.Node]) -> None:
    pending = [each.body for each in switch.cases]
    while pending:
        block = pending.pop()
        for index, each in enumerate(block):
            if isinstance(each, m.Opaque) and each.kind == _RESULT:
                block[index] = at(use(each.parts[0]), each.line, each.end_line)
                if isinstance(block[index], m.Return):
                    del block[index + 1 : index + 2]
            else:
                arms = (*getattr(each, "branches", ()), *getattr(each, "handlers", ()))
                pending += (inner for holder in (each, *arms) for inner in blocks_in(holder))
