"""Whether the code around a place shows that its author allowed for it to fail."""

from collections.abc import Iterator
from typing import Literal

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.shapes import same_code

Provision = Literal["handled", "silenced"] | None


def provision_for(node: m.Node, errors: tuple[str, ...], code: Code) -> Provision:
    """Only a handler that names the error counts, or catching everything would clear faults."""
    found: Provision = None
    for around in node.ancestors():
        if isinstance(around, m.Try) and any(each.contains(node) for each in around.body):
            for handler in around.handlers:
                if any(last_name(each) in errors for each in handler.errors):
                    if not all(is_filler(step, code) for step in handler.body):
                        return "handled"
                    found = "silenced"
        for call in _scopes_opened(around):
            if code.called(call) in code.knowledge.behaviour.expects_error:
                return "handled"
            if any(last_name(each) in errors for each in call.arguments):
                found = "silenced"
    return found


def is_filler(statement: m.Node, code: Code) -> bool:
    """A statement that changes nothing that the program goes on to use."""
    match statement:
        case m.Assign([m.Name() as name], m.Name() | m.Literal()):
            return not code.uses(name)
        case m.Operator("void" | "delete", [m.Name() | m.Literal()]):
            return True
    return isinstance(statement, (m.Placeholder, m.Name, m.Literal)) or code.is_log(statement)


def is_tested(place: m.Node, values: tuple[m.Node, ...], code: Code) -> bool:
    """Whether `place` runs only after a test of one of the values, or in a loop over one."""
    tests = [test for test, _ in code.flow.conditions(place)]
    for around in place.ancestors():
        if isinstance(around, m.Loop) and around.iterable and not around.iterable.contains(place):
            tests.append(around.iterable)
        elif isinstance(around, m.Switch) and not around.subject.contains(place):
            heads = (each.test for each in around.cases if each.order < place.order)
            tests += [
                around.subject,
                *(each for each in heads if each and not each.contains(place)),
            ]
        elif isinstance(around, m.Function) and isinstance(around.parent, m.Call):
            tests.append(around.parent.callee)
    parts = (part for test in tests for part in code.module.subtree(test))
    return any(
        same_code(form, value)
        for part in parts
        for form in (part, measured(code.names.value(part), code) or part)
        for value in values
    )


def measured(node: m.Node, code: Code) -> m.Node | None:
    """What `node` is the length of."""
    length = code.knowledge.behaviour.length
    match node:
        case m.Call(_, [items]) if code.called(node) in length:
            return items
        case m.Member(items, name) | m.Call(m.Member(items, name), []) if f".{name}" in length:
            return items
    return None


def _scopes_opened(node: m.Node) -> Iterator[m.Call]:
    if isinstance(node, m.Call) and last_name(node.callee).lower().endswith(("raises", "throws")):
        yield node
    for resource in node.resources if isinstance(node, m.Scoped) else ():
        opened = resource.value if isinstance(resource, m.Assign) else resource
        if isinstance(opened, m.Call):
            yield opened
