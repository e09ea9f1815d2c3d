"""Lower the nodes that every language shares to instructions."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import qualified_name
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.test_reach import instructions as ir

Rules = dict[type[m.Node], Callable[..., ir.Instruction]]
"""For each class of node, a function of the `Lowerer` and such a node."""
OPAQUE, NONE = ir.Opaque(), ir.Const(None)
# Deeper code is left out, so that following or encoding a function cannot overflow the stack.
_DEEPEST = 40
_LONGEST_TEXT = 2_000
_MOST_ITEMS = 200
_MOST_BASES = 5
_PLACEHOLDER = regex(r"%[-(.\d]*[a-z]|\{[^{}]*\}")
_SURROGATE = regex("[\ud800-\udfff]")
_ORDERINGS = frozenset({"<", "<=", ">", ">="})


class Lowerer:
    """Lowers one unit, and numbers its branches."""

    def __init__(self, unit: m.Function, code: Code, rules: Rules) -> None:
        self.code, self._rules = code, rules
        self.semantics = code.knowledge.testing.semantics
        self.is_typed = code.knowledge.naming.types_are_declared
        self.outer_names = code.names.outer.get(unit, ())
        self.branches: list[ir.Branch] = []
        self.yields = False
        self.height = self._depth = 0

    def of(self, node: m.Node | None) -> ir.Instruction:
        if node is None:
            return NONE
        depth = self._depth
        if depth >= self.height:
            if depth >= _DEEPEST:
                return OPAQUE
            self.height = depth + 1
        self._depth = depth + 1
        rule = self._rules.get(type(node))
        made = rule(self, node) if rule else ir.Opaque(self.all(node.children))
        self._depth = depth
        return made

    def optional(self, node: m.Node | None) -> ir.Instruction | None:
        return self.of(node) if node else None

    def all(self, nodes: Sequence[m.Node | None]) -> Sequence[ir.Instruction]:
        return tuple(map(self.of, nodes)) if nodes else ()

    def block(self, statements: Iterable[m.Node] | None) -> ir.Block:
        return [(each.line, self.of(each)) for each in statements or ()]

    def branch(self, kind: ir.BranchKind, node: m.Node, body: list[m.Node] | None = None) -> int:
        first = body[0].line if body else 0
        self.branches.append(ir.Branch(kind, node.line, first if first != node.line else 0))
        return len(self.branches) - 1

    def arm(self, kind: ir.BranchKind, node: m.Case | m.Handler) -> tuple[int, ir.Block, int]:
        return node.line, self.block(node.body), self.branch(kind, node, node.body)

    def parameters(self, parameters: list[m.Parameter]) -> list[ir.Parameter]:
        return [
            ir.Parameter(
                e.target.name if type(e.target) is m.Name else "",
                self.of(e.target.operands[0] if type(e.target) is m.Operator else e.target),
                e.passing,
                e.optional,
                (e.annotation or "") if self.is_typed else "",
            )
            for e in parameters
        ]


def _name(lower: Lowerer, node: m.Name) -> ir.Instruction:
    is_outer = node.use == "write" or (node.use == "declare" and node.name in lower.outer_names)
    return ir.Name(node.name, is_outer)


def _literal(_: Lowerer, node: m.Literal) -> ir.Instruction:
    """One that is too long to fold, or that MessagePack cannot hold, is unknown."""
    value = node.value
    if isinstance(value, str):
        fits = len(value) <= _LONGEST_TEXT and (value.isascii() or not _SURROGATE.search(value))
    else:
        fits = not isinstance(value, int) or -(1 << 63) <= value < 1 << 64
    return ir.Const(value) if fits else OPAQUE


def member(lower: Lowerer, node: m.Member) -> ir.Member:
    return ir.Member(lower.of(node.owner), node.name, node.optional)


def call(lower: Lowerer, node: m.Call) -> ir.Call:
    keywords = []
    for each in node.keywords:
        if type(each.key) is m.Literal:
            keywords.append((str(each.key.value), lower.of(each.value)))
    return ir.Call(lower.of(node.callee), lower.all(node.arguments), keywords, node.optional)


def index(lower: Lowerer, node: m.Index) -> ir.Index | ir.Slice:
    owner, key = lower.of(node.owner), node.key
    if isinstance(key, m.Slice):
        return ir.Slice(owner, lower.all((key.lower, key.upper, key.step)))
    return ir.Index(owner, lower.of(key), node.optional)


def _yield(lower: Lowerer, node: m.Yield) -> ir.Instruction:
    lower.yields = True
    return ir.Yield(lower.of(node.value), node.delegates)


def collection(lower: Lowerer, node: m.Collection) -> ir.Instruction:
    items = lower.all(node.items[:_MOST_ITEMS])
    if len(items) == 1 and isinstance(node.items[0], m.Loop):
        return replace(items[0], kind=node.kind) if type(items[0]) is ir.Comprehension else OPAQUE
    is_cut = len(node.items) > _MOST_ITEMS
    return ir.Collection(node.kind, (*items, ir.Spread(OPAQUE)) if is_cut else items)


def _template(lower: Lowerer, node: m.Template) -> ir.Instruction:
    texts = (str(each.value)[:_LONGEST_TEXT] for each in node.parts if isinstance(each, m.Literal))
    return ir.Template(lower.all(node.parts), any(map(_PLACEHOLDER.search, texts)))


def _compare(lower: Lowerer, node: m.Compare) -> ir.Instruction:
    if node.unit.parent is None and node.operators == ("==",):
        guards = lower.code.knowledge.behaviour.script_guard
        if any(lower.code.names.qualified(each) in guards for each in node.operands):
            return ir.IsScript()
    boundary = lower.branch("boundary", node) if _is_boundary(node) else None
    return ir.Compare(node.operators, lower.all(node.operands), boundary, node.coerces)


def operator(lower: Lowerer, node: m.Operator) -> ir.Instruction:
    match node.operator, node.operands:
        case "spread", [value]:
            return ir.Spread(lower.of(value))
        case "delete", targets:
            return ir.Delete(lower.all(targets))
    return ir.Operator(node.operator, lower.all(node.operands))


def _conditional(lower: Lowerer, node: m.Conditional) -> ir.Instruction:
    branch = lower.branch("guard" if _is_guard(node.test) else "branch", node)
    lower.branch("branch", node)
    test, then, otherwise = lower.all((node.test, node.then, node.otherwise))
    return ir.Conditional(test, then, otherwise, branch)


def _function(lower: Lowerer, node: m.Function) -> ir.Instruction:
    decorators, defaults = lower.all(node.decorators), lower.all(node.defaults)
    made = ir.Function(node.order, qualified_name(node), decorators, defaults)
    if node.kind == "value":
        return made
    if node.kind == "initialiser" and isinstance(node.parent, m.Class):
        return ir.Field(made, is_static(node, lower.code))
    if isinstance(node.parent, m.Collection):
        return ir.Entry(ir.Const(node.name), made)
    return ir.Define(made, node.name, [each.line for each in node.decorators])


def _class(lower: Lowerer, node: m.Class) -> ir.Instruction:
    body = lower.block(declarations_first(node.body, lower.code) if lower.is_typed else node.body)
    fields = [
        target.name
        for each in node.body
        if isinstance(each, m.Assign) and (each.annotation or not isinstance(each.value, m.Literal))
        for target in each.targets
        if isinstance(target, (m.Member, m.Name)) and isinstance(target, m.Member) == lower.is_typed
    ]
    made = ir.Class(node.name, lower.all(node.decorators), lower.all(node.bases), body, fields)
    if not lower.code.flow.is_statement(node):
        return made
    return ir.Define(made, node.name, [each.line for each in node.decorators])


def _import(_: Lowerer, node: m.Import) -> ir.Instruction:
    made = ir.Import(node.module, node.members, tuple(node.aliases.items()), node.default)
    # A path is a literal too.
    return OPAQUE if _SURROGATE.search(node.module) else made


def opaque(lower: Lowerer, node: m.Opaque) -> ir.Instruction:
    match node.kind, node.parts:
        case "outer" | "declaration", _:
            return NONE
        case "element", [m.Name() | m.Member() as component, *attributes]:
            properties = ir.Collection("map", lower.all(attributes))
            return ir.Call(lower.of(component), (properties,))
    return ir.Opaque(lower.all(node.parts[:_MOST_ITEMS]))


def _assign(lower: Lowerer, node: m.Assign) -> ir.Instruction:
    if node.value is None and (
        isinstance(node.parent, m.Class) or not lower.semantics.has_undefined
    ):
        return NONE
    made = ir.Assign(lower.all(node.targets), lower.of(node.value), node.operator)
    return ir.Field(made, is_static(node, lower.code)) if is_field(node) else made


def is_field(node: m.Assign) -> bool:
    return type(node.parent) is m.Class and type(node.targets[0]) is m.Member


def if_chain(lower: Lowerer, node: m.If) -> ir.Instruction:
    arms = []
    for each in node.branches:
        rest = node.otherwise if each is node.branches[-1] else None
        guards = _rejects(each.body, lower.code) or _is_guard(each.test)
        branch = lower.branch("guard" if guards else "branch", each, each.body)
        lower.branch("guard" if _rejects(rest, lower.code) else "branch", each, rest)
        test, raises = lower.of(each.test), _throws(each.body) - _throws(rest)
        arms.append(ir.IfArm(each.line, lower.block(each.body), branch, test, raises))
    return ir.If(arms, lower.block(node.otherwise))


def _loop(lower: Lowerer, node: m.Loop) -> ir.Instruction:
    if node.form == "comprehension":
        target, iterable = lower.of(node.target), lower.of(node.iterable)
        return ir.Comprehension(target, iterable, lower.all(node.filters), lower.of(node.body[0]))
    branch = lower.branch("branch", node, node.body)
    loop = lower.block(node.body), lower.block(node.otherwise), branch
    if node.iterable:
        return ir.ForEach(*loop, lower.of(node.target), lower.of(node.iterable), node.over_keys)
    test = lower.of(node.test) if node.test else ir.Const(True)
    return ir.While(*loop, lower.all(node.start), test, lower.of(node.step), node.form == "do")


def switch(lower: Lowerer, node: m.Switch) -> ir.Instruction:
    cases = []
    for case in node.cases:
        accepted = () if case.is_default else _accepted(lower, case)
        guard, arm = lower.optional(case.guard), lower.arm("branch", case)
        cases.append(ir.Case(*arm, guard, accepted, "default" if case.is_default else "any"))
    return ir.Switch(lower.of(node.subject), cases)


def _accepted(lower: Lowerer, case: m.Case) -> Sequence[ir.Instruction]:
    """A pattern that takes its subject apart is unknown."""
    if case.types:
        return [ir.Name(each) if each.isidentifier() else OPAQUE for each in case.types]
    match case.test:
        case m.Collection(_, items) if lower.is_typed:
            return lower.all(items)
        case m.Opaque("any of", parts):
            return lower.all(parts) or (OPAQUE,)
        case m.Opaque("pattern", parts):
            are_values = parts and all(isinstance(each, (m.Literal, m.Member)) for each in parts)
            is_plain = are_values and case.form in ("value", "alternatives")
            return lower.all(parts) if is_plain else (OPAQUE,)
    return (lower.of(case.test),)


def _try(lower: Lowerer, node: m.Try) -> ir.Instruction:
    handlers = [
        ir.Handler(*lower.arm("handler", each), lower.all(each.errors), lower.optional(each.target))
        for each in node.handlers
    ]
    otherwise, final = lower.block(node.otherwise), lower.block(node.final)
    return ir.Try(lower.block(node.body), handlers, otherwise, final)


def scoped(lower: Lowerer, node: m.Scoped) -> ir.Instruction:
    return ir.With(lower.all(node.resources), lower.block(node.body))


def declarations_first(body: list[m.Node], code: Code) -> list[m.Node]:
    """Where code is compiled, all that is declared exists before any value is worked out."""
    classes = {each.name: each for each in body if isinstance(each, m.Class)}

    def depth(node: m.Class) -> int:
        level, count = {node.name}, 0
        while level and count < _MOST_BASES:
            level = {
                last_name(base) for name in level for base in classes[name].bases
            } & classes.keys()
            count += 1
        return count

    def rank(node: m.Node) -> int:
        if isinstance(node, m.Class):
            return depth(node)
        is_function = isinstance(node, m.Function) and node.kind != "initialiser"
        return 0 if is_function or isinstance(node, m.Import) else 10 + is_static(node, code)

    return sorted(body, key=rank)


def is_static(field: m.Node, code: Code) -> bool:
    if isinstance(field, m.Function) and field.kind == "initialiser":
        return "static" in field.modifiers or any(is_static(each, code) for each in field.body[:1])
    words = field.modifiers if isinstance(field, (m.Assign, m.Function, m.Class)) else ()
    is_constant = "const" in words and not code.knowledge.testing.semantics.has_pointers
    return "static" in words or is_constant


def _rejects(body: list[m.Node] | None, code: Code) -> bool:
    """It ends by raising an error, or by returning one."""
    last, semantics = body[-1] if body else None, code.knowledge.testing.semantics
    if type(last) is not m.Return or not (semantics.error_makers or semantics.error_names):
        return _throws(body)
    given = last.value.items[-1:] if isinstance(last.value, m.Collection) else [last.value]
    return any(
        (isinstance(each, m.Call) and code.called(each) in semantics.error_makers)
        or (isinstance(each, m.Name) and each.name in semantics.error_names)
        for each in given
    )


def _throws(body: list[m.Node] | None) -> bool:
    return bool(body and type(body[-1]) is m.Throw)


def _is_boundary(comparison: m.Compare) -> bool:
    """An ordering that decides a branch. A loop's own test meets its limit on every run."""
    if _ORDERINGS.isdisjoint(comparison.operators):
        return False
    node: m.Node = comparison
    while isinstance(node.parent, (m.Logical, m.Operator)):
        node = node.parent
    if isinstance(node.parent, (m.Branch, m.Conditional)):
        return node.parent.test is node
    return isinstance(node.parent, m.Return)


def _is_guard(test: m.Node) -> bool:
    """It picks out a value that is missing, empty or zero."""
    match test:
        case m.Logical(_, operands):
            return any(map(_is_guard, operands))
        case m.Operator("not", [m.Name() | m.Member() | m.Index()]):
            return True
        case m.Compare(("==" | "is",), [left, right]):
            return _is_nothing(left) or _is_nothing(right)
        case m.Compare(("<" | "<=",), [_, m.Literal(0 | 1 | 2)]):
            return True
    return False


def _is_nothing(node: m.Node) -> bool:
    if isinstance(node, m.Literal):
        return not node.value and node.value is not False
    return isinstance(node, m.Collection) and not node.items


RULES: Rules = {
    m.Name: _name,
    m.Literal: _literal,
    m.Member: member,
    m.Call: call,
    m.Index: index,
    m.Yield: _yield,
    m.Collection: collection,
    m.Entry: lambda lower, e: ir.Entry(lower.of(e.key), lower.of(e.value)),
    m.Default: lambda lower, e: ir.Default(lower.of(e.target), lower.of(e.value)),
    m.Template: _template,
    m.Logical: lambda lower, e: ir.Logical(e.operator, lower.all(e.operands)),
    m.Compare: _compare,
    m.Operator: operator,
    m.Conditional: _conditional,
    m.Await: lambda lower, e: ir.Await(lower.of(e.value)),
    m.Function: _function,
    m.Lambda: lambda lower, e: ir.Lambda(lower.of(e.value), lower.parameters(e.parameters)),
    m.Class: _class,
    m.Import: _import,
    m.Opaque: opaque,
    m.Assign: _assign,
    m.If: if_chain,
    m.Loop: _loop,
    m.Switch: switch,
    m.Try: _try,
    m.Scoped: scoped,
    m.Return: lambda lower, e: ir.Return(lower.of(e.value)),
    m.Throw: lambda lower, e: ir.Throw(lower.of(e.value), lower.branch("raise", e)),
    m.Jump: lambda _, e: ir.Jump(e.kind),
    m.Assert: lambda lower, e: ir.Assert(lower.of(e.test)),
}
