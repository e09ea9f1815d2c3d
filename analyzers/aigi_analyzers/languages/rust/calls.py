"""Lower calls. What only wraps, borrows or converts a value is that value."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.rust.methods import plainly
from aigi_analyzers.languages.rust.paths import first_type_argument, type_name
from aigi_analyzers.languages.rust.patterns import PRESENT
from aigi_analyzers.languages.rust.variables import LENT
from aigi_analyzers.languages.treesitter.dispatch import Lowering, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.nodes import implied, sliced
from aigi_analyzers.languages.treesitter.targets import as_target, name_of
from aigi_analyzers.regexes import regex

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
_SWAP = regex(r"(?:(?:std::)?mem::|[\w.\[\]]+\.)(?<!self\.)swap\([a-z\d_\s,.&*+\-/\[\]]+\)")
_SPLIT = regex(r"[\w.]+\((?:[\w\s.+\-/*>]|\(\))+\)")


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
