"""A model's answer, as the blocks of code in it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from aigi_analyzers.source import LimitError, Limits
from aigi_scorer.inputs.embedded import embedded_blocks
from aigi_scorer.inputs.identify import PARSED, is_code, language_of_prose
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.blocks import find_blocks
from aigi_scorer.inputs.markdown.prose import is_ruler
from aigi_scorer.inputs.markdown.scanner import scan
from aigi_scorer.inputs.mending.lines import numbered
from aigi_scorer.inputs.naming import read_info
from aigi_scorer.inputs.pairs import after_half, without_befores
from aigi_scorer.inputs.piece import Piece
from aigi_scorer.inputs.pieces import Frame, read_block
from aigi_scorer.inputs.responses import Response, split_responses

__all__ = ["Response", "read_answer", "split_responses"]

_CAPTION_REACH = 4
_CAPTION_LENGTH = 500
# Each level of blocks within blocks is scanned again, so there are only so many.
_WRAPPINGS = 4


def read_answer(text: str, path: str, limits: Limits) -> list[Piece]:
    """Every block, in order. Past the limit on blocks, one failed piece stands for the rest."""
    pieces: list[Piece] = []
    captions: list[str] = []
    for piece, caption in _read(text, find_blocks(text, limits.nesting_depth), 0, path, limits, 0):
        captions.append(caption)
        if len(pieces) == limits.blocks_per_file:
            pieces.append(refusal(path, piece.line, "blocks_per_file", limits))
            break
        pieces.append(piece)
    return without_befores(pieces, captions)


def refusal(path: str, line: int, limit: str, limits: Limits) -> Piece:
    reason = str(LimitError(limit, limits))
    return Piece(path, line, None, is_block=True, skipped=reason, failed=True)


def _read(
    text: str, blocks: Iterable[Block], offset: int, path: str, limits: Limits, depth: int
) -> Iterator[tuple[Piece, str]]:
    lines = text.split("\n")
    topic, floor = None, 0
    for block in blocks:
        if not floor:
            topic = language_of_prose("\n".join(lines[: block.start])[:_CAPTION_LENGTH])
        first = offset + block.first + 1
        above = "" if block.kind == "embedded" else _caption(lines, floor, block.start)
        caption = (block.lead or above)[-_CAPTION_LENGTH:]
        floor = block.end
        if block.kind == "too_deep":
            yield refusal(path, first, "nesting_depth", limits), ""
            continue
        whole = numbered(block.body, first)
        kept = after_half(whole)
        info = read_info(block.info)
        frame = Frame(path, first, info, caption, topic, block.runs_out, len(kept) < len(whole))
        pieces = read_block(kept, frame)
        yield from ((piece, caption) for piece in pieces)
        if pieces[0].language not in PARSED and pieces[0].form != "edit":
            yield from _wrapped_code(block, first, caption, path, limits, depth + 1)
        if is_code(pieces[0].language) and pieces[0].language != "shell":
            topic = pieces[0].language


def _wrapped_code(
    block: Block, first: int, outer_caption: str, path: str, limits: Limits, depth: int
) -> Iterator[tuple[Piece, str]]:
    """Code within a block that is not analysed, which would otherwise hide it."""
    text = "\n".join(block.body)
    inner = _inner_blocks(text, limits)
    if inner and block.runs_out and inner[-1].end >= text.rstrip().count("\n") + 1:
        inner[-1] = replace(inner[-1], runs_out=True)
    if inner and depth > _WRAPPINGS:
        reason = f"blocks within blocks, more than {_WRAPPINGS} deep"
        yield replace(refusal(path, first, "nesting_depth", limits), skipped=reason), ""
        return
    for piece, caption in _read(text, inner, first - 1, path, limits, depth):
        if piece.failed or (is_code(piece.language) and piece.language != "shell"):
            yield piece, caption or outer_caption


def _inner_blocks(text: str, limits: Limits) -> list[Block]:
    """Where two overlap the outer one is kept, and is searched in its turn."""
    has_fence = "```" in text or "~~~" in text
    marked = scan(text, limits.nesting_depth) if has_fence else []
    found = [*(block for block in marked if block.kind != "indented"), *embedded_blocks(text)]
    kept: list[Block] = []
    for block in sorted(found, key=lambda block: block.start):
        side_by_side = bool(kept) and kept[-1].kind == block.kind
        if not kept or side_by_side or block.start >= kept[-1].end:
            kept.append(block)
    return kept


def _caption(lines: list[str], floor: int, start: int) -> str:
    for line in reversed(lines[max(floor, start - _CAPTION_REACH) : start]):
        text = line.strip(" \t>")
        if text and (not is_ruler(text) or any(map(str.isalpha, text[:_CAPTION_LENGTH]))):
            return line.strip()
    return ""
