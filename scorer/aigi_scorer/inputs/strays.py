"""Files that are named like source and are known to hold none.

Any other file that cannot be read may hide code, and leaves the result incomplete.
"""

from aigi_analyzers.regexes import regex

_SIGNATURES = {
    "a macOS side file": (b"\x00\x05\x16\x07",),
    "an image": (b"\x89PNG\r\n", b"\xff\xd8\xff", b"\x00\x00\x01\x00", b"II*\x00", b"MM\x00*"),
    "an archive": (b"PK\x03\x04", b"\x1f\x8b\x08"),
}
# A script could start with these letters too, so they count only for a page.
_SPELLED = {"an image": (b"GIF87a", b"GIF89a", b"RIFF"), "a PDF": (b"%PDF-",)}
# An MPEG transport stream is packets of this size, each of which starts with `G`.
_PACKET = 188
_STREAM_TABLES = (b"G@\x00", b"G@\x11")
_LFS_POINTER = regex(r"version https://\S+/spec/v1\n(?:(?:ext-\S+|oid|size) \S+\n?)+")
_TRANSLATIONS = regex(r"(?:<\?xml[^>]*>\s*)?<!DOCTYPE TS>|<\?xml[^>]*>\s*<(?:TS|tileset)\b")


def why_no_source(head: bytes, name: str) -> str | None:
    """By its first bytes."""
    is_page = name.lower().endswith((".html", ".htm"))
    for kind, starts in (*_SIGNATURES.items(), *(_SPELLED.items() if is_page else ())):
        if head.startswith(starts):
            return f"{kind}, not source"
    is_stream = len(head) > _PACKET and set(head[::_PACKET]) == set(b"G") and not _is_text(head)
    if name.lower().endswith(".ts") and (is_stream or head.startswith(_STREAM_TABLES)):
        return "a video, not source"
    return None


def why_no_content(text: str, language: str | None) -> str | None:
    if _LFS_POINTER.fullmatch(text):
        return "a Git LFS pointer, without the file's content"
    if language == "typescript" and _TRANSLATIONS.match(text):
        return "XML, not TypeScript"
    return "an empty notebook" if language == "notebook" and not text.strip() else None


def _is_text(head: bytes) -> bool:
    return min(head.translate(None, b"\t\n\r\f")) >= ord(" ")
