"""The grammar, and what is kept while one script is lowered: its functions and its streams."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import cast

from tree_sitter import Node as Raw

from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module, blocks_in, children_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, text_of
from aigi_analyzers.languages.treesitter.parsing import Grammar, best_tree, check_text, guarded
from aigi_analyzers.languages.treesitter.statements import doc_before, into
from aigi_analyzers.source import LimitError, Limits, Source

BASH = Grammar("tree_sitter_bash")
# Rough, for the limits alone. Quotes may hold a command, so their brackets are counted.
# This grammar does not recover at a semicolon, so that counts for nothing.
NOT_CODE = re.compile(r"(?<!\S)#[^\n]*|\\.|;|\[[^][\n]{0,40}\]")
# `<your key>` is a blank to fill in. A redirection has a space before its `>`.
_BLANK = re.compile(r"(?<!<)<([A-Za-z](?:[\w .:/@-]{0,60}\w)?)>(?![>&])")
_BATS_TEST = re.compile(r"""^@test +(?:"[^\n]*"|'[^\n]*'|\w+) +\{""", re.MULTILINE)
# The grammar may take these for the environment of the next line's command.
_SETTING = r"""\w++=(?:[^\s"'`;&|()\\]++|"[^"\n]*+"|'[^'\n]*+')*+"""
_SETTINGS = re.compile(
    rf"^[ \t]*+{_SETTING}(?:[ \t]++{_SETTING})++(?=[ \t]*+$|[ \t]++#)", re.MULTILINE
)
_STUMBLES = (
    # After another redirection, or a compound command, only a file may be read.
    (re.compile(r"(\b(?:done|fi|esac)[ \t]+|>[ &]?[\w/]{1,40}[ \t]+)<<<"), r"\1<"),
    (re.compile(r"\b10#(?=\$)"), ""),
    (re.compile(r"<>"), ">"),
    (re.compile(r"(?<== )~(?= )"), "_"),
    # A pattern of `case` that mixes quotes and wildcards.
    (
        re.compile(r"""(?m)^([ \t]*+)(?=[^\s()]{0,40}['"])[^\s()=$#]{0,40}[*?][^\s()$]{0,40}\)"""),
        r"\1_*)",
    ),
    (re.compile(r"(?<=[\w/\]*])\$(?=[\s|/;)])"), "_"),
    (re.compile(r"(\bfor[ \t]+\w+)[ \t]+do\b"), r"\1; do"),
    (re.compile(r"(\bfi|\bdone|\besac|[ \t]\]\]?)[ \t]+(?=(?:then|do|done|fi)\b|\})"), r"\1; "),
)
ALL_ARGUMENTS = "$@"
ShellTable = Mapping[str, Callable[["Script", Raw], m.Node]]
_DEEPEST_STRING = 8
_SHIFT = re.compile(r"\bshift\b")
_PRINTERS = ("echo", "printf")
DIVERTED = "echo>"
"""An `echo` or `printf` that nobody sees: it builds text for a file, a pipe or a variable."""


def readings(source: Source) -> Iterator[tuple[Grammar, str]]:
    text = _BLANK.sub(lambda found: "your_" + re.sub(r"\W", "_", found[1]), source.text) + "\n"
    text = _SETTINGS.sub(r"\g<0>;", _BATS_TEST.sub("@test() {", text))
    yield BASH, text
    eased = text
    for stumble, plainer in _STUMBLES:
        eased = stumble.sub(plainer, eased)
    if eased != text:
        yield BASH, eased


class Arguments:
    """What a function, or the script, reads of those that it is given."""

    def __init__(self, code: str = "") -> None:
        self.shifts = bool(_SHIFT.search(code))
        """`$1` is then no fixed argument, only the first of those that are left."""
        self.highest = 0
        self.takes_all = False

    def all(self) -> m.Name:
        self.takes_all = True
        return m.Name(ALL_ARGUMENTS)

    def numbered(self, number: int) -> m.Node:
        if self.shifts:
            return m.Index(self.all(), m.Literal(number - 1))
        self.highest = max(self.highest, number)
        return m.Name(f"${number}")

    def parameters(self) -> list[m.Parameter]:
        """A caller may leave out any of them."""
        numbers = range(1, self.highest + 1)
        listed = [m.Parameter(m.Name(f"${n}", "declare"), optional=True) for n in numbers]
        rest = m.Parameter(m.Name(ALL_ARGUMENTS, "declare"), "array", "rest", optional=True)
        return [*listed, rest] if self.takes_all else listed


class Script(Lowering):
    def __init__(self, table: ShellTable, limits: Limits) -> None:
        super().__init__(cast(Table, table), frozenset({"comment"}))
        self._limits, self._depth = limits, 0
        self.arguments = Arguments()
        self.unquoted: list[m.Node] = []
        self.functions: list[m.Function] = []
        self.defined: set[str] = set()
        self.texts: dict[str, m.Literal] = {}
        """The fixed text that each variable was last given."""
        self.captured: set[str] = set()
        """The commands whose output is used."""
        self.bypassing: list[m.Name] = []
        """Names of programs that are started in a way that passes over any function."""

    def within(self, text: str, line: int, end_line: int) -> list[m.Node] | None:
        """Lower code that stands in a string. None if it does not parse."""
        if self._depth >= _DEEPEST_STRING:
            raise LimitError("nesting_depth", self._limits)
        check_text(text, self._limits, NOT_CODE)
        root, _ = best_tree(guarded([(BASH, text + "\n")], self._limits, NOT_CODE))
        if root.has_error:
            return None
        self._depth += 1
        statements = self.statements(root.named_children)
        self._depth -= 1
        for node in placed_throughout(statements):
            at(node, min(line + node.line - 1, end_line), min(line + node.end_line - 1, end_line))
        return statements


def placed_throughout(statements: list[m.Node]) -> list[m.Node]:
    """Every node. One that stands for no text of its own is given its parent's place."""
    nodes = [each if each.line else at(each, 1) for each in statements]
    for node in nodes:
        nodes += (
            each if each.line else at(each, node.line, node.end_line) for each in children_of(node)
        )
    return nodes


def call(name: str, *arguments: m.Node) -> m.Call:
    return m.Call(m.Name(name), list(arguments))


def method(owner: m.Node, name: str, *arguments: m.Node) -> m.Call:
    return m.Call(m.Member(owner, name), list(arguments))


def keyword(name: str, value: m.Node) -> m.Entry:
    return m.Entry(m.Literal(name), value)


def fixed(word: m.Node | None) -> str:
    """The text of a word that holds no expansion. Empty for any other."""
    return str(word.value) if isinstance(word, m.Literal) else ""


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
    mentions = grouped((name.name, name) for name in module.every(m.Name))
    for names in mentions.values():
        home = names[0].unit if _is_private(names) else module.root
        if first := next((e for e in names if e.use != "read" and e.unit is home), None):
            first.use = "declare"


def _is_private(names: list[m.Name]) -> bool:
    """One that is only set is there for another file to read."""
    is_read = any(each.use == "read" for each in names)
    return is_read and all(each.unit is names[0].unit for each in names)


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
