"""Lower calls. What only wraps, borrows or converts a value is that value."""

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.rust.paths import first_type_argument, type_name
from aigi_analyzers.languages.rust.patterns import PRESENT
from aigi_analyzers.languages.rust.variables import LENT
from aigi_analyzers.languages.treesitter.dispatch import Lowering, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import dotted
from aigi_analyzers.languages.treesitter.targets import name_of

CONSTRUCTOR = "new"
_SAME_VALUE = frozenset(
    """as_ref as_mut as_deref as_deref_mut as_str as_slice as_mut_slice as_bytes into_bytes into
    borrow borrow_mut copied cloned iter iter_mut into_iter by_ref into_inner into_owned""".split()
)
_BOXES = frozenset("Box Rc Arc RefCell Cell Mutex RwLock Cow".split())
_BOXING = frozenset("new clone pin from Borrowed Owned".split())
_NUMBERS = frozenset("i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 char".split())
_PRESENCE = {"is_none": "==", "is_some": "!="}
_HASHED = ("HashSet", "HashMap", "BTreeSet", "BTreeMap", "BinaryHeap", "VecDeque")
_GIVE_OPTIONS = frozenset(
    """as_ref as_mut as_deref get get_mut first last peek pop pop_front next find position ok
    and_then""".split()
)
_DEFAULTS = ("or_insert", "or_insert_with", "or_default")


def call(lower: Lowering, raw: Raw) -> m.Node:
    callee, given = lower.field(raw, "function"), raw.child_by_field_name("arguments")
    parts = [each for each in given.named_children if each.type not in lower.inert] if given else []
    if len(parts) == 1 and _wraps(callee) and raw.text != b"Some(None)":
        return lower.node(parts[0])
    arguments = [_argument(lower, each) for each in parts]
    if isinstance(callee, m.Member):
        return _method_call(callee, arguments, raw)
    return m.Call(callee, arguments)


def _method_call(callee: m.Member, arguments: list[m.Node], raw: Raw) -> m.Node:
    if callee.name == CONSTRUCTOR and name_of(callee.owner)[:1].isupper():
        return m.Call(callee.owner, arguments, constructs=True)
    method = raw.child_by_field_name("function") or raw
    if callee.name == "collect" and (kind := type_name(first_type_argument(method))) in _HASHED:
        return m.Call(dotted(f"{kind}.from_iter", raw), [callee.owner])
    if callee.name == "map" and _is_one_value(method.child_by_field_name("value")):
        callee.name = "and_then"
    return _plainly(callee, arguments, raw) or m.Call(callee, arguments)


def range_of(arguments: list[m.Node], raw: Raw) -> m.Node:
    """A range with no end is a count that only a `break` stops."""
    return m.Call(dotted("range" if len(arguments) > 1 else "std.ops.RangeFrom", raw), arguments)


def _argument(lower: Lowering, raw: Raw) -> m.Node:
    node = lower.node(raw)
    is_lent = raw.type == "reference_expression" and has_token(raw, "mutable_specifier")
    return placed(m.Opaque(LENT, [node]), raw) if is_lent and type(node) is m.Name else node


def _is_one_value(raw: Raw | None) -> bool:
    """A collection has no `map` until it is made an iterator. This one is an option's."""
    if raw is None or raw.type != "call_expression":
        return raw is not None and raw.type in ("field_expression", "await_expression")
    method = raw.child_by_field_name("function") or raw
    return text_of(method.child_by_field_name("field")) in _GIVE_OPTIONS


def _wraps(callee: m.Node) -> bool:
    if name_of(callee) in PRESENT:
        return True
    if not isinstance(callee, m.Member):
        return False
    holder = name_of(callee.owner)
    is_cast = holder in _NUMBERS and callee.name == "from"
    return is_cast or (holder in _BOXES and callee.name in _BOXING)


def _plainly(method: m.Member, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    """What other languages say with an operator or a function."""
    owner, name = method.owner, method.name
    if isinstance(owner, m.Name) and (owner.name == "self" or owner.name[:1].isupper()):
        return None
    if name in _SAME_VALUE and not arguments:
        return owner
    if name in _PRESENCE:
        return m.Compare((_PRESENCE[name],), [owner, placed(m.Literal(None), raw)])
    if name in ("min", "max") and len(arguments) == 1:
        return m.Call(dotted(f"std.cmp.{name}", raw), [owner, *arguments])
    return _chained(owner, name, arguments, raw) if isinstance(owner, m.Call) else None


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
