"""What lowering must remember of a file: C++ cannot be read without knowing what names are."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.types import Type, type_in
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table

_INERT = frozenset(
    """comment access_specifier attribute_declaration attribute_specifier concept_definition
    static_assert_declaration template_instantiation template_parameter_list requires_clause
    type_descriptor type_qualifier storage_class_specifier template_argument_list""".split()
)


class Reader(Lowering):
    def __init__(self, table: Table, called: Set[str], *, sees_headers: bool) -> None:
        super().__init__(table, _INERT)
        self.called = called
        """Every name in the file that a bracket follows."""
        self.sees_headers = sees_headers
        """It includes more than the standard library, so any name may be declared unseen."""
        self.variables: ChainMap[str, Type] = ChainMap()
        self.aliases: dict[str, Type] = {}
        self.fields: dict[str, dict[str, Type]] = {}
        """By class."""
        self.namespaces: set[str] = set()
        self.functions: dict[str, set[int]] = {}
        """The file's own so far, with the positions at which each may change its argument."""
        self.owners: dict[m.Function, str] = {}
        """The class of each method that is defined outside it."""
        self.signatures: dict[str, set[tuple[str | None, ...]]] = {}
        """By name, the types of the parameters of each overload."""
        self.macros: dict[str, str] = {}
        """The text of each macro that is lowered as a function."""
        self.callbacks: Set[str] = set()
        """The names that stand alone in a list or after `=`, as a callback does."""
        self.result = Type()
        """What the function at hand is declared to give."""
        self.depth = 0
        """How many functions are around the node at hand."""

    def type_in(self, raw: Raw | None) -> Type:
        return type_in(raw, self.aliases)

    def is_local(self, name: str) -> bool:
        return any(name in each for each in self.variables.maps[:-1])

    def type_of(self, node: m.Node) -> Type:
        match node:
            case m.Name(name) | m.Member(m.Name("this"), name):
                return self.variables.get(name, Type())
            case m.Member(owner, name):
                return self.fields.get(self.type_of(owner).name, {}).get(name, Type())
            case m.Index(owner):
                return self.item_of(self.type_of(owner))
        return Type()

    def item_of(self, whole: Type) -> Type:
        if whole.lengths:
            return whole._replace(lengths=whole.lengths[1:])
        if whole.pointers:
            return whole._replace(pointers=whole.pointers - 1)
        at = int(whole.name.endswith("map"))
        return self.type_in(whole.arguments[at]) if len(whole.arguments) > at else Type()

    @contextmanager
    def scope(self, known: dict[str, Type], result: Type | None = None) -> Iterator[None]:
        """With a `result`, that of a function."""
        outer = self.variables, self.depth, self.result
        self.variables = self.variables.new_child(known)
        if result is not None:
            self.depth, self.result = self.depth + 1, result
        yield
        self.variables, self.depth, self.result = outer


Readers = dict[str, Callable[[Reader, Raw], m.Node]]
