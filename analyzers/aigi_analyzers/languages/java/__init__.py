"""Java, through tree-sitter."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.java import declarations, expressions, statements
from aigi_analyzers.languages.java.grammar import NOT_CODE, fault_in, readings
from aigi_analyzers.languages.java.refusals import undefined_names
from aigi_analyzers.languages.treesitter.dispatch import Lowering, child, text_of
from aigi_analyzers.languages.treesitter.front_end import FrontEnd
from aigi_analyzers.languages.treesitter.objects import with_receivers, without_result
from aigi_analyzers.languages.treesitter.qualifiers import qualifiers_in
from aigi_analyzers.source import Source

_INERT = frozenset(
    """line_comment block_comment ; package_declaration module_declaration modifiers
    type_arguments type_parameters annotation_type_element_declaration""".split()
)
_LOWERING = Lowering(expressions.TABLE | declarations.TABLE | statements.TABLE, _INERT)


def _annotate(module: Module, tree: Raw, source: Source) -> None:
    package = child(tree, "package_declaration")
    module.namespace = text_of(child(package, "identifier", "scoped_identifier"))
    module.type_packages = qualifiers_in(tree, "scoped_type_identifier")
    if not tree.has_error:
        is_file = source.context is None
        undefined = undefined_names(module, source.text) if is_file else ()
        module.refusals = [*without_result(module), *undefined]


_FRONT_END = FrontEnd(
    readings=readings,
    top_level=lambda tree: with_receivers(_LOWERING.statements(tree.named_children)),
    fault_in=fault_in,
    annotate=_annotate,
    not_code=NOT_CODE,
)
parse, parses = _FRONT_END.parse, _FRONT_END.parses
