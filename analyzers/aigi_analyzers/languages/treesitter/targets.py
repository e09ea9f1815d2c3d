"""What is assigned to, and the names that it gives."""

from typing import Literal as OneOf

from aigi_analyzers.ir import model as m


def as_target(node: m.Node, use: OneOf["declare", "write"]) -> m.Node:
    """Mark the names that a pattern binds."""
    match node:
        case m.Name():
            node.use = use
        case m.Collection(_, parts) | m.Operator("spread", parts):
            for part in parts:
                as_target(part, use)
        case m.Entry(_, inner) | m.Default(inner):
            as_target(inner, use)
    return node


def named(value: m.Node, name: str) -> m.Node:
    """An unnamed function takes the name that it is stored under."""
    if isinstance(value, m.Function) and value.name.startswith("<") and name:
        value.name = name
    return value


def name_of(target: m.Node) -> str:
    if type(target) is m.Name or type(target) is m.Member:
        return target.name
    return target.value if type(target) is m.Literal and type(target.value) is str else ""
