"""A model's answer, as the blocks of code in it."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from msgspec.structs import replace

from aigi_analyzers.languages import parses
from aigi_analyzers.source import LimitError, Limits
from aigi_scorer.inputs.blocks import Context, read_block
from aigi_scorer.inputs.embedded import host_of, hosted
from aigi_scorer.inputs.identify import COMPILED, SCRIPTED, is_code, language_of_prose
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.blocks import find_blocks, inner_blocks
from aigi_scorer.inputs.markdown.prose import is_ruler
from aigi_scorer.inputs.naming import read_info
from aigi_scorer.inputs.pairs import after_half, without_befores
from aigi_scorer.inputs.repair.lines import Line, joined, numbered
from aigi_scorer.inputs.snippet import Snippet

_CAPTION_REACH = 4
_CAPTION_LENGTH = 500
# Each level of blocks within blocks is scanned again, so there are only so many.
_WRAPPINGS = 4


def read_answer(text: str, path: str, limits: Limits) -> list[Snippet]:
    """Every block, in order. Past the limit on blocks, one failed snippet stands for the rest."""
    snippets: list[Snippet] = []
    captions: list[str] = []
    for snippet, caption in _read(text, find_blocks(text, limits.nesting_depth), path, limits, 0):
        captions.append(caption)
        if len(snippets) == limits.blocks_per_file:
            snippets.append(refusal(path, snippet.line, "blocks_per_file", limits))
            break
        snippets.append(snippet)
    return without_befores(snippets, captions)


def code_within(snippet: Snippet, limits: Limits) -> Iterator[Snippet]:
    """What a script or a page that is not itself analysed carries in our languages."""
    whole = Block("embedded", 0, 0, 0, ())
    return (inner for inner, _ in _wrapped_code(snippet, whole, limits, 1))


def refusal(path: str, line: int, limit: str, limits: Limits) -> Snippet:
    reason = str(LimitError(limit, limits))
    return Snippet(path, line, None, is_block=True, skipped=reason, failed=True)


def _read(
    text: str, blocks: Iterable[Block], path: str, limits: Limits, depth: int
) -> Iterator[tuple[Snippet, str]]:
    lines = text.split("\n")
    topic, floor = None, 0
    for block in blocks:
        if not floor:
            topic = language_of_prose("\n".join(lines[: block.start])[:_CAPTION_LENGTH])
        # The text may end on the opening fence.
        first = min(block.first + 1, len(lines))
        above = "" if block.kind == "embedded" else _caption(lines, floor, block.start)
        caption = (block.lead or above)[-_CAPTION_LENGTH:]
        floor = block.end
        if block.kind == "too_deep":
            yield refusal(path, first, "nesting_depth", limits), ""
            continue
        whole = numbered(block.body, first)
        kept = after_half(whole)
        info = read_info(block.info)
        context = Context(path, first, info, caption, topic, block.runs_out, len(kept) < len(whole))
        snippets = read_block(kept, context)
        yield from ((snippet, caption) for snippet in snippets)
        inner = _hidden_in(snippets, whole, block, limits, depth + 1)
        yield from ((found, own or caption) for found, own in inner)
        if is_code(snippets[0].language) and snippets[0].language != "shell":
            topic = snippets[0].language


def _hidden_in(
    snippets: list[Snippet], whole: list[Line], block: Block, limits: Limits, depth: int
) -> Iterator[tuple[Snippet, str]]:
    for snippet in filterfalse(_is_analysed_in_full, snippets):
        outer = _with_old_side(snippet, whole) if block.runs_out and len(snippets) == 1 else snippet
        yield from _wrapped_code(outer, block, limits, depth)


def _is_analysed_in_full(snippet: Snippet) -> bool:
    """A compiled language's name on what is not in it must hide nothing."""
    language = snippet.language or ""
    return language in SCRIPTED or (language in COMPILED and parses(snippet.text, language))


def _with_old_side(snippet: Snippet, lines: list[Line]) -> Snippet:
    """An edit that never ends replaces nothing, and may have swallowed the blocks after it."""
    if snippet.form != "edit":
        return snippet
    return replace(snippet, text=joined(lines), lines=tuple(line.origin for line in lines))


def _wrapped_code(
    outer: Snippet, block: Block, limits: Limits, depth: int
) -> Iterator[tuple[Snippet, str]]:
    """Code within a block that is not analysed, which would otherwise hide it."""
    text = outer.text.removesuffix("\n")
    # What was picked out of prose already would only be picked out again.
    is_prose = outer.language in ("markdown", "text", None) and (
        depth == 1 or block.kind == "fenced"
    )
    inner = inner_blocks(text, is_prose, block.runs_out, limits.nesting_depth)
    if inner and depth > _WRAPPINGS:
        reason = f"blocks within blocks, more than {_WRAPPINGS} deep"
        yield replace(refusal(outer.path, outer.line, "nesting_depth", limits), skipped=reason), ""
        return
    host = host_of(outer) if inner else None
    for snippet, caption in _read(text, inner, outer.path, limits, depth):
        if snippet.failed or _is_own_code(snippet):
            placed = _placed_in(outer, snippet)
            yield hosted(placed, outer, host) if host else placed, caption


def _is_own_code(inner: Snippet) -> bool:
    """The commands and settings that a README shows are not the answer's own. A file is."""
    if inner.language in ("shell", "yaml"):
        return bool(inner.name) or inner.text.startswith("#!")
    return is_code(inner.language)


def _placed_in(outer: Snippet, snippet: Snippet) -> Snippet:
    lines = tuple(map(outer.user_line, snippet.lines))
    snippet = replace(snippet, line=outer.user_line(snippet.line), lines=lines)
    if outer.form != "edit" or snippet.form == "edit":
        return snippet
    # The edit's own edges may have cut the code anywhere.
    is_valid = parses(snippet.text, snippet.language or "")
    return replace(snippet, form="fragment" if is_valid else "edit")


def _caption(lines: list[str], floor: int, start: int) -> str:
    for line in reversed(lines[max(floor, start - _CAPTION_REACH) : start]):
        text = line.strip(" \t>")
        if text and (not is_ruler(text) or any(map(str.isalpha, text[:_CAPTION_LENGTH]))):
            return line.strip()
    return ""
