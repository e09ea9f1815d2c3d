"""Responses whose type the server guesses from their first bytes."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.taint.summary import Strands
from aigi_analyzers.taint.walk import Walk

_TYPES = ("text/html", "text/plain", "text/csv", "text/event-stream", "application/")


def note_sniffed(walk: Walk, call: m.Call, strands: Strands) -> None:
    declared = walk.code.fact(_declared_types).get(call.unit)
    if declared is None:
        strands = tuple(each for each in strands if each.before.lstrip()[:1] in ("", "<"))
    elif declared != "text/html":
        return
    echoed = tuple(each for each in strands if each.root == "remote" and not each.is_unsure)
    # A function that is handed a whole body is only passing it on.
    built = tuple(each for each in strands if each.is_spliced or each.root != "parameter")
    walk.use("html", call, echoed or built, written(call), "sure" if echoed else "vague")


def _declared_types(code: Code) -> dict[m.Function, str]:
    """Of two that one function names, the one that is listed first counts."""
    texts = [each for each in code.module.every(m.Literal) if isinstance(each.value, str)]
    return {
        each.unit: kind
        for kind in reversed(_TYPES)
        for each in texts
        if str(each.value).startswith(kind)
    }
