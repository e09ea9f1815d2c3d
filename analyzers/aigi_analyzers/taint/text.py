"""Strings that are built from parts."""

from collections.abc import Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.taint.labels import clipped, either, spliced
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.texts import is_statement
from aigi_analyzers.taint.walk import Walk

JOINED = "is joined into a string"
_FIELD = regex(r"%(?:\(\w+\))?[-+ #0-9.]{0,8}[sdifrx]|\{\w{0,40}(?:[!:][^{}]{0,20})?\}")
_NUMBER_FIELD = regex(r"%.*[difx]|\{.*:.*[dfx]\}")


def built(walk: Walk, node: m.Node, parts: Sequence[Value]) -> Value:
    value = spliced(parts, walk.mark(node, JOINED))
    if value.strands and is_statement(value.text):
        walk.use("sql", node, value.strands, "", "draft")
    return value


def formatted(walk: Walk, node: m.Node, parts: list[Value], first: Sequence[m.Node]) -> Value:
    """Where the first part is a pattern with fields, the others go in those places."""
    pattern = walk.code.names.text(first[0]) if first else None
    fields = _FIELD.findall(pattern) if pattern else []
    is_interleaved = any(type(each) is m.Literal for each in node.children[1:]) and isinstance(
        node, m.Template
    )
    if not pattern or not fields or (is_interleaved and len(fields) != len(parts) - 1):
        return built(walk, node, parts)
    given = parts[1:]
    if len(given) != len(fields):
        given = [either(given or [Value()])] * len(fields)
    texts = [Value((), clipped(text)) for text in _FIELD.split(pattern)]
    filled = texts[:1]
    for field, value, text in zip(fields, given, texts[1:], strict=True):
        filled += [Value() if _NUMBER_FIELD.fullmatch(field) else value, text]
    return built(walk, node, filled)
