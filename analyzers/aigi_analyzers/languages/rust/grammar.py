"""The grammar, what in a text is not code, and which errors are certain."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.treesitter.faults import errors_in
from aigi_analyzers.languages.treesitter.front_end import fault_by_brackets
from aigi_analyzers.languages.treesitter.parsing import Grammar
from aigi_analyzers.source import Source

GRAMMAR = Grammar("tree_sitter_rust", comments="line_comment block_comment")
# A quote that no other closes at once starts a lifetime, and a string may span lines.
NOT_CODE = re.compile(
    r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | \b[bc]?r(\#{0,255})".*?(?:"\1|\Z)
    | "(?:[^"\\]++|\\.?)*+"? | '(?:[^'\\\n]|\\.[^'\n]{0,9})'""",
    re.VERBOSE | re.DOTALL,
)
INERT = frozenset(
    """line_comment block_comment shebang empty_statement attribute_item inner_attribute_item
    type_item associated_type macro_definition function_signature_item foreign_mod_item label
    mutable_specifier visibility_modifier type_arguments lifetime""".split()
)


def fault_in(root: Raw, source: Source) -> ParseFault | None:
    fault = fault_by_brackets(root, source)
    if fault and not fault.certain and all(map(_is_missing_semicolon, errors_in(root))):
        return ParseFault(fault.line, fault.message, certain=True)
    return fault


def _is_missing_semicolon(error: Raw) -> bool:
    """At the end of a line in a block. Within a line, the grammar may have met newer syntax."""
    statement = error.parent if error.is_missing and error.type == ";" else None
    if statement is None or statement.parent is None or statement.parent.type != "block":
        return False
    following = statement.next_sibling
    return following is not None and following.start_point.row > error.start_point.row
