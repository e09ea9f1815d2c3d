"""Which values a function has looked into, whether or not `guards` understood what it asked."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import is_call_named, last_name
from aigi_analyzers.taint.roles import role_of
from aigi_analyzers.taint.summary import TaintLabel
from aigi_analyzers.taint.texts import names_schemes
from aigi_analyzers.taint.walk import Walk, path_of

_MOST_PARTS = 60
_EQUALITIES = ("==", "!=", "is", "is not")
_GIVEN = ("remote", "parameter")
_STAND_INS = ("result", "field")
# These ask whether there is a value or a file, and not which it is.
_OF_PRESENCE = regex(
    r"(?i)exist|^(?:is_?(?:file|dir\w*|instance|array|null\w*|(?:not_?)?(?:empty|blank)|some|none)"
    r"|len|length|size|bool|l?stat|access)(?:sync)?$"
)
_REFUSES = regex(
    r"(?i)(?<!in)valid|verify|ensure|assert|^_?check(?!out)|or_?(?:404|throw|fail)"
    r"|is_?(?:safe|allowed|permitted|trusted)"
)
_SEEKS = regex(r"(?i)starts_?with|includes|contains")
_PRIVILEGE = regex(r"(?i)^(?:(?:is|has|require|ensure)_?)?(?:admin|super_?user|staff)$")
_DEMANDS_PRIVILEGE = regex(
    r"(?i)(?:require|ensure|assert|verify)_?(?:is_?)?(?:super_?)?(?:admin|super_?user|staff)"
    r"_?(?:user|role|access|auth|session)?"
)
_OWN_KEY = regex(r"_(?:KEY|TOKEN)$|SECRET$")
_COMPARES_KEYS = ("compare_digest", "timingSafeEqual", "ConstantTimeCompare")


def note_test(walk: Walk, test: m.Node) -> None:
    """Note all that a condition asks about, other than that it exists."""
    if isinstance(test, m.Logical):
        for operand in test.operands:
            note_test(walk, operand)
    elif isinstance(test, m.Operator) and test.operator == "not":
        note_test(walk, test.operands[0])
    elif not _only_sorts(walk, test):
        walk.current.is_reserved |= _asks_for_privilege(test)
        _note_parts(walk, _asked_about(walk, test))


def note_refusal(walk: Walk, call: m.Call, name: str) -> None:
    """A call that is named for throwing or judging stands for a test of all that it is handed."""
    demands_privilege, refuses = _told_by_name(name)
    walk.current.is_reserved |= demands_privilege
    if refuses:
        _note_parts(walk, call.passed)


@lru_cache(maxsize=8192)
def _told_by_name(callee: str) -> tuple[bool, bool]:
    return bool(_DEMANDS_PRIVILEGE.fullmatch(callee)), bool(_REFUSES.search(callee))


def _note_parts(walk: Walk, nodes: Iterable[m.Node]) -> None:
    """To look into a value is to look into those that it was made of."""
    queue = list(nodes)
    for node in queue:
        if len(queue) < _MOST_PARTS:
            queue += _behind(walk, node)


def _only_sorts(walk: Walk, test: m.Node) -> bool:
    """It looks for a fixed text, which `guards` has weighed, and goes on whatever it finds."""
    branch = test.parent
    if not (isinstance(test, m.Call) and isinstance(branch, m.Branch) and branch.parent):
        return False
    is_fixed = len(test.arguments) == 1 and isinstance(test.arguments[0], m.Literal)
    is_sought = is_fixed and _SEEKS.fullmatch(last_name(test.callee))
    blocks = (branch.body, getattr(branch.parent, "otherwise", None))
    return bool(is_sought) and not any(map(walk.code.flow.leaves, blocks))


def _asks_for_privilege(test: m.Node) -> bool:
    """Whether the sender is an administrator, or holds the server's own key."""
    if isinstance(test, m.Compare) and test.operators[0] in _EQUALITIES:
        sides = test.operands
    elif isinstance(test, m.Compare) and isinstance(roles := test.operands[-1], m.Collection):
        sides = roles.items
    elif is_call_named(test, _COMPARES_KEYS):
        sides = test.arguments
    else:
        return _PRIVILEGE.search(last_name(test.uncalled)[:80]) is not None
    if any(isinstance(each, m.Literal) for each in sides):
        names = [last_name(each)[:80] for each in sides]
        return any(map(_PRIVILEGE.search, names))
    parts = (part for each in sides for part in (each, *each.children))
    return any(_OWN_KEY.search(last_name(each)[-80:]) for each in parts)


def _asked_about(walk: Walk, test: m.Node) -> Iterator[m.Node]:
    match test:
        case m.Call(m.Member(_, method), [prefix]) if _SEEKS.fullmatch(method) and names_schemes(
            prefix, walk.code
        ):
            return
        case m.Compare(["in" | "not in"], [m.Literal(str(key)), _]) if key.isidentifier():
            return
        case m.Compare([operator], [subject, m.Literal()]) if operator in _EQUALITIES:
            test = subject
    if isinstance(test, m.Name):
        held = walk.code.names.value(test)
        test = held if held.unit is test.unit else test
    if isinstance(test, m.Await):
        test = test.value
    if not (_is_read(walk, test) or (isinstance(test, m.Call) and _only_hands_on(walk, test))):
        yield test


def _is_read(walk: Walk, node: m.Node) -> bool:
    """A variable, a field, or a call that gives a field of the request."""
    if type(node) is not m.Call:
        return path_of(node) is not None
    match node:
        case m.Call(m.Member(_, getter), [m.Literal()]):
            is_source = role_of(walk.code.called(node), walk.language).source is not None
            if is_source or getter in walk.security.inputs.text_fields:
                return True
    return path_of(node) is not None


def _only_hands_on(walk: Walk, call: m.Call) -> bool:
    """It gives something whenever it is given something."""
    effect = role_of(walk.code.called(call), walk.language).effect
    is_same = last_name(call.callee) in walk.security.checks.same_text
    return is_same or effect in ("decodes", "stringifies", "joins")


def _behind(walk: Walk, node: m.Node) -> list[m.Node]:
    if isinstance(node, m.Member) and _OF_PRESENCE.fullmatch(node.name):
        return []
    if _is_read(walk, node):
        return _note_path(walk, node)
    if isinstance(node, m.Call):
        return _handed_to(walk, node)
    is_of_type = isinstance(node, m.Operator) and node.operator == "typeof"
    return [] if is_of_type else list(node.children)


def _handed_to(walk: Walk, call: m.Call) -> list[m.Node]:
    role, name = role_of(walk.code.called(call), walk.language), last_name(call.callee)
    # That a read or a sink succeeded says nothing of the data.
    if role.filler or role.source or (role.sinks and not role.effect) or _OF_PRESENCE.search(name):
        return []
    given = call.passed
    is_of_owner = isinstance(call.callee, m.Member) and walk.methods.get(name) != "gets"
    return [*given, *call.callee.children[:1]] if is_of_owner else given


def _note_path(walk: Walk, node: m.Node) -> list[m.Node]:
    """What is left to follow, where the labels have lost the value's origin."""
    labels = walk.value(node).labels
    roots = {each.root for each in labels}
    if "request" in roots:
        return []
    for label in labels:
        if label.root in _GIVEN or label.root in _STAND_INS:
            _note(walk, label)
    if not roots.isdisjoint(_GIVEN):
        return []
    if not isinstance(node, m.Name):
        return list(node.children[:1])
    held = walk.code.names.value(node)
    return [held] if held is not node and held.unit is node.unit else []


def _note(walk: Walk, label: TaintLabel) -> None:
    tested, origin = walk.current.tested, label.origin
    tested[origin] = tested.get(origin, frozenset()) | {label.path}
