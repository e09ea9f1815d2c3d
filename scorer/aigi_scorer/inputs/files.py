"""A file or a named text, as the snippets in it."""

from contextlib import suppress
from pathlib import Path

from aigi_analyzers.regexes import regex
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
from aigi_scorer.inputs.snippet import Hint, Snippet

_CARRIERS = {
    **dict.fromkeys(PAGES, ("<script", "<SCRIPT")),
    **dict.fromkeys(("shell", "dockerfile"), ("<<", "python", "node")),
}
_DOCUMENTS = ("markdown", "text", "notebook", None)
# Data is only searched, and a notebook is mostly outputs, so these may be this many times larger.
_DATA_ALLOWANCE = 25
_HEAD = 4096
_SIGNATURES = {
    "a macOS side file": (b"\x00\x05\x16\x07",),
    "an image": (b"\x89PNG\r\n", b"\xff\xd8\xff", b"\x00\x00\x01\x00", b"II*\x00", b"MM\x00*"),
    "an archive": (b"PK\x03\x04", b"\x1f\x8b\x08"),
}
# A script could start with these letters too, so they count only for a page.
_SPELLED = {"an image": (b"GIF87a", b"GIF89a", b"RIFF"), "a PDF": (b"%PDF-",)}
# Each packet of an MPEG transport stream starts with `G`. A camera puts a time before it.
_SYNC_BYTES = (slice(0, None, 188), slice(4, None, 192))
_STREAM_TABLES = (b"G@\x00", b"G@\x11")
_LFS_POINTER = regex(r"version https://\S+/spec/v1\n(?:(?:ext-\S+|oid|size) \S+\n?)+")
_TRANSLATIONS = regex(r"(?:<\?xml[^>]*>\s*)?<!DOCTYPE TS>|<\?xml[^>]*>\s*<(?:TS|tileset)\b")


def read_data(path: Path, shown: str, language: str, limits: Limits) -> Snippet:
    """What should be searched for secrets, and cannot be, is left out with the reason."""
    if _is_vast(path, language, limits):
        return left_out(shown, f"data {_over_the_allowance(limits)}")
    try:
        text = read_text(path, shown) if language in CONFIGURATION else ""
    except ScorerError as error:
        # A `.key` may be a presentation, and a `.plist` is often binary.
        if language not in ("pem", "xml") and path.exists():
            return left_out(shown, str(error).removeprefix(f"{shown}: "))
        text = ""
    return Snippet(shown, 1, language, text, skipped=why_not_code(language))


def _is_vast(path: Path, language: str | None, limits: Limits) -> bool:
    is_data = language in CONFIGURATION or language == "notebook"
    return is_data and _size_of(path) > _DATA_ALLOWANCE * limits.file_bytes


def oversized_text(path: Path, limits: Limits) -> str:
    """Empty unless it is too large for code, though not for data."""
    if limits.file_bytes < _size_of(path) <= _DATA_ALLOWANCE * limits.file_bytes:
        with suppress(ScorerError):
            return read_text(path, path.name)
    return ""


def _over_the_allowance(limits: Limits) -> str:
    return f"over {_DATA_ALLOWANCE} times the limit file_bytes = {limits.file_bytes}"


def head_of(path: Path) -> bytes:
    """Empty for what cannot be read. Opening a named pipe would wait for ever."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_HEAD)
    return b""


def head_text_of(path: Path) -> str:
    """Enough to find a header in. The cut may fall within a character, so `decode` will not do."""
    return head_of(path).decode("utf-8-sig", "replace")


def read_file(path: Path, shown: str, limits: Limits) -> list[Snippet]:
    """Never raises: a file that cannot be read is a snippet that says why."""
    language = language_of_path(shown)
    if language and language not in _DOCUMENTS and not is_code(language):
        return [read_data(path, shown, language, limits)]
    if _is_vast(path, language, limits):
        return [unreadable(shown, _over_the_allowance(limits))]
    if stray := _why_no_source(head_of(path), shown):
        return [left_out(shown, stray)]
    try:
        text = (
            read_text(path, shown) if language == "notebook" else text_within(path, shown, limits)
        )
    except ScorerError as error:
        return [unreadable(shown, error)]
    return read_named_text(text, shown, limits)


def text_within(path: Path, shown: str, limits: Limits) -> str:
    # UTF-32 takes four bytes for what the limit counts as one.
    if _size_of(path) > 4 * limits.file_bytes + 4:
        raise ScorerError(f"{shown}: {LimitError('file_bytes', limits)}")
    text = read_text(path, shown)
    _check_size(text, shown, limits)
    return text


def read_named_text(text: str, path: str, limits: Limits) -> list[Snippet]:
    by_path, by_shebang = language_of_file(path, text), language_of_shebang(text)
    language = by_path or by_shebang
    if stand_in := _why_no_content(text, language):
        return [left_out(path, stand_in)]
    try:
        _check_size(text, path, limits, is_data=language in (*CONFIGURATION, "notebook"))
        # The readers of documents take a while to import, and a source tree needs neither.
        if language == "notebook":
            from aigi_scorer.inputs.notebooks import read_notebook

            cells = read_notebook(text, path, limits)
            _check_size("".join(cell.text for cell in cells), path, limits)
            return cells
    except ScorerError as error:
        return [unreadable(path, error)]
    if language is None or language in _DOCUMENTS:
        from aigi_scorer.inputs.answers import read_answer

        return read_answer(text, path, limits)
    hints = [Hint("path", by_path)] if by_path else []
    hints += [Hint("shebang", by_shebang)] if by_shebang else []
    snippet = Snippet(path, 1, language, text, hints=tuple(hints), skipped=why_not_code(language))
    if any(cue in text for cue in _CARRIERS.get(language, ())):
        from aigi_scorer.inputs.answers import code_within

        return [snippet, *code_within(snippet, limits)]
    return [snippet]


def left_out(path: str, reason: str) -> Snippet:
    return Snippet(path, 1, language_of_path(path), skipped=reason, is_left_out=True)


def unreadable(path: str, error: ScorerError | str) -> Snippet:
    language = language_of_path(path)
    reason = str(error).removeprefix(f"{path}: ")
    return Snippet(path, 1, language if is_code(language) else None, skipped=reason, failed=True)


def _check_size(text: str, path: str, limits: Limits, *, is_data: bool = False) -> None:
    most = limits.file_bytes * (_DATA_ALLOWANCE if is_data else 1)
    if len(text.encode("utf-8", "replace")) > most:
        raise ScorerError(f"{path}: {LimitError('file_bytes', limits)}")


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _why_no_source(head: bytes, name: str) -> str | None:
    """By its first bytes. Any other file that cannot be read may hide code."""
    is_page = name.lower().endswith((".html", ".htm"))
    for kind, starts in (*_SIGNATURES.items(), *(_SPELLED.items() if is_page else ())):
        if head.startswith(starts):
            return f"{kind}, not source"
    is_stream = len(head) > 2 * 188 and any(set(head[each]) == set(b"G") for each in _SYNC_BYTES)
    is_video = head.startswith(_STREAM_TABLES) or (is_stream and not _is_text(head))
    if is_video and name.lower().endswith((".ts", ".mts")):
        return "a video, not source"
    return None


def _why_no_content(text: str, language: str | None) -> str | None:
    if _LFS_POINTER.fullmatch(text):
        return "a Git LFS pointer, without the file's content"
    if language == "typescript" and _TRANSLATIONS.match(text):
        return "XML, not TypeScript"
    return "an empty notebook" if language == "notebook" and not text.strip() else None


def _is_text(head: bytes) -> bool:
    return min(head.translate(None, b"\t\n\r\f")) >= ord(" ")
