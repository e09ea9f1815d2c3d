"""JavaScript, TypeScript, JSX and TSX, through tree-sitter."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.javascript import declarations, expressions, statements
from aigi_analyzers.languages.javascript.escapes import escapes_in
from aigi_analyzers.languages.javascript.exports import add_exports
from aigi_analyzers.languages.javascript.grammar import fault_in, readings
from aigi_analyzers.languages.javascript.redeclarations import redeclarations_in
from aigi_analyzers.languages.javascript.repairs import repaired
from aigi_analyzers.languages.treesitter.dispatch import Lowering
from aigi_analyzers.languages.treesitter.front_end import FrontEnd
from aigi_analyzers.source import Source

_INERT = frozenset(
    """comment html_comment hash_bang_line empty_statement jsx_text html_character_reference
    type_annotation type_arguments type_parameters type_alias_declaration interface_declaration
    method_signature abstract_method_signature index_signature function_signature implements_clause
    accessibility_modifier override_modifier jsx_closing_element""".split()
)
_FILE = re.compile(r"(?<!\.d)\.[cm]?[jt]sx?$")
_LOWERING = Lowering(expressions.TABLE | declarations.TABLE | statements.TABLE, _INERT)


def _annotate(module: Module, tree: Raw, source: Source) -> None:
    add_exports(module, tree)
    # A page's scripts are read as one, and an answer may show a line before and after a change.
    if source.context is None and _FILE.search(source.name or "") and not tree.has_error:
        found = redeclarations_in(tree, module, is_typed=source.language == "typescript")
        module.refusals = list(dict.fromkeys(found))
    module.ambient = frozenset(declarations.globals_in(tree))
    if source.language == "typescript":
        module.escapes = escapes_in(tree, module.units)


_FRONT_END = FrontEnd(
    readings=readings,
    top_level=lambda tree: _LOWERING.statements(tree.named_children),
    fault_in=fault_in,
    repair=repaired,
    annotate=_annotate,
    skips_comments=(
        *("arguments", "array", "jsx_expression", "ternary_expression", "binary_expression"),
        "expression_statement",
    ),
    reads_text=False,
)
parse, parses = _FRONT_END.parse, _FRONT_END.parses
