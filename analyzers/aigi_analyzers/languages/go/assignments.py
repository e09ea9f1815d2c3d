"""Lower assignments and the declarations of variables."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.expressions import operator_of, zero_of
from aigi_analyzers.languages.go.lowering import (
    UNKNOWN,
    GoLowering,
    GoTable,
    Type,
    names_in,
    parts_of,
    specs_in,
    type_from,
    type_of,
    types_given_by,
)
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import group, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import as_target, name_of, named, update
from aigi_analyzers.languages.treesitter.nodes import is_same

_MAY_NOT_WORK = ("index_expression", "type_assertion_expression", "unary_expression")
# A lookup is lowered twice, so one within another must not double the work each time.
_LARGEST_LOOKUP = 40


def resized(lower: GoLowering, assign: m.Assign) -> list[m.Node]:
    """The names of the methods hold a space, unless other languages have them too."""
    target = assign.targets[0]
    match assign.value:
        case m.Call(m.Name("append"), [items, *added]) if added and not lower.variable("append"):
            if is_same(items, target) and "append" not in lower.package.methods:
                return [_added(items, added, assign)]
            return _cut_out(target, items, added, assign) or [assign]
        case m.Index(items, m.Slice() as ends) if is_same(items, target):
            if end := _end_dropped(items, ends.bounds):
                return [_call(items, end, [], assign)]
    return [assign]


def _added(items: m.Node, added: list[m.Node], assign: m.Assign) -> m.Node:
    match added:
        case [m.Operator("spread", many)]:
            return _call(items, "append all", many, assign)
    return _call(items, "append", added, assign)


def _cut_out(target: m.Node, head: m.Node, added: list[m.Node], assign: m.Assign) -> list[m.Node]:
    """`a = append(a[:i], a[i+1:]...)`."""
    match head, added:
        case (
            m.Index(items, m.Slice(m.Literal(0), m.Node() as index)),
            [m.Operator("spread", [m.Index(rest, m.Slice(after, None))])],
        ) if is_same(items, target) and is_same(rest, target):
            match after:
                case m.Operator("+", [start, m.Literal(1)]) if is_same(start, index):
                    return [_call(items, "cut out", [index], assign)]
    return []


def _end_dropped(items: m.Node, ends: list[m.Node]) -> str | None:
    match ends:
        case [m.Literal(1)]:
            return "drop first"
        case [m.Literal(0), m.Operator("-", [m.Call(m.Name("len"), [whole]), m.Literal(1)])]:
            return "drop last" if is_same(whole, items) else None
    return None


def _call(items: m.Node, method: str, arguments: list[m.Node], assign: m.Assign) -> m.Node:
    callee = at(m.Member(items, method), assign.line)
    return at(m.Call(callee, arguments, is_implied=True), assign.line, assign.end_line)


def target_of(lower: GoLowering, raw: Raw, kind: Type, *, declares: bool) -> m.Node:
    if raw.type != "identifier":
        return as_target(lower.node(raw), "write")
    if declares:
        return lower.declare(raw, kind, must_be_used=True)
    # Setting a variable is no use of it.
    variable = lower.variable(text_of(raw))
    name = variable.name if variable else text_of(raw)
    is_first = name == "_" or (lower.function is not None and name in lower.function.promised)
    return placed(m.Name(name, "declare" if is_first else "write"), raw)


def together(items: list[m.Node], raw: Raw) -> m.Node:
    return items[0] if len(items) == 1 else placed(m.Collection("tuple", items), raw)


def _assignment(lower: GoLowering, raw: Raw) -> m.Node:
    left, right = (raw.child_by_field_name(side) for side in ("left", "right"))
    if left is None or right is None:
        return lower.field(raw, "right")
    targets = parts_of(left)
    values = parts_of(right) if right.type == "expression_list" else [right]
    if has_token(raw, ":="):
        _check_for_new(lower, targets, raw)
        return group([*_paired(lower, targets, values, raw, declares=True)])
    if not has_token(raw, "="):
        operator = operator_of(lower, raw, *targets, *values).removesuffix("=")
        target = as_target(lower.inner(left), "write")
        return m.Assign([target], lower.inner(right), operator)
    assigns = _paired(lower, targets, values, raw, declares=False)
    return group([change for each in assigns for change in resized(lower, each)])


def _check_for_new(lower: GoLowering, targets: list[Raw], raw: Raw) -> None:
    names = map(text_of, targets)
    if lower.function and all(each == "_" or lower.is_in_block(each) for each in names):
        lower.refuse(raw, "`:=` declares no new variable")


def _paired(
    lower: GoLowering,
    targets: list[Raw],
    values: list[Raw],
    raw: Raw,
    *,
    declares: bool,
    kind: Type = UNKNOWN,
) -> list[m.Assign]:
    kinds = [kind] * len(targets) if kind.name else _types_of(lower, values, len(targets))
    given = _values_of(lower, values, len(targets))
    bound = [
        target_of(lower, each, of, declares=declares)
        for each, of in zip(targets, kinds, strict=True)
    ]
    if len(given) != len(bound) or not _can_take_turns(targets, values):
        return [placed(m.Assign([together(bound, raw)], together(given, raw)), raw)]
    assigns = [_one(*each, raw) for each in zip(bound, given, kinds, strict=True)]
    return _without_blanks(assigns) if (len(values), len(assigns)) == (1, 2) else assigns


def _one(target: m.Node, value: m.Node, kind: Type, raw: Raw) -> m.Assign:
    """Nothing else in the model shows that what a call gives is a map."""
    is_map = kind.name == "map" and isinstance(target, m.Name) and isinstance(value, m.Call)
    annotation = "map" if is_map else None
    return placed(m.Assign([target], named(value, name_of(target)), annotation=annotation), raw)


def _without_blanks(assigns: list[m.Assign]) -> list[m.Assign]:
    """Of a value and whether there was one, keep what is wanted and what holds the operands."""
    value, worked = assigns
    if name_of(worked.targets[0]) == "_":
        return [value]
    is_repeated = isinstance(worked.value, m.Compare)
    return [worked] if is_repeated and name_of(value.targets[0]) == "_" else assigns


def _can_take_turns(targets: list[Raw], values: list[Raw]) -> bool:
    """`a, b = b, a` must stay one step. `first, rest = rest[0], rest[1:]` can be two."""
    if len(values) == 1:
        return True
    done: set[bytes | None] = set()
    for target, value in zip(targets, values, strict=False):
        if done and _reads(done, [target, value]):
            return False
        done.add(target.text)
    return all(each.type == "identifier" for each in targets[:-1])


def _reads(names: set[bytes | None], pending: list[Raw]) -> bool:
    while pending:
        part = pending.pop()
        if part.type == "func_literal" or (part.type == "identifier" and part.text in names):
            return True
        pending += part.named_children
    return False


def _values_of(lower: GoLowering, values: list[Raw], count: int) -> list[m.Node]:
    """A lookup, a type assertion and a receive can also say whether they worked."""
    given = lower.all(values)
    if count != 2 or len(values) != 1 or values[0].type not in _MAY_NOT_WORK:
        return given
    worked: m.Node = m.Opaque("worked")
    if values[0].type == "index_expression" and values[0].descendant_count < _LARGEST_LOOKUP:
        sides = [lower.field(values[0], side) for side in ("index", "operand")]
        worked = m.Compare(("in",), sides)
    return [*given, placed(worked, values[0])]


def _types_of(lower: GoLowering, values: list[Raw], count: int) -> list[Type]:
    kinds = [type_of(lower, each) for each in values]
    if count > len(values) == 1:
        kinds = types_given_by(lower, values[0]) or kinds
    return (kinds + [UNKNOWN] * count)[:count]


def _variables(lower: GoLowering, raw: Raw) -> m.Node:
    assigns: list[m.Node] = []
    for spec in specs_in(raw):
        kind = type_from(spec.child_by_field_name("type"))
        for assign in _declared(lower, spec, kind):
            assign.constant = raw.type == "const_declaration"
            assign.annotation = kind.annotation or assign.annotation
            assigns.append(assign)
        for name in names_in(spec) if raw.type == "const_declaration" else ():
            lower.use(text_of(name))
    return group(assigns)


def _declared(lower: GoLowering, spec: Raw, kind: Type) -> list[m.Assign]:
    names, values = names_in(spec), parts_of(spec.child_by_field_name("value"))
    if values:
        return _paired(lower, names, values, spec, declares=True, kind=kind)
    targets = [lower.declare(each, kind, must_be_used=True) for each in names]
    if kind.name == "func" and lower.function:
        # With one binding, the name can be followed to its function from inside that function.
        lower.function.promised.update(each.name for each in targets)
        return []
    return [placed(m.Assign([each], zero_of(lower, kind, spec)), spec) for each in targets]


TABLE: GoTable = {
    **dict.fromkeys(
        ("assignment_statement", "short_var_declaration", "receive_statement"), _assignment
    ),
    **dict.fromkeys(("inc_statement", "dec_statement"), update),
    **dict.fromkeys(("var_declaration", "const_declaration"), _variables),
}
