"""Text to a tree-sitter tree, and what an error in that tree may be taken to mean."""

import re
from collections.abc import Iterator

from tree_sitter import Node as Raw

from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.treesitter.front_end import fault_by_brackets
from aigi_analyzers.languages.treesitter.parsing import Grammar
from aigi_analyzers.source import Source

_JAVA = Grammar("tree_sitter_java", comments="line_comment block_comment")
NOT_CODE = re.compile(
    r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | "{3}(?:[^"\\]++|\\.?|"(?!""))*+(?:"{3})?
    | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]++|\\.?)*+'? | \[[^][\n]{0,40}\]""",
    re.VERBOSE | re.DOTALL,
)


def readings(source: Source) -> Iterator[tuple[Grammar, str]]:
    yield _JAVA, source.text


def fault_in(root: Raw, source: Source) -> ParseFault | None:
    return fault_by_brackets(root, source)
