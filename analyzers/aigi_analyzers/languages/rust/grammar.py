"""The grammar, and what in a text is not code."""

import re

from aigi_analyzers.languages.treesitter.parsing import Grammar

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
