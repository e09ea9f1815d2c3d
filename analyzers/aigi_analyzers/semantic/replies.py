"""What a program makes of another server's reply."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code

_STATUS = regex(r"(?i)status(?:_?code)?$|^ok$")
_BODY = regex(r"(?i)json|text$|content|data$|body|^read|^(?:raw|pipe|on|blob|arrayBuffer)$")


def call_at(node: m.Node) -> m.Call | None:
    """The call that the node is, or is in."""
    return node if isinstance(node, m.Call) else node.nearest(m.Call)


def reads_only_status(node: m.Node, code: Code) -> bool:
    """Of the reply to the call that the node is, or is in. It is not handed on either."""
    call = call_at(node)
    if call and not call.constructs:
        holder = code.names.holder_of(call)
        if not all(isinstance(e.parent, m.Member) for e in (code.uses(holder) if holder else [])):
            return False
    parts = code.module.subtree(node.unit)
    read = {e.name for e in parts if isinstance(e, m.Member) and e.order > node.order}
    return any(map(_STATUS.search, read)) and not any(map(_BODY.search, read - {"statusText"}))


def is_unread(request: m.Call, code: Code) -> bool:
    """Nothing takes its reply: no variable, and no function or file among its arguments."""
    has_taker = any(not isinstance(each, m.Collection) for each in request.arguments[1:])
    return code.flow.is_statement(request.with_await) and not has_taker
