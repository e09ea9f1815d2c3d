"""markdown-it's block parser, and nothing else of it.

`import markdown_it` also loads its inline parser and its renderer, which takes longer than reading
an answer does. Its modules import each other by relative names, so they load as well below this
one, where no other user of the library meets them.
"""

from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from markdown_it import MarkdownIt, parser_block, rules_block, utils
else:
    __path__ = find_spec("markdown_it").submodule_search_locations
    parser_block, rules_block, utils = (
        import_module(f"{__name__}.{each}") for each in ("parser_block", "rules_block", "utils")
    )

blockquote, list_block = rules_block.blockquote, rules_block.list_block


class _Parser(SimpleNamespace):
    """All that the block rules ask of a `MarkdownIt`."""

    __getitem__ = object.__getattribute__


def parser_of(rules: list[str], most_nesting: int) -> "MarkdownIt":
    block = parser_block.ParserBlock()
    block.ruler.enableOnly(rules)
    options = utils.OptionsDict(cast("utils.OptionsType", {"maxNesting": most_nesting}))
    return cast("MarkdownIt", _Parser(block=block, options=options))
