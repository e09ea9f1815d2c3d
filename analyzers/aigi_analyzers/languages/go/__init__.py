"""Go, through tree-sitter."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.go import assignments, calls, declarations, expressions, statements
from aigi_analyzers.languages.go.grammar import fault_in, readings
from aigi_analyzers.languages.go.lowering import GoLowering, Package
from aigi_analyzers.languages.go.refusals import refusals_of
from aigi_analyzers.languages.parsed import Parsed
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.front_end import FrontEnd
from aigi_analyzers.languages.treesitter.objects import with_classes_merged
from aigi_analyzers.languages.treesitter.qualifiers import qualifiers_in
from aigi_analyzers.source import Limits, Source

_TABLE = assignments.TABLE | calls.TABLE | declarations.TABLE | expressions.TABLE | statements.TABLE


class _Reading:
    """What the compiler would refuse comes to light while the tree is lowered."""

    def top_level(self, tree: Raw) -> list[m.Node]:
        self._lower = GoLowering(_TABLE, Package(tree))
        return with_classes_merged(self._lower.statements(tree.named_children))

    def annotate(self, module: Module, tree: Raw, source: Source) -> None:
        clauses = (each for each in tree.named_children if each.type == "package_clause")
        module.namespace = next((text_of(each.named_children[-1]) for each in clauses), "")
        paths = {name: e.module for e in module.every(m.Import) for name in e.aliases}
        module.type_packages = {
            name: {paths.get(each, each) for each in packages}
            for name, packages in qualifiers_in(tree, "qualified_type").items()
        }
        if not tree.has_error:
            module.refusals = refusals_of(self._lower, module, source)


def _front_end() -> FrontEnd:
    reading = _Reading()
    return FrontEnd(
        readings=readings, fault_in=fault_in, top_level=reading.top_level, annotate=reading.annotate
    )


def parse(source: Source, limits: Limits) -> Parsed:
    return _front_end().parse(source, limits)


def parses(source: Source, limits: Limits) -> bool:
    return _front_end().parses(source, limits)
