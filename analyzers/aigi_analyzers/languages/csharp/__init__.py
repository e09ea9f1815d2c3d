"""C#, through tree-sitter."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.csharp import declarations, expressions, statements
from aigi_analyzers.languages.csharp.grammar import NOT_CODE, CSharpLowering, part_arms, readings
from aigi_analyzers.languages.treesitter.dispatch import child, text_of
from aigi_analyzers.languages.treesitter.front_end import FrontEnd
from aigi_analyzers.languages.treesitter.objects import with_receivers, without_result
from aigi_analyzers.source import Source

_INERT = frozenset(
    """comment empty_statement shebang_directive modifier attribute_list global_attribute
    type_argument_list type_parameter_list delegate_declaration extern_alias_directive preproc_if
    preproc_elif preproc_else preproc_endif preproc_region preproc_endregion preproc_pragma
    preproc_nullable preproc_define preproc_undef preproc_error preproc_warning
    preproc_line""".split()
)
_LOWERING = CSharpLowering(expressions.TABLE | declarations.TABLE | statements.TABLE, _INERT)


def _annotate(module: Module, tree: Raw, source: Source) -> None:
    if space := child(tree, *declarations.NAMESPACES):
        module.namespace = text_of(space.child_by_field_name("name"))
    if not tree.has_error and "#if" not in source.text:
        module.refusals = list(without_result(module))


_FRONT_END = FrontEnd(
    readings=readings,
    top_level=lambda tree: with_receivers(_LOWERING.statements(tree.named_children)),
    rearrange=part_arms,
    annotate=_annotate,
    not_code=NOT_CODE,
)
parse, parses = _FRONT_END.parse, _FRONT_END.parses
