"""JavaScript, TypeScript, JSX and TSX, through tree-sitter."""

from aigi_analyzers.languages.javascript import declarations, expressions, statements
from aigi_analyzers.languages.javascript.dispatch import Lowering
from aigi_analyzers.languages.javascript.escapes import escapes_in
from aigi_analyzers.languages.javascript.exports import exports_of
from aigi_analyzers.languages.javascript.grammar import comments, fault_in, parse_tree
from aigi_analyzers.languages.parsed import Parsed, at
from aigi_analyzers.model import Function
from aigi_analyzers.module import Module
from aigi_analyzers.source import Limits, Source

_LOWERING = Lowering(expressions.TABLE | declarations.TABLE | statements.TABLE)


def parse(source: Source, limits: Limits) -> Parsed:
    tree, grammar = parse_tree(source, limits)
    fault = fault_in(tree, source)
    if fault and fault.certain:
        return Parsed(None, fault)
    root = Function("<module>", body=_LOWERING.statements(tree.named_children), kind="module")
    at(root, 1, source.text.rstrip("\n").count("\n") + 1)
    module = Module(root, comments(tree, grammar))
    module.exports = None if fault else exports_of(tree, source.text)
    if source.language == "typescript":
        module.escapes = escapes_in(tree)
    return Parsed(module, fault)


def parses(source: Source, limits: Limits) -> bool:
    return not parse_tree(source, limits)[0].has_error
