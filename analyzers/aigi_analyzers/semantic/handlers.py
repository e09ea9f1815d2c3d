"""Code that runs again and again in a long-lived process: request handlers and components."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code


def request_handlers(code: Code) -> set[m.Function]:
    """The functions that a web framework calls for each request."""
    routes, found = code.knowledge.costs.routes, set()
    for call in code.calls_to(routes):
        path = code.names.text(call.arguments[0]) if call.arguments else None
        has_path = (path or "").startswith(("/", "*"))
        is_route = has_path or code.knowledge.security.routing.decorators_are_marks
        if is_route and isinstance(call.parent, m.Function) and call in call.parent.decorators:
            found.add(call.parent)
        if not has_path:
            continue
        given = map(code.names.value, call.arguments[1:])
        found.update(each for each in given if isinstance(each, m.Function))
    return found


def handler_around(node: m.Node, code: Code) -> m.Function | None:
    handlers = code.fact(request_handlers)
    return next((each for each in node.ancestors() if each in handlers), None) if handlers else None


def mount_around(node: m.Node, code: Code) -> m.Node | None:
    """Where the undoing of what a component sets up belongs: its effect, or its class."""
    costs = code.knowledge.costs
    for outer in node.ancestors():
        if not isinstance(outer, m.Function):
            continue
        if isinstance(outer.parent, m.Call) and code.called(outer.parent) in costs.effects:
            return outer
        if outer.name in costs.mounts and isinstance(outer.parent, m.Class):
            return outer.parent
    return None


def must_not_block(call: m.Call, code: Code) -> bool:
    if any(isinstance(each, m.Lambda) for each in call.ancestors()):
        return False
    is_served = code.knowledge.costs.has_one_thread and handler_around(call, code) is not None
    return call.unit.is_async or is_served
