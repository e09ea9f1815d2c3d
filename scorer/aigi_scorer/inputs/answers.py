"""A model's answer, as the blocks of code in it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse

from aigi_analyzers.languages import parses
from aigi_analyzers.source import LimitError, Limits
from aigi_scorer.inputs.embedded import host_of, hosted
from aigi_scorer.inputs.identify import COMPILED, SCRIPTED, is_code, language_of_prose
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.blocks import find_blocks, inner_blocks
from aigi_scorer.inputs.markdown.prose import is_ruler
from aigi_scorer.inputs.naming import read_info
from aigi_scorer.inputs.pairs import after_half, without_befores
from aigi_scorer.inputs.piece import Piece
from aigi_scorer.inputs.pieces import Context, read_block
from aigi_scorer.inputs.repair.lines import Line, joined, numbered

_CAPTION_REACH = 4
_CAPTION_LENGTH = 500
# Each level of blocks within blocks is scanned again, so there are only so many.
_WRAPPINGS = 4


def read_answer(text: str, path: str, limits: Limits) -> list[Piece]:
    """Every block, in order. Past the limit on blocks, one failed piece stands for the rest."""
    pieces: list[Piece] = []
    captions: list[str] = []
    for piece, caption in _read(text, find_blocks(text, limits.nesting_depth), path, limits, 0):
        captions.append(caption)
        if len(pieces) == limits.blocks_per_file:
            pieces.append(refusal(path, piece.line, "blocks_per_file", limits))
            break
        pieces.append(piece)
    return without_befores(pieces, captions)


def code_within(piece: Piece, limits: Limits) -> Iterator[Piece]:
    """What a script or a page that is not itself analysed carries in our languages."""
    whole = Block("embedded", 0, 0, 0, ())
    return (inner for inner, _ in _wrapped_code(piece, whole, limits, 1))


def refusal(path: str, line: int, limit: str, limits: Limits) -> Piece:
    reason = str(LimitError(limit, limits))
    return Piece(path, line, None, is_block=True, skipped=reason, failed=True)


def _read(
    text: str, blocks: Iterable[Block], path: str, limits: Limits, depth: int
) -> Iterator[tuple[Piece, str]]:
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
        pieces = read_block(kept, context)
        yield from ((piece, caption) for piece in pieces)
        inner = _hidden_in(pieces, whole, block, limits, depth + 1)
        yield from ((found, own or caption) for found, own in inner)
        if is_code(pieces[0].language) and pieces[0].language != "shell":
            topic = pieces[0].language


def _hidden_in(
    pieces: list[Piece], whole: list[Line], block: Block, limits: Limits, depth: int
) -> Iterator[tuple[Piece, str]]:
    for piece in filterfalse(_is_analysed_in_full, pieces):
        outer = _with_old_side(piece, whole) if block.runs_out and len(pieces) == 1 else piece
        yield from _wrapped_code(outer, block, limits, depth)


def _is_analysed_in_full(piece: Piece) -> bool:
    """A compiled language's name on what is not in it must hide nothing."""
    language = piece.language or ""
    return language in SCRIPTED or (language in COMPILED and parses(piece.text, language))


def _with_old_side(piece: Piece, lines: list[Line]) -> Piece:
    """An edit that never ends replaces nothing, and may have swallowed the blocks after it."""
    if piece.form != "edit":
        return piece
    return replace(piece, text=joined(lines), lines=tuple(line.origin for line in lines))


def _wrapped_code(
    outer: Piece, block: Block, limits: Limits, depth: int
) -> Iterator[tuple[Piece, str]]:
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
    for piece, caption in _read(text, inner, outer.path, limits, depth):
        if piece.failed or _is_own_code(piece):
            placed = _placed_in(outer, piece)
            yield hosted(placed, outer, host) if host else placed, caption


def _is_own_code(inner: Piece) -> bool:
    """The commands and settings that a README shows are not the answer's own. A file is."""
    if inner.language in ("shell", "yaml"):
        return bool(inner.name) or inner.text.startswith("#!")
    return is_code(inner.language)


def _placed_in(outer: Piece, piece: Piece) -> Piece:
    lines = tuple(map(outer.user_line, piece.lines))
    piece = replace(piece, line=outer.user_line(piece.line), lines=lines)
    if outer.form != "edit" or piece.form == "edit":
        return piece
    # The edit's own edges may have cut the code anywhere.
    is_valid = parses(piece.text, piece.language or "")
    return replace(piece, form="fragment" if is_valid else "edit")


def _caption(lines: list[str], floor: int, start: int) -> str:
    for line in reversed(lines[max(floor, start - _CAPTION_REACH) : start]):
        text = line.strip(" \t>")
        if text and (not is_ruler(text) or any(map(str.isalpha, text[:_CAPTION_LENGTH]))):
            return line.strip()
    return ""
