"""A built-in value, a standard module or a class has no member of that name."""

from collections.abc import Iterator
from typing import get_args

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.values import ValueKind
from aigi_analyzers.linking.references import attributes_set
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.guards import is_tested
from aigi_analyzers.semantic.types import kind_of, plain

_SIZES = ("length", "size")


@rule(
    "correctness", "api_contract", "high", fix="Use a member that it has: check the documentation."
)
def unknown_attribute(code: Code) -> Iterator[Fault]:
    """A built-in value, a standard module or a class has no member of that name.

    Models often borrow a method from another language, or invent one. A member that only some
    releases of Python from 3.11 to 3.15 have is left alone, unless the project declares its
    version. So is one that any file of the project adds to a built-in.

    Bad (a.py):
        import json
        def load(text):
            return json.parse(text)
    Good (a.py):
        import json
        def load(text):
            return json.loads(text)
    Bad (a.js):
        export const isWeekend = (day) => ["Sat", "Sun"].contains(day);
    Good (a.js):
        export const isWeekend = (day) => ["Sat", "Sun"].includes(day);
    """
    members = code.knowledge.behaviour.values.members
    for use in code.module.every(m.Member) if members else ():
        is_called = use.is_callee
        owner = _built_in(use.owner, code) if is_called or use.name in _SIZES else ""
        if owner not in members or getattr(use.parent, "optional", False):
            continue
        if use.name not in _SIZES and use.name in code.fact(attributes_set):
            continue
        if is_called and use.name in _SIZES:
            yield Fault(use, f"`{use.name}` is not a method of a {owner}", will_fail=True)
        elif use.name not in members[owner] and not is_tested(use, (use, use.owner), code):
            message = f"`{written(use)}`: {owner} has no `{use.name}`"
            yield Fault(use, message, will_fail=is_called, subject=use.name if is_called else "")


def _built_in(node: m.Node, code: Code) -> str:
    if code.names.is_free(node):
        # Another script's `map` or `list` only shares its name with a kind of value.
        return "" if node.name in get_args(ValueKind) else code.names.qualified(node)
    return plain(kind_of(node, code) or "nothing")
