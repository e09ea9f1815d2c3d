"""What is kept while one script is lowered."""

from collections.abc import Callable, Mapping
from typing import cast

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import children_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.shell.grammar import BASH, NOT_CODE
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table
from aigi_analyzers.languages.treesitter.parsing import best_tree, check_text, guarded
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import LimitError, Limits

ALL_ARGUMENTS = "$@"
ShellTable = Mapping[str, Callable[["Script", Raw], m.Node]]
_DEEPEST_STRING = 8
_SHIFT = regex(r"\bshift\b")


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
    nodes = [each if hasattr(each, "line") else at(each, 1) for each in statements]
    for node in nodes:
        nodes += (
            each if hasattr(each, "line") else at(each, node.line, node.end_line)
            for each in children_of(node)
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
