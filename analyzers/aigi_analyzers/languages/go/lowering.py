"""A lowering that knows which names are in scope, and their types."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import field
from typing import cast

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Refusal
from aigi_analyzers.languages.go.package import Package
from aigi_analyzers.languages.go.types import UNKNOWN, Type
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, placed, text_of
from aigi_analyzers.records import record

GoTable = dict[str, Callable[["GoLowering", Raw], m.Node]]
_INERT = frozenset(
    """comment package_clause empty_statement type_arguments type_parameter_list label_name
    slice_type array_type map_type channel_type function_type struct_type interface_type""".split()
)


@record(frozen=False)
class Variable:
    name: str
    """In the model."""
    type: Type
    is_used: bool = False


@record(frozen=False)
class Frame:
    """Of the function that is being lowered."""

    results: list[str] = field(default_factory=list)
    """The names that a bare `return` gives back."""
    promised: set[str] = field(default_factory=set)
    """Function variables that are declared ahead, so that they can call themselves."""


class GoLowering(Lowering):
    def __init__(self, table: GoTable, package: Package) -> None:
        super().__init__(cast(Table, table), _INERT)
        self.package = package
        self.frame: Frame | None = None
        self.locals: list[tuple[Raw, Variable]] = []
        """The variables that must be used, and where each is declared."""
        self.qualifiers: dict[str, int] = {}
        """The names before a dot in a call that are no variables, and where each is first seen."""
        self.refusals: list[Refusal] = []
        self._scopes = ChainMap({name: Variable(name, of) for name, of in package.values.items()})

    @contextmanager
    def scope(self, frame: Frame | None = None) -> Iterator[None]:
        outer = self._scopes, self.frame
        self._scopes, self.frame = self._scopes.new_child(), frame or self.frame
        yield
        self._scopes, self.frame = outer

    def declare(self, raw: Raw, kind: Type = UNKNOWN, *, must_be_used: bool = False) -> m.Name:
        """`a, err :=` sets an `err` that its block already has."""
        name = text_of(raw)
        if self.frame is None or not self.is_in_block(name):
            self.bind(name, Variable(name, kind))
            if must_be_used and self.frame and name != "_":
                self.locals.append((raw, self._scopes[name]))
        return placed(m.Name(self._scopes[name].name, "declare"), raw)

    def is_in_block(self, written: str) -> bool:
        return written in self._scopes.maps[0]

    def use(self, written: str) -> Variable | None:
        if variable := self._scopes.get(written):
            variable.is_used = True
        return variable

    def refuse(self, raw: Raw, reason: str) -> None:
        self.refusals.append(Refusal(raw.start_point.row + 1, reason))

    def bind(self, written: str, variable: Variable) -> None:
        self._scopes[written] = variable

    def variable(self, written: str) -> Variable | None:
        return self._scopes.get(written)

    def builtin(self, call: Raw) -> str:
        """What a call names, unless the program has given that name to something of its own."""
        callee = call.child_by_field_name("function")
        name = text_of(callee) if callee and callee.end_byte - callee.start_byte < 40 else ""
        package, dot, _ = name.partition(".")
        if self.variable(package):
            return ""
        if dot:
            self.qualifiers.setdefault(package, call.start_point.row + 1)
        return name
