"""Bytes to text, however the file was saved. Every input is read through here."""

import codecs
import json
import re
import stat
import sys
from pathlib import Path
from typing import Any

from aigi_scorer.errors import ScorerError

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CODING_LINE = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
# Windows-1252 is Latin-1 but for these; Windows itself passes the five unassigned bytes through.
_WINDOWS_1252 = {
    byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)
}
_SAMPLE = 4096


def decode(data: bytes, name: str) -> str:
    """Decode a file's bytes, and end its lines in LF. `name` is the file's name."""
    encoding = _marked_encoding(data) or _unmarked_utf16(data) or _declared_encoding(data, name)
    try:
        text = data.decode(encoding) if encoding else _utf8_or_windows(data)
    except LookupError:
        raise ScorerError(
            f"{name}: its coding line names an unknown encoding, {encoding}"
        ) from None
    except UnicodeError:
        raise ScorerError(f"{name}: marked as {encoding}, but its bytes are not") from None
    if _is_binary(text):
        raise ScorerError(f"{name}: a binary file, not text")
    return normalise(text)


def normalise(text: str) -> str:
    """Give text that came as a string the form that `decode` gives."""
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


def read_text(path: Path, name: str | None = None) -> str:
    """Read and decode a regular file. Errors call it `name`."""
    name = name or str(path)
    try:
        mode = path.stat().st_mode
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(mode):
            kind = "a folder, not a file" if stat.S_ISDIR(mode) else "not a regular file"
            raise ScorerError(f"{name}: {kind}")
        return decode(path.read_bytes(), name)
    except OSError as error:
        raise ScorerError(f"{name}: {error.strerror}") from None


def read_argument(argument: str) -> str:
    """Read a command's FILE argument, where `-` is standard input."""
    if argument == "-":
        return decode(sys.stdin.buffer.read(), "standard input")
    return read_text(Path(argument))


def parse_json(text: str, name: str) -> Any:
    """Parse JSON, or say where it goes wrong."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ScorerError(f"{name}: not valid JSON at {place}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise ScorerError(f"{name}: JSON nested too deeply, or with too long a number") from None


def wide_encoding(head: bytes) -> str | None:
    """Name the encoding of a stream that starts with `head`, if it is UTF-16 or UTF-32."""
    encoding = _marked_encoding(head) or _unmarked_utf16(head)
    return None if encoding == "utf-8" else encoding


def _marked_encoding(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def _unmarked_utf16(data: bytes) -> str | None:
    """Code is mostly ASCII, so in UTF-16 every other byte is zero."""
    even, odd = data[0:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    half = min(len(data), _SAMPLE) / 4
    if odd > half and even < odd / 8:
        return "utf-16-le"
    if even > half and odd < even / 8:
        return "utf-16-be"
    return None


def _declared_encoding(data: bytes, name: str) -> str | None:
    declared = _CODING_LINE.match(data[:_SAMPLE]) if name.endswith((".py", ".pyw")) else None
    encoding = declared[1].decode() if declared else None
    # Editors re-save such files in Windows-1252 and leave the line alone.
    return None if encoding and encoding.lower() in ("utf-8", "utf8", "utf_8") else encoding


def _utf8_or_windows(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("latin-1").translate(_WINDOWS_1252)


def _is_binary(text: str) -> bool:
    # One stray NUL in a long text, as in a JavaScript string, does not make it binary.
    return text.count("\0") * 1000 > len(text)
