"""Lower calls. What only wraps, borrows or converts a value is that value."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import children_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.rust.paths import first_type_argument, type_name
from aigi_analyzers.languages.rust.patterns import PRESENT
from aigi_analyzers.languages.treesitter.dispatch import Lowering, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import as_target, name_of
from aigi_analyzers.languages.treesitter.nodes import implied, sliced

_SAME_VALUE = frozenset(
    """as_ref as_mut as_deref as_deref_mut as_str as_slice as_mut_slice as_bytes into_bytes into
    borrow borrow_mut copied cloned iter iter_mut into_iter by_ref into_inner into_owned""".split()
)
_PRESENCE = {"is_none": "==", "is_some": "!="}
_DEFAULTS = ("or_insert", "or_insert_with", "or_default")
_OPERATORS = {
    f"{how}_{name}": operator
    for how in ("saturating", "wrapping")
    for name, operator in (("add", "+"), ("sub", "-"), ("mul", "*"))
}
LENT: m.OpaqueKind = "address"
BY_REFERENCE = "&mut"
_TYPES = frozenset(
    "Vec VecDeque String str array HashMap HashSet BTreeMap BTreeSet BinaryHeap".split()
)
_MAKERS = _TYPES | frozenset("collect to_vec to_string with_capacity clone".split())
_METHODS = frozenset("len push push_str insert pop contains extend chars sort".split())
_LARGEST_TEST = 40
CONSTRUCTOR = "new"
_BOXES = frozenset("Box Rc Arc RefCell Cell Mutex RwLock Cow".split())
_BOXING = frozenset("new clone pin from Borrowed Owned".split())
_NUMBERS = frozenset("i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 char".split())
_HASHED = ("HashSet", "HashMap", "BTreeSet", "BTreeMap", "BinaryHeap", "VecDeque")
_GIVE_OPTIONS = frozenset(
    """as_ref as_mut as_deref get get_mut first last peek pop pop_front next find position ok
    and_then""".split()
)
# Places that run no code of their own. An atomic's `swap` names an ordering.
_SWAP = re.compile(r"(?:(?:std::)?mem::|[\w.\[\]]+\.)(?<!self\.)swap\([a-z\d_\s,.&*+\-/\[\]]+\)")
_SPLIT = re.compile(r"[\w.]+\((?:[\w\s.+\-/*>]|\(\))+\)")


def range_of(arguments: list[m.Node], raw: Raw) -> m.Node:
    """A range with no end is a count that only a `break` stops."""
    return implied("range" if len(arguments) > 1 else "std.ops.RangeFrom", arguments, raw)


def plainly(owner: m.Node, name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    if name in _SAME_VALUE and not arguments:
        return owner
    if name in _PRESENCE:
        return m.Compare((_PRESENCE[name],), [owner, placed(m.Literal(None), raw)])
    if len(arguments) == 1 and (node := _of_two(owner, name, arguments[0], raw)):
        return node
    return _chained(owner, name, arguments, raw) if isinstance(owner, m.Call) else None


def _of_two(owner: m.Node, name: str, other: m.Node, raw: Raw) -> m.Node | None:
    if name in _OPERATORS:
        return m.Operator(_OPERATORS[name], [owner, other])
    if name == "take":
        return sliced(owner, [placed(m.Literal(0), raw), other], raw)
    return implied(f"std.cmp.{name}", [owner, other], raw) if name in ("min", "max") else None


def _chained(first: m.Call, name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    match first.callee, name, first.arguments:
        case m.Member(_, "entry"), _, [key] if name in _DEFAULTS:
            return m.Call(first.callee, [key, *arguments])
        case m.Name("range"), "step_by", [start, stop]:
            return range_of([start, stop, *arguments], raw)
        case m.Name("range"), "rev", [start, stop]:
            down = placed(m.Operator("-", [placed(m.Literal(1), raw)]), raw)
            return range_of([_before(stop, raw), _before(start, raw), down], raw)
    return None


def _before(number: m.Node, raw: Raw) -> m.Node:
    match number:
        case m.Operator("+", [inner, m.Literal(1)]):
            return inner
        case m.Literal(int(value)):
            return placed(m.Literal(value - 1), raw)
    return placed(m.Operator("-", [number, placed(m.Literal(1), raw)]), raw)


class Variables:
    def __init__(self) -> None:
        self._collections: set[str] = set()
        self._fields: set[str] = set()
        self._scalars: set[str] = set()
        self._references: set[str] = set()
        self._awaited: set[str] = set()
        """Those that a loop waits for a change in."""

    def start_function(self) -> None:
        for names in (self._collections, self._scalars, self._references, self._awaited):
            names.clear()

    def start_loop(self, test: m.Node) -> None:
        parts = [test]
        for part in parts:
            parts += children_of(part) if len(parts) < _LARGEST_TEST else ()
        self._awaited.update(each.name for each in parts if isinstance(each, m.Name))

    def observe(self, node: m.Node) -> None:
        if isinstance(node, m.Parameter):
            self._declare(node.target, node.annotation, None)
            if any(name_of(each) == BY_REFERENCE for each in node.decorators):
                self._references.add(name_of(node.target))
        elif isinstance(node, m.Assign):
            self._declare(node.targets[0], node.annotation, node.value)
        elif isinstance(node, (m.Member, m.Index)) and _reads_collection(node):
            self._note_collection(node.owner)

    def is_collection(self, node: m.Node) -> bool:
        """A `clone` of anything else is taken to share it, or to copy a few fields."""
        if isinstance(node, m.Name):
            return node.name in self._collections
        return node.name in self._fields if isinstance(node, m.Member) else True

    def as_argument(self, node: m.Node) -> m.Node:
        """A number or a flag that a call may set is unknown from there on."""
        name = unlent(node)
        if not isinstance(name, m.Name) or self.is_collection(name):
            return name
        is_awaited = name.name in self._awaited
        if name is node and not (is_awaited and name.name in self._references):
            return name
        if not is_awaited and name.name not in self._scalars:
            return name
        return at(m.Opaque(LENT, [name, at(m.Name(name.name, "write"), name.line)]), name.line)

    def _declare(self, target: m.Node, annotation: str | None, value: m.Node | None) -> None:
        if annotation in _TYPES or _makes_collection(value):
            self._note_collection(target)
        elif isinstance(value, m.Literal):
            self._scalars.add(name_of(target))

    def _note_collection(self, node: m.Node) -> None:
        (self._collections if isinstance(node, m.Name) else self._fields).add(name_of(node))


def unlent(node: m.Node) -> m.Node:
    return node.parts[0] if isinstance(node, m.Opaque) and node.kind == LENT else node


def _reads_collection(node: m.Member | m.Index) -> bool:
    return node.name in _METHODS if isinstance(node, m.Member) else type(node.key) is not m.Literal


def _makes_collection(value: m.Node | None) -> bool:
    if isinstance(value, m.Operator) and value.operator == "*":
        value = value.operands[0]
    if isinstance(value, m.Call):
        return name_of(value.callee) in _MAKERS
    return isinstance(value, m.Collection) and value.kind == "list"


def call(lower: Lowering, raw: Raw) -> m.Node:
    callee, given = lower.field(raw, "function"), raw.child_by_field_name("arguments")
    parts = [each for each in given.named_children if each.type not in lower.inert] if given else []
    if plainer := _without_call(lower, callee, parts, raw):
        return plainer
    arguments = [_argument(lower, each) for each in parts]
    if isinstance(callee, m.Member):
        return _method_call(callee, arguments, raw)
    return m.Call(callee, arguments)


def _without_call(lower: Lowering, callee: m.Node, parts: list[Raw], raw: Raw) -> m.Node | None:
    match name_of(callee), parts:
        case _, [only] if _wraps(callee) and raw.text != b"Some(None)":
            return lower.node(only)
        case "swap", [_, _] if _SWAP.fullmatch(text_of(raw)[:200]):
            return _exchange(lower, raw, parts)
        case "split_at" | "split_at_mut", [_] if _SPLIT.fullmatch(text_of(raw)[:200]):
            return _halves(lower, raw, parts)
    return None


def _method_call(callee: m.Member, arguments: list[m.Node], raw: Raw) -> m.Node:
    if callee.name == CONSTRUCTOR and name_of(callee.owner)[:1].isupper():
        spelling = f"{name_of(callee.owner)}::{CONSTRUCTOR}()"
        return m.Call(callee.owner, arguments, constructs=True, spelling=spelling)
    method = raw.child_by_field_name("function") or raw
    if callee.name == "collect":
        return collected(m.Call(callee, arguments), type_name(first_type_argument(method)), raw)
    callee.name = _plainer_name(callee, method)
    is_own = isinstance(callee.owner, m.Name) and callee.owner.name == "self"
    if is_own or method.type == "scoped_identifier":
        return m.Call(callee, arguments)
    return plainly(callee.owner, callee.name, arguments, raw) or m.Call(callee, arguments)


def _plainer_name(callee: m.Member, method: Raw) -> str:
    """One name has two meanings, by what it is called on."""
    if callee.name == "map" and _is_one_value(method.child_by_field_name("value")):
        return "and_then"
    return "to_owned" if callee.name == "to_string" and _is_slice(callee.owner) else callee.name


def _is_slice(node: m.Node) -> bool:
    return isinstance(node, m.Index) and isinstance(node.key, m.Slice)


def collected(value: m.Node, kind: str | None, raw: Raw) -> m.Node:
    """`collect` makes the type that is asked for."""
    match value:
        case m.Call(m.Member(items, "collect"), []) if kind in _HASHED:
            return implied(f"{kind}.from_iter", [items], raw)
    return value


def _exchange(lower: Lowering, raw: Raw, parts: list[Raw]) -> m.Node:
    """`v.swap(i, j)` is `(v[i], v[j]) = (v[j], v[i])`, and `mem::swap` the same of two places."""
    items = (raw.child_by_field_name("function") or raw).child_by_field_name("value")

    def places(order: list[Raw]) -> m.Node:
        nodes = lower.all(order)
        if items:
            nodes = [placed(m.Index(lower.node(items), each), raw) for each in nodes]
        return placed(m.Collection("tuple", nodes), raw)

    return m.Assign([as_target(places(parts), "write")], places(parts[::-1]))


def _halves(lower: Lowering, raw: Raw, parts: list[Raw]) -> m.Node | None:
    """`v.split_at(i)` is `(v[..i], v[i..])`. Both are lowered twice, so must be small."""
    items = (raw.child_by_field_name("function") or raw).child_by_field_name("value")
    if items is None:
        return None
    first = sliced(lower.node(items), [placed(m.Literal(0), raw), *lower.all(parts)], raw)
    return m.Collection("tuple", [first, sliced(lower.node(items), lower.all(parts), raw)])


def _argument(lower: Lowering, raw: Raw) -> m.Node:
    node = lower.node(raw)
    is_lent = raw.type == "reference_expression" and has_token(raw, "mutable_specifier")
    return placed(m.Opaque(LENT, [node]), raw) if is_lent and type(node) is m.Name else node


def _is_one_value(raw: Raw | None) -> bool:
    """A collection has no `map` until it is made an iterator. This one is an option's."""
    if raw is None or raw.type != "call_expression":
        return raw is not None and raw.type in ("field_expression", "await_expression")
    method = raw.child_by_field_name("function") or raw
    name = text_of(method.child_by_field_name("field"))
    if name in ("cloned", "copied"):
        return _is_one_value(method.child_by_field_name("value"))
    return name in _GIVE_OPTIONS or (name == "take" and text_of(raw).endswith("()"))


def _wraps(callee: m.Node) -> bool:
    if name_of(callee) in PRESENT:
        return True
    if not isinstance(callee, m.Member):
        return False
    holder = name_of(callee.owner)
    is_cast = holder in _NUMBERS and callee.name == "from"
    return is_cast or (holder in _BOXES and callee.name in _BOXING)
