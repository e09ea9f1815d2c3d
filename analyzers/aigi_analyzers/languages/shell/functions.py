"""Lower functions, which declare neither parameters, results nor most of their variables."""

from collections import defaultdict

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module, blocks_in, children_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.shell.script import Arguments, Script
from aigi_analyzers.languages.shell.streams import DIVERTED, divert
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.statements import doc_before, into


def status(test: m.Node) -> m.Node:
    """A test that stands alone is not thrown away: it sets the status."""
    return m.Opaque("status", [test])


def function_definition(script: Script, raw: Raw) -> m.Node:
    around, script.arguments = script.arguments, Arguments(text_of(raw))
    body = script.block(raw, "body")
    parameters, script.arguments = script.arguments.parameters(), around
    name = text_of(raw.child_by_field_name("name"))
    function = m.Function(name, parameters=parameters, body=body, doc=doc_before(raw))
    script.functions.append(function)
    script.defined.add(name)
    return function


def link_functions(script: Script) -> None:
    """What can only be known once every function, and every use of one, has been seen."""
    for name in (each for each in script.bypassing if each.name in script.defined):
        name.name = f"command {name.name}"
    for function in [each for each in script.functions if each.name in script.captured]:
        for statement in function.body:
            divert(script, statement)
        function.body = into(function.body, lambda e: m.Return(e) if type(e) is m.Call else e)
        _return_what_is_printed(function)


def _return_what_is_printed(function: m.Function) -> None:
    """`echo "$x"; return` gives `$x`."""
    pending: list[m.Node] = [function]
    while pending:
        node = pending.pop()
        for block in blocks_in(node):
            match block[-2:]:
                case [m.Call(m.Name(name)) as printed, m.Return(None)] if name == DIVERTED:
                    block[-2:] = [at(m.Return(printed), printed.line, printed.end_line)]
        pending += (each for each in children_of(node) if not isinstance(each, m.Function))


def declare_variables(module: Module) -> None:
    """A variable is born where it is first set. One that a single function uses is local."""
    mentions: dict[str, list[m.Name]] = defaultdict(list)
    for name in module.every(m.Name):
        mentions[name.name].append(name)
    for names in mentions.values():
        home = names[0].unit if _is_private(names) else module.root
        if first := next((e for e in names if e.use != "read" and e.unit is home), None):
            first.use = "declare"


def _is_private(names: list[m.Name]) -> bool:
    """One that is only set is there for another file to read."""
    is_read = any(each.use == "read" for each in names)
    return is_read and all(each.unit is names[0].unit for each in names)
