"""A model's answer, as the blocks of code in it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse
from typing import Literal

from msgspec.structs import replace

from aigi_analyzers.languages import parses
from aigi_analyzers.source import LimitError, Limits
from aigi_scorer.inputs.agents.calls import opens_with_call
from aigi_scorer.inputs.agents.reasoning import without_drafts
from aigi_scorer.inputs.blocks import Context, read_block
from aigi_scorer.inputs.components import COMPONENTS, is_scaffold, only_scripts
from aigi_scorer.inputs.embedded import has_heredoc, host_of, hosted
from aigi_scorer.inputs.identify import (
    COMPILED,
    PAGES,
    PARSED,
    SCRIPTED,
    is_code,
    is_manual,
    language_of_prose,
)
from aigi_scorer.inputs.language_detection import content
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.blocks import find_blocks, inner_blocks
from aigi_scorer.inputs.markdown.prose import is_ruler
from aigi_scorer.inputs.naming import extent_in, read_info
from aigi_scorer.inputs.pairs import after_half, without_befores
from aigi_scorer.inputs.repair.lines import Line, joined, numbered
from aigi_scorer.inputs.repair.templates import may_be_rendered
from aigi_scorer.inputs.snippet import Snippet

_CAPTION_REACH = 4
_CAPTION_LENGTH = 500
_LEAD_REACH = 7
# Each level of blocks within blocks is scanned again, so there are only so many.
_WRAPPINGS = 4
_Saved = Literal["static page", "template", "script"]


def read_answer(text: str, path: str, limits: Limits) -> list[Snippet]:
    """Every block, in order. Past the limit on blocks, one failed snippet stands for the rest."""
    snippets: list[Snippet] = []
    captions: list[str] = []
    blocks = list(find_blocks(text, limits.nesting_depth))
    for snippet, caption in _read(text, blocks, path, limits, 0):
        captions.append(caption)
        if len(snippets) == limits.blocks_per_file:
            snippets.append(refusal(path, snippet.line, "blocks_per_file", limits))
            break
        snippets.append(snippet)
    if not is_manual(path):
        lines = text.split("\n")
        snippets = [
            replace(e, extent=extent_in(lines[max(e.line - _LEAD_REACH, 0) : e.line - 2], e.name))
            if e.name
            else e
            for e in snippets
        ]
    return without_befores(without_drafts(snippets, text, blocks), captions)


def code_within(snippet: Snippet, limits: Limits) -> Iterator[Snippet]:
    """What a script or a page that is not itself analysed carries in our languages."""
    whole = Block("embedded", 0, 0, 0, ())
    return (inner for inner, _ in _wrapped_code(snippet, whole, limits, 1))


def refusal(path: str, line: int, limit: str, limits: Limits) -> Snippet:
    reason = str(LimitError(limit, limits))
    return Snippet(path, line, None, is_block=True, skipped=reason, failed=True)


def _read(
    text: str,
    blocks: Iterable[Block],
    path: str,
    limits: Limits,
    depth: int,
    saved_as: _Saved | None = None,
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
        context = Context(path, first, read_info(block.info), caption, topic, block.runs_out)
        context = replace(context, is_entire=saved_as == "static page")
        found = list(_read_block(block, context, limits, depth))
        is_final = saved_as in (None, "static page") or (saved_as == "script" and block.is_verbatim)
        for snippet, own in found:
            placed = _at_origins(snippet, block)
            yield placed if is_final else replace(placed, may_be_rewritten=True), own or caption
        if found and is_code(language := found[0][0].language) and language != "shell":
            topic = language


def _read_block(
    block: Block, context: Context, limits: Limits, depth: int
) -> Iterator[tuple[Snippet, str]]:
    whole = numbered(block.body, context.line)
    text = "\n".join(block.body)
    if not block.origins and depth < _WRAPPINGS and opens_with_call(text):
        inner = list(find_blocks(text, limits.nesting_depth))
        for snippet, caption in _read(text, inner, context.path, limits, depth + 1):
            yield _moved(snippet, lambda line: context.line + line - 1), caption
        return
    kept = after_half(whole)
    snippets = read_block(kept, replace(context, is_excerpt=len(kept) < len(whole)))
    found = [(snippet, "") for snippet in snippets]
    found += _hidden_in(snippets, whole, block, limits, depth + 1)
    has_code = any(snippet.language in (*SCRIPTED, *COMPILED) for snippet, _ in found)
    is_printed = has_code and _is_printed(block)
    for snippet, caption in found:
        cut = _as_cut(snippet) if is_printed and snippet.language != "shell" else snippet
        # What parses is judged as it is, or a prompt in a comment would soften its findings.
        yield cut if cut.form == "edit" else snippet, caption


def _at_origins(snippet: Snippet, block: Block) -> Snippet:
    """A call's code is read on lines of its own, and then put back where it stood."""
    if not block.origins:
        return snippet
    last = len(block.origins) - 1
    return _moved(snippet, lambda line: block.origins[min(line - block.first - 1, last)] + 1)


def _moved(snippet: Snippet, place: Callable[[int], int]) -> Snippet:
    return replace(snippet, line=place(snippet.line), lines=tuple(map(place, snippet.lines)))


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
    if outer.language in COMPONENTS and not outer.is_block:
        text = only_scripts(text, outer.language)
    # What was picked out of prose already would only be picked out again.
    is_prose = outer.language in ("markdown", "text", None) and (
        depth == 1 or block.kind == "fenced"
    )
    inner = inner_blocks(text, is_prose, block.runs_out, limits.nesting_depth)
    if outer.language in PAGES and not outer.is_block:
        # In a saved page, a fence is part of a comment or of the text.
        inner = [each for each in inner if each.kind == "embedded"]
    if inner and depth > _WRAPPINGS:
        reason = f"blocks within blocks, more than {_WRAPPINGS} deep"
        yield replace(refusal(outer.path, outer.line, "nesting_depth", limits), skipped=reason), ""
        return
    host = host_of(outer) if inner else None
    saved_as = _saved_as(outer, text) if inner and not outer.is_block else None
    for snippet, caption in _read(text, inner, outer.path, limits, depth, saved_as):
        if snippet.failed or _is_own_code(snippet):
            placed = _moved(_as_cut(snippet) if outer.form == "edit" else snippet, outer.user_line)
            yield hosted(placed, outer, host) if host else placed, caption


def _saved_as(file: Snippet, text: str) -> _Saved:
    if file.language in COMPONENTS:
        return "template" if is_scaffold(text) else "static page"
    if file.language in PAGES:
        return "template" if may_be_rendered(text, file.path) else "static page"
    return "script"


def _is_own_code(inner: Snippet) -> bool:
    """The commands and settings that a README shows are not the answer's own. A file is."""
    if inner.language in ("shell", "yaml"):
        return bool(inner.name) or inner.text.startswith("#!")
    return is_code(inner.language)


def _is_printed(block: Block) -> bool:
    """A terminal wraps and cuts the code that it shows, and nobody called the block code."""
    if block.kind != "fenced" or block.runs_out or block.origins or has_heredoc(block.body):
        return False
    info = read_info(block.info)
    return (
        not info.name
        and info.language in (None, "text", "output", "shell")
        and content.is_terminal_output(block.body)
    )


def _as_cut(snippet: Snippet) -> Snippet:
    """Its edges are not its author's, so it may fail to parse through no fault, as an edit may."""
    if snippet.form == "edit" or snippet.language not in PARSED:
        return snippet
    return replace(snippet, form="fragment" if parses(snippet.text, snippet.language) else "edit")


def _caption(lines: list[str], floor: int, start: int) -> str:
    for line in reversed(lines[max(floor, start - _CAPTION_REACH) : start]):
        text = line.strip(" \t>")
        if text and (not is_ruler(text) or any(map(str.isalpha, text[:_CAPTION_LENGTH]))):
            return line.strip()
    return ""
