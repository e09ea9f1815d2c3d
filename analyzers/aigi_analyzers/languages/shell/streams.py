"""Where a command's input comes from, and where its output goes."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.shell.script import Script, keyword

_PRINTERS = ("echo", "printf")
DIVERTED = "echo>"
"""An `echo` or `printf` that nobody sees: it builds text for a file, a pipe or a variable."""


def output_of(script: Script, statements: list[m.Node]) -> m.Node:
    """The value that stands for what some commands print."""
    for statement in statements:
        divert(script, statement)
    return as_one(statements)


def as_one(statements: list[m.Node]) -> m.Node:
    match statements:
        case [m.Opaque("status", [only])]:
            return only
        case [only] if not isinstance(only, (m.If, m.Loop, m.Switch, m.Function, m.Placeholder)):
            return only
    return m.Scoped([], statements)


def divert(script: Script, node: m.Node) -> None:
    match node:
        case m.Call(m.Name() as callee, _, keywords):
            if not any(getattr(each.key, "value", "") == "stderr" for each in keywords):
                script.captured.add(callee.name)
                callee.name = DIVERTED if callee.name in _PRINTERS else callee.name
        case m.Return(m.Node() as value):
            divert(script, value)
        case m.Logical(_, parts) | m.Opaque("group", parts) | m.Switch(_, parts):
            _divert_all(script, parts)
        case m.If(branches, otherwise):
            _divert_all(script, [*branches, *(otherwise or ())])
        case m.Branch() | m.Case() | m.Loop() | m.Scoped():
            _divert_all(script, node.body)


def _divert_all(script: Script, nodes: "list[m.Node] | list[m.Case]") -> None:
    for node in nodes:
        divert(script, node)


def fed(node: m.Node, source: m.Node) -> m.Node:
    """A command, with `source` as its input."""
    match node:
        case m.Call():
            node.keywords.append(keyword("stdin", source))
        case m.Assign(_, m.Call(m.Name("read" | "mapfile"))):
            node.value = source
        case m.Loop(iterable=m.Call(m.Name("read"))):
            node.iterable = source
        case m.Logical("and", operands):
            # Those before it, such as `cd`, only prepare.
            operands[-1] = fed(operands[-1], source)
        case m.Scoped(_, [first, *_]) | m.Opaque("group", [first, *_]):
            block = node.body if isinstance(node, m.Scoped) else node.parts
            block[0] = at(fed(first, source), first.line, first.end_line)
        case _:
            return m.Scoped([source], [node])
    return node


def substituted(word: m.Node) -> m.Node | None:
    """The command in `<(command)`."""
    match word:
        case m.Call(m.Name("<()"), [inner]):
            return inner
    return None
