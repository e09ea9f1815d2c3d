"""Go, through tree-sitter."""

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.go import (
    assignments,
    calls,
    composites,
    declarations,
    expressions,
    functions,
    loops,
    statements,
)
from aigi_analyzers.languages.go.lowering import GoLowering
from aigi_analyzers.languages.go.package import Package
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.front_end import FrontEnd
from aigi_analyzers.languages.treesitter.parsing import Grammar
from aigi_analyzers.module import Module
from aigi_analyzers.source import Source

_GRAMMAR = Grammar("tree_sitter_go")
_TABLE = {
    kind: lower
    for part in (
        assignments, calls, composites, declarations, expressions, functions, loops, statements
    )
    for kind, lower in part.TABLE.items()
}  # fmt: skip


def _top_level(tree: Raw) -> list[m.Node]:
    lower = GoLowering(_TABLE, Package(tree))
    return declarations.with_methods_gathered(lower.statements(tree.named_children))


def _annotate(module: Module, tree: Raw, _: Source) -> None:
    clauses = (each for each in tree.named_children if each.type == "package_clause")
    module.namespace = next((text_of(each.named_children[-1]) for each in clauses), "")


_FRONT_END = FrontEnd(
    # The grammar wants a line end after the last declaration.
    readings=lambda source: [(_GRAMMAR, source.text + "\n")],
    top_level=_top_level,
    annotate=_annotate,
)
parse, parses = _FRONT_END.parse, _FRONT_END.parses
