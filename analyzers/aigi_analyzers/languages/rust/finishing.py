"""What only the whole file shows: which blocks make one type, and which names are its own."""

from collections import Counter

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import PARTS_OF, children_of
from aigi_analyzers.languages.rust.calls import CONSTRUCTOR, Variables
from aigi_analyzers.languages.rust.control import as_value
from aigi_analyzers.languages.rust.expressions import TRIED
from aigi_analyzers.languages.treesitter.expressions import name_of
from aigi_analyzers.languages.treesitter.nodes import in_place_of
from aigi_analyzers.languages.treesitter.objects import with_classes_merged

_BLOCKS = ("body", "otherwise")


class Finishing:
    def __init__(self) -> None:
        self.forced: dict[m.Node, str] = {}
        self.early_exits: Counter[m.Function] = Counter()
        self._unit: m.Function | None = None
        self._modules: set[str] = set()
        self._items: set[str] = set()
        self._variables = Variables()
        self._owner = self._function = ""
        self._passed_on = ""

    def finished(self, items: list[m.Node]) -> list[m.Node]:
        marks = [each for each in items if isinstance(each, m.Opaque) and each.kind == "module"]
        self._modules = {name_of(each.parts[0]) for each in marks}
        items = [each for each in items if not self._is_within_file(each)]
        self._modules.update(("super", "crate") if marks else ())
        self._items = {each.name for each in items if isinstance(each, (m.Function, m.Class))}
        return self._block(items)

    def _is_within_file(self, item: m.Node) -> bool:
        """The mark of a module that is written out here, or an import from one."""
        if isinstance(item, m.Import):
            return item.module.partition(".")[0] in self._modules
        return isinstance(item, m.Opaque) and item.kind == "module"

    def _block(self, statements: list[m.Node]) -> list[m.Node]:
        finished = map(self._node, with_classes_merged(statements))
        return [each for each in finished if not self._is_idle(each)]

    def _node(self, node: m.Node) -> m.Node:
        if type(node) is m.Name or type(node) is m.Literal:
            return node
        if isinstance(node, m.Class):
            return self._class(node)
        if isinstance(node, (m.Function, m.Assert)):
            return self._inside(node)
        if isinstance(node, m.Opaque) and node.kind == TRIED:
            self.early_exits.update(filter(None, [self._unit]))
            return self._value(node.parts[0])
        self._parts(node)
        if isinstance(node, m.Member):
            return self._member(node)
        return self._call(node) if isinstance(node, m.Call) else node

    def _inside(self, node: m.Function | m.Assert) -> m.Node:
        """An assertion is one decision, so a `?` in it counts for no unit."""
        outer, self._unit = self._unit, node if isinstance(node, m.Function) else None
        if self._unit and self._unit.kind != "value":
            self._function = self._unit.name
            self._variables.start_function()
        self._parts(node)
        self._unit = outer
        return node

    def _parts(self, node: m.Node) -> None:
        if isinstance(node, m.Loop) and node.test:
            self._variables.start_loop(node.test)
        for field in PARTS_OF[type(node)]:
            held = getattr(node, field)
            if isinstance(held, m.Node):
                setattr(node, field, self._value(held))
            elif type(held) is list:
                held[:] = self._block(held) if field in _BLOCKS else map(self._value, held)
        self._variables.observe(node)

    def _value(self, node: m.Node) -> m.Node:
        node = self._node(as_value(node))
        match node:
            case m.Call(m.Member(m.Member() | m.Name() as held, "take"), [], optional=False):
                return node if name_of(held) == "self" or node in self.forced else held
        return getattr(node, "value", node) if self._is_idle(node) else node

    def _class(self, node: m.Class) -> m.Node:
        """A trait's method on a foreign type hands on to that type's own method of its name."""
        outer = self._owner, self._passed_on
        is_foreign = not any(isinstance(each, m.Assign) and not each.value for each in node.body)
        self._owner = node.name
        for each in node.body:
            is_added = is_foreign and isinstance(each, m.Function) and "override" in each.modifiers
            self._passed_on = getattr(each, "name", "") if is_added else ""
            self._node(each)
        self._owner, self._passed_on = outer
        return node

    def _member(self, node: m.Member) -> m.Node:
        home = node.owner
        if not isinstance(home, m.Name):
            return node
        if home.name in (self._owner, "self", "Self") and node.name == self._passed_on:
            home.name, home.spelling = "super", home.name
        elif home.name == self._owner:
            home.name, home.spelling = "Self", home.name
        elif home.name in self._modules and self._function != node.name in self._items:
            home.name = node.name
            return home
        return node

    def _call(self, call: m.Call) -> m.Node:
        callee = call.callee
        call.arguments[:] = map(self._variables.as_argument, call.arguments)
        if isinstance(callee, m.Name):
            return self._by_name(call, callee)
        if not isinstance(callee, m.Member) or call.optional or name_of(callee.owner) == "self":
            return call
        if _forces(callee.name, call.arguments):
            self.forced[callee.owner] = callee.name
            return callee.owner
        if callee.name == "clone" and not (
            call.arguments or self._variables.is_collection(callee.owner)
        ):
            return callee.owner
        return _field_if_present(callee, call.arguments) or call

    def _by_name(self, call: m.Call, callee: m.Name) -> m.Node:
        """Within `new`, `Stack(items)` lists the fields, and is no call of `new`."""
        if callee.name == "Self" and self._owner:
            callee.name = self._owner
        if callee.name == self._owner and self._function == CONSTRUCTOR and not call.constructs:
            return in_place_of(call, m.Collection("tuple", call.arguments))
        return call

    def _is_idle(self, node: m.Node) -> bool:
        """`let a = &a` is no new variable, once borrowing is left out."""
        match node:
            case m.Assign([m.Name(name, "declare")], m.Name() as value, "=", None):
                return name == value.name and value not in self.forced
        return False


def _forces(method: str, arguments: list[m.Node]) -> bool:
    match method, arguments:
        case ("unwrap", []) | ("expect", [m.Literal() | m.Template()]):
            return True
        case "unwrap_or_else", [m.Function(body=[m.Throw(m.Call(m.Name("panic!"), [said]))])]:
            return all(type(each) in (m.Template, m.Literal) for each in (said, *children_of(said)))
    return False


def _field_if_present(method: m.Member, arguments: list[m.Node]) -> m.Node | None:
    """`a.and_then(|b| b.c)` is `a?.c`."""
    match method.name, arguments:
        case "and_then", [m.Function(parameters=[item], body=[m.Return(m.Member(owner, name))])]:
            if isinstance(owner, m.Name) and owner.name == name_of(item.target):
                method.name, method.optional = name, True
                return method
    return None
