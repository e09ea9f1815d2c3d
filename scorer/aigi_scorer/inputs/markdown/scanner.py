"""Find the blocks that markdown marks.

markdown-it tracks lists and quotes. The leaf rules are ours, so that a fence is seen wherever it
stands: after HTML, inside a paragraph, or indented by any amount.
"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct, field

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Limits
from aigi_scorer.inputs.agents.calls import Calls
from aigi_scorer.inputs.markdown import fences, html_blocks
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.fences import LookAhead

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

# markdown-it recurses once for each list and quote, so no setting may take it deeper than this.
_DEEPEST = 200
_ONE_LINE = regex(r"#{1,6}(?:[ \t]|$)|([-*_=])(?:[ \t]*+\1){2,}+[ \t]*+$")


class _Scan(Struct):
    ahead: LookAhead
    calls: Calls
    depth_limit: int
    blocks: list[Block] = field(default_factory=list)


class _Discard(list):  # type: ignore[type-arg]
    """Stands in for markdown-it's token list, which we never read."""

    def append(self, token: object) -> None:
        pass


def scan(text: str, depth_limit: int = Limits().nesting_depth) -> list[Block]:
    """Every fenced, indented and HTML block, and the code of every tool call, in order."""
    found = _Scan(LookAhead(text), Calls(text), min(depth_limit, _DEEPEST))
    parser = _parser()
    parser.block.parse(text, parser, {"scan": found}, _Discard())
    return found.blocks


def prose_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines outside fences, each with its number from 1."""
    lines, position = text.split("\n"), 0
    for block in scan(text):
        if block.kind == "fenced":
            yield from enumerate(lines[position : block.start], position + 1)
            if block.lead:
                yield block.start + 1, block.lead
            position = block.end
    yield from enumerate(lines[position:], position + 1)


@cache
def _parser() -> "MarkdownIt":
    from aigi_scorer.inputs.markdown.block_parser import parser_of

    parser = parser_of(["blockquote", "list", "paragraph"], 2 * _DEEPEST)
    rules = parser.block.ruler
    interrupts = ["paragraph", "blockquote", "list"]
    rules.before("blockquote", "our_fence", _fence, {"alt": interrupts})
    rules.before("blockquote", "too_deep", _too_deep)
    rules.before("blockquote", "indented", _indented)
    rules.before("blockquote", "one_line", _one_line, {"alt": interrupts})
    rules.before("blockquote", "quote_end", _quote_end, {"alt": ["blockquote"]})
    rules.at("paragraph", _paragraph)
    return parser


def _fence(state: "StateBlock", start: int, limit: int, silent: bool) -> bool:
    opener = fences.opening_fence(state, start)
    found: _Scan = state.env["scan"]
    written = found.calls.starting_at(start) if opener is None or opener.before else []
    if silent:
        return bool(opener or written) or html_blocks.opens_html_block(fences.text_of(state, start))
    if written:
        found.blocks += written
        state.line = written[-1].end
        return True
    if opener is not None and not (opener.before and _opens_container(state, start, limit)):
        block: Block | None = fences.read_fence(state, opener, limit, found.ahead)
    else:
        block = html_blocks.read_html_block(state, start, limit)
    if block is None:
        return False
    found.blocks.append(block)
    state.line = block.end
    return True


def _opens_container(state: "StateBlock", line: int, limit: int) -> bool:
    from aigi_scorer.inputs.markdown.block_parser import blockquote, list_block

    return blockquote(state, line, limit, True) or list_block(state, line, limit, True)


def _too_deep(state: "StateBlock", start: int, limit: int, silent: bool) -> bool:
    """Left to itself, markdown-it silently drops all that follows too deep a list."""
    found: _Scan = state.env["scan"]
    if state.level < found.depth_limit:
        return False
    if fences.RUN.search(fences.text_of(state, start)):
        found.blocks.append(Block("too_deep", start, start, start + 1, ()))
    state.line = start + 1
    return True


def _indented(state: "StateBlock", start: int, limit: int, silent: bool) -> bool:
    end = start
    for line in range(start, limit):
        if state.isEmpty(line):
            continue
        if state.sCount[line] - state.blkIndent < 4 or _holds_opener(state, line):
            break
        end = line + 1
    if end == start:
        return False
    body = fences.lines_of(state, start, end, state.blkIndent + 4)
    state.env["scan"].blocks.append(Block("indented", start, start, end, tuple(body)))
    state.line = end
    return True


def _holds_opener(state: "StateBlock", line: int) -> bool:
    return _fence(state, line, line + 1, True) or fences.opens_within_containers(
        fences.text_of(state, line)
    )


def _one_line(state: "StateBlock", start: int, limit: int, silent: bool) -> bool:
    """A heading or a rule: the line after it starts afresh."""
    if not _ONE_LINE.match(fences.text_of(state, start)):
        return False
    if not silent:
        state.line = start + 1
    return True


def _quote_end(state: "StateBlock", start: int, limit: int, silent: bool) -> bool:
    """End a quote at the first line with no `>`: reading on past those takes quadratic time."""
    return silent


def _paragraph(state: "StateBlock", start: int, limit: int, silent: bool) -> bool:
    interrupters = state.md.block.ruler.getRules("paragraph")
    parent, state.parentType = state.parentType, "paragraph"
    line = start + 1
    while line < limit and not state.isEmpty(line) and not _holds_opener(state, line):
        indented = state.sCount[line] - state.blkIndent >= 4
        if not indented and any(rule(state, line, limit, True) for rule in interrupters):
            break
        line += 1
    state.parentType, state.line = parent, line
    return True
