"""A lowering that knows which names are in scope, and their types."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import cast

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.go.package import Package
from aigi_analyzers.languages.go.types import UNKNOWN, Type
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, placed, text_of

GoTable = dict[str, Callable[["GoLowering", Raw], m.Node]]
_INERT = frozenset(
    """comment package_clause empty_statement type_arguments type_parameter_list label_name
    slice_type array_type map_type channel_type function_type struct_type interface_type
    pointer_type""".split()
)


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    """In the model."""
    type: Type


@dataclass(slots=True)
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
        self._scopes = ChainMap({name: Variable(name, of) for name, of in package.values.items()})

    @contextmanager
    def scope(self, frame: Frame | None = None) -> Iterator[None]:
        outer = self._scopes, self.frame
        self._scopes, self.frame = self._scopes.new_child(), frame or self.frame
        yield
        self._scopes, self.frame = outer

    def declare(self, raw: Raw, kind: Type = UNKNOWN) -> m.Name:
        name = text_of(raw)
        self.bind(name, Variable(name, kind))
        return placed(m.Name(name, "declare"), raw)

    def bind(self, written: str, variable: Variable) -> None:
        self._scopes[written] = variable

    def variable(self, written: str) -> Variable | None:
        return self._scopes.get(written)

    def builtin(self, call: Raw) -> str:
        """What a call names, unless the program has given that name to something of its own."""
        callee = call.child_by_field_name("function")
        name = text_of(callee) if callee and callee.end_byte - callee.start_byte < 40 else ""
        return "" if self.variable(name.partition(".")[0]) else name
