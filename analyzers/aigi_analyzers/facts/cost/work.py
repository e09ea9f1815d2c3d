"""What one run of a library call or an operator costs, by the container that it works on."""

from typing import NamedTuple

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name
from aigi_analyzers.facts.cost.arithmetic import literal
from aigi_analyzers.facts.cost.inference import COLLECTIONS, Inference, Value
from aigi_analyzers.facts.cost.library import Use
from aigi_analyzers.facts.cost.variables import is_spread
from aigi_analyzers.summaries.cost import CONSTANT, LINEAR, LOG, Growth

_HASHED = ("set", "map")
_NOUNS = {"list": "the list ", "text": "the string ", "queue": "the queue "}


class Work(NamedTuple):
    growth: Growth
    size: Value
    text: str
    allocates: bool = False


def work_of(node: m.Node, known: Inference) -> Work | None:
    if use := known.callees.uses.get(node):
        return None if is_unpacked(node, known) else _of_call(node, use, known)
    match node:
        case m.Compare(("in" | "not in",), [_, items]):
            return _search(items, known)
        case m.Compare(("==" | "!=",), [left, right]):
            sides = [known.value(left), known.value(right)]
            if all(each.kind in ("list", "set", "map") for each in sides):
                shorter = min(sides, key=lambda each: each.size)
                return Work(shorter.size, shorter, f"comparison of {known.named(left)}")
        case m.Index(owner, m.Operator("slice")):
            return _copy(node, f"slice of {known.named(owner)}", known)
        case m.Operator("spread", [items]) if getattr(items, "use", "read") == "read":
            return _copy(items, f"copy of {known.named(items)}", known)
        case m.Operator("delete", [m.Index(owner, key)]):
            return _moving(owner, key, known) if known.value(owner).kind == "list" else None
        case m.Operator("+" | "*" | "|" | "&" | "-" | "^" as operator, [left, _]):
            kind = known.value(node).kind
            if kind in ("list", "set", "map") or (kind == "text" and operator == "*"):
                return _copy(
                    node, "allocation" if operator == "*" else f"copy of {known.named(left)}", known
                )
        case m.Assign([target], m.Template([_, *_, last]) | m.Operator("+", [_, last]), "="):
            # Text grows in place at its end. At its front, all of it is copied.
            is_same = known.variables.of(target) == known.variables.of(last) is not None
            if is_same and known.value(last).kind == "text":
                return Work(LINEAR, Value(), f"copy of the string {known.named(last)}", True)
        case m.Assign([target], m.Node() as added, "+" | "|") if known.value(added).kind in (
            "list",
            "set",
        ):
            return _copy(added, f"copy of {known.named(added)}", known)
    return None


def is_unpacked(node: m.Node, known: Inference) -> bool:
    """`a, b = sorted(...)` handles two items, or fails."""
    while node.parent is not None:
        parent = node.parent
        if isinstance(parent, m.Assign):
            target = parent.targets[0]
            is_pattern = isinstance(target, m.Collection) and target.kind == "tuple"
            return is_pattern and not any(map(is_spread, target.children)) and node is parent.value
        if known.callees.action(parent) not in ("apply", "copy", "sort", "view"):
            return False
        node = parent
    return False


def _of_call(call: m.Node, use: Use, known: Inference) -> Work | None:
    if use.subject is None:
        return None
    name = known.named(use.subject)
    match use.action:
        case "copy" | "slice" | "join" | "allocate" | "repeat":
            text = "allocation" if use.action in ("allocate", "repeat") else f"pass over {name}"
            return _copy(call, text, known)
        case "pass" | "fill" | "least" | "most" if use.action in ("pass", "fill") or not use.rest:
            is_folded = (
                isinstance(use.subject, m.Name | m.Lambda) and use.rest and use.action == "pass"
            )
            items = (
                use.rest[0]
                if is_folded and known.value(use.subject).size == CONSTANT
                else use.subject
            )
            if isinstance(items, m.Collection):
                return None  # Its own loops are counted.
            size = known.value(items)
            return Work(size.size, size, f"pass over {known.named(items)}")
        case "search" | "remove":
            return _search(use.subject, known, is_sure=use.action == "search")
        case "sort":
            size = known.value(use.subject)
            growth = size.size.times(LOG) if size.size >= LINEAR else size.size
            return Work(growth, size, f"sort of {name}", allocates=True)
        case "extend" if use.rest:
            return _copy(use.rest[0], f"copy of {known.named(use.rest[0])}", known)
        case "insert" | "shift":
            return _moving(use.subject, None, known)
    subject = known.value(use.subject)
    is_ordered = subject.kind == "heap" and use.action in ("add", "take")
    if (is_ordered or use.action in ("push", "pull", "bisect")) and subject.size != CONSTANT:
        what = "binary search of" if use.action == "bisect" else "heap operation on"
        return Work(LOG, subject, f"{what} {name}")
    if (
        use.action == "take"
        and use.rest
        and subject.kind == "list"
        and last_name(call.children[0]) == "pop"
    ):
        return _moving(use.subject, use.rest[0], known)
    return None


def _copy(result: m.Node, text: str, known: Inference) -> Work | None:
    size = known.value(result)
    # Splitting and converting a line of input is how a program is given its arguments.
    return None if size.is_raw and _is_parsing(result, known) else Work(size.size, size, text, True)


def _is_parsing(node: m.Node, known: Inference) -> bool:
    """Whether input is read in this very expression, or its text is split outside any loop."""
    if any(each and node.contains(each) for each in known.value(node).sources):
        return True
    use = known.callees.uses.get(node)
    is_split = use and use.action in ("copy", "apply") and known.value(use.subject).kind != "list"
    return bool(is_split) and not known.repeats(node)


def is_parsing(loop: m.Loop, known: Inference) -> bool:
    items = loop.iterable
    return (
        loop.form == "comprehension"
        and items is not None
        and known.value(items).is_raw
        and _is_parsing(items, known)
    )


def _search(items: m.Node, known: Inference, *, is_sure: bool = False) -> Work | None:
    size = known.value(items)
    if size.kind in _HASHED or known.callees.action(items) == "range":
        return None
    if size.kind == "stream" or (
        size.kind not in COLLECTIONS and not is_sure and not _is_sequence(items, known)
    ):
        return None
    return Work(size.size, size, f"search of {_NOUNS.get(size.kind or '', '')}{known.named(items)}")


def _is_sequence(items: m.Node, known: Inference) -> bool:
    """A collection of unknown kind counts as a list unless it is used as a map or a set."""
    variable = known.variables.of(items)
    if not isinstance(items, m.Name) or not known.code.names.bindings(items):
        return False
    for use in known.code.uses(items)[:40]:
        if isinstance(use.parent, m.Member) and use.parent.name not in (
            "append",
            "index",
            "sort",
            "count",
        ):
            return False
        if (
            isinstance(use.parent, m.Index)
            and use.parent.owner is use
            and known.value(use.parent.key).kind != "number"
        ):
            return False
    return not any(each.how == "store" for each in known.variables.changes(variable))


def _moving(items: m.Node, position: m.Node | None, known: Inference) -> Work | None:
    size = known.value(items)
    if size.kind in (*_HASHED, "queue") or (literal(position, known) or 0) < 0:
        return None
    return Work(size.size, size, f"moving the items of {known.named(items)}")
