"""Whether a block or a file is enough to make a layer, judged before it is analysed."""

from collections.abc import Callable
from enum import IntEnum

from aigi_analyzers.languages import parse
from aigi_analyzers.source import LimitError, Limits, Source
from aigi_scorer.inputs.files import read_named_text
from aigi_scorer.inputs.identify import is_program_language, language_of_path
from aigi_scorer.inputs.piece import Piece
from aigi_scorer.scoring.entries import is_analysable, is_recipe

# These may be all that a layer is about, and as often only go with its code.
_ANCILLARY = ("shell",)


class Work(IntEnum):
    NONE = 0
    """Prose, data, or commands to type."""
    ANCILLARY = 1
    """A script, a Dockerfile or a workflow."""
    PROGRAM = 2


def work_in(piece: Piece, limits: Limits) -> Work:
    if piece.failed:
        return Work.PROGRAM
    if piece.skipped or not is_program_language(piece.language):
        return Work.ANCILLARY if is_recipe(piece) else Work.NONE
    if piece.language not in _ANCILLARY:
        return Work.PROGRAM
    return Work.ANCILLARY if not piece.is_block or _is_script(piece, limits) else Work.NONE


def work_in_file(name: str, read: Callable[[], str], limits: Limits) -> Work:
    """A file that we cannot analyse is no work, so that the code that we can is not passed over."""
    language = language_of_path(name)
    if is_analysable(language) and language not in _ANCILLARY:
        return Work.PROGRAM
    if language in ("markdown", "text"):
        return Work.NONE
    pieces = read_named_text(read(), name, limits)
    readable = (each for each in pieces if is_analysable(each.language) or is_recipe(each))
    return max((work_in(piece, limits) for piece in readable), default=Work.NONE)


def _is_script(piece: Piece, limits: Limits) -> bool:
    if not is_analysable(piece.language):
        return False
    source = Source(piece.text, piece.language or "", piece.name, piece.form, context=piece.path)
    try:
        module = parse(source, limits).module
    except LimitError:
        return True
    return module is None or module.is_program
