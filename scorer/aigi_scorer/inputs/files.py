"""A file or a named text, as the pieces of code in it."""

from contextlib import suppress
from pathlib import Path

from aigi_analyzers.source import LimitError, Limits
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.identify import (
    CONFIGURATION,
    PAGES,
    is_code,
    language_of_file,
    language_of_path,
    language_of_shebang,
    why_not_code,
)
from aigi_scorer.inputs.piece import Claim, Piece

_CARRIERS = {
    **dict.fromkeys(PAGES, ("<script", "<SCRIPT")),
    **dict.fromkeys(("shell", "dockerfile"), ("<<", "python", "node")),
}
_DOCUMENTS = ("markdown", "text", "notebook", None)
# A larger file is a data set or a lock file, which nobody edits by hand.
_LARGEST_CONFIGURATION = 200_000


def configuration_in(path: Path) -> str:
    """Empty for a file that is something else, too large, or unreadable."""
    if language_of_path(path.name) in CONFIGURATION:
        with suppress(OSError, ScorerError):
            if path.is_file() and path.stat().st_size <= _LARGEST_CONFIGURATION:
                return read_text(path, path.name)
    return ""


def read_file(path: Path, shown: str, limits: Limits) -> list[Piece]:
    """Never raises: a file that cannot be read is a piece that says why."""
    language = language_of_path(shown)
    if language and language not in _DOCUMENTS and not is_code(language):
        return [Piece(shown, 1, language, configuration_in(path), skipped=why_not_code(language))]
    try:
        return read_named_text(text_within(path, shown, limits), shown, limits)
    except ScorerError as error:
        return [unreadable(shown, error)]


def text_within(path: Path, shown: str, limits: Limits) -> str:
    try:
        size = path.stat().st_size
    except OSError:
        size = 0
    # UTF-32 takes four bytes for what the limit counts as one.
    if size > 4 * limits.file_bytes + 4:
        raise ScorerError(f"{shown}: {LimitError('file_bytes', limits)}")
    text = read_text(path, shown)
    _check_size(text, shown, limits)
    return text


def read_named_text(text: str, path: str, limits: Limits) -> list[Piece]:
    by_path, by_shebang = language_of_file(path, text), language_of_shebang(text)
    language = by_path or by_shebang
    try:
        _check_size(text, path, limits)
        # The readers of documents take a while to import, and a source tree needs neither.
        if language == "notebook":
            from aigi_scorer.inputs.notebooks import read_notebook

            return read_notebook(text, path, limits)
    except ScorerError as error:
        return [unreadable(path, error)]
    if language is None or language in _DOCUMENTS:
        from aigi_scorer.inputs.answers import read_answer

        return read_answer(text, path, limits)
    claims = [Claim("path", by_path)] if by_path else []
    claims += [Claim("shebang", by_shebang)] if by_shebang else []
    piece = Piece(path, 1, language, text, claims=tuple(claims), skipped=why_not_code(language))
    if any(cue in text for cue in _CARRIERS.get(language, ())):
        from aigi_scorer.inputs.answers import code_within

        return [piece, *code_within(piece, limits)]
    return [piece]


def unreadable(path: str, error: ScorerError) -> Piece:
    language = language_of_path(path)
    reason = str(error).removeprefix(f"{path}: ")
    return Piece(path, 1, language if is_code(language) else None, skipped=reason, failed=True)


def _check_size(text: str, path: str, limits: Limits) -> None:
    if len(text.encode("utf-8", "replace")) > limits.file_bytes:
        raise ScorerError(f"{path}: {LimitError('file_bytes', limits)}")
