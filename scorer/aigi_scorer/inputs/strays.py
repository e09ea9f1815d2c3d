"""Files that are named like source and are known to hold none.

Any other file that cannot be read may hide code, and leaves the result incomplete.
"""

import re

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
_LFS_POINTER = re.compile(r"version https://\S+/spec/v1\n(?:(?:ext-\S+|oid|size) \S+\n?)+")
_TRANSLATIONS = re.compile(r"(?:<\?xml[^>]*>\s*)?<!DOCTYPE TS>|<\?xml[^>]*>\s*<(?:TS|tileset)\b")


def why_no_source(head: bytes, name: str) -> str | None:
    """By its first bytes."""
    is_page = name.lower().endswith((".html", ".htm"))
    for kind, starts in (*_SIGNATURES.items(), *(_SPELLED.items() if is_page else ())):
        if head.startswith(starts):
            return f"{kind}, not source"
    is_stream = len(head) > 2 * 188 and any(set(head[each]) == set(b"G") for each in _SYNC_BYTES)
    is_video = head.startswith(_STREAM_TABLES) or (is_stream and not _is_text(head))
    if is_video and name.lower().endswith((".ts", ".mts")):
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
