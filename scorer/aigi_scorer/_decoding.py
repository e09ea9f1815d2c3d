"""Bytes to text, however the file was saved. Every input is read through here."""

import json
import math
import re
import stat
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, lookup
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from aigi_scorer.errors import ScorerError

# The first that fits is taken. UTF-16 and UTF-32 fit only with their marks, and Latin-1 fits all:
# it stands in for Windows-1252 where that has no character for a byte.
_ENCODINGS = ["utf_16", "utf_32", "cp1252", "latin_1"]
_MISREAD_MARKS = tuple(each.decode("cp1252") for each in (BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))


def decode(data: bytes, name: str) -> str:
    """Decode a file's bytes, and end its lines in LF. `name` is the file's name."""
    decoded, has_mark = _decoded(data)
    text = normalise(decoded)
    if text.startswith(_MISREAD_MARKS):
        raise ScorerError(f"{name}: its bytes contradict its byte order mark; save it as UTF-8")
    # One stray NUL in a long text, as in a JavaScript string, does not make it binary.
    if text.count("\0") * 1000 > len(text):
        raise ScorerError(f"{name}: a binary file, or UTF-16 or UTF-32 with no byte order mark")
    is_python = name.endswith((".py", ".pyw"))
    return _as_declared(data, text, name) if is_python and not has_mark else text


def _decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether a byte order mark told its encoding."""
    with suppress(UnicodeError):
        return data.decode("utf-8"), data.startswith(BOM_UTF8)
    # Nearly every file is UTF-8, and this import would be a tenth of a cached run.
    from charset_normalizer import from_bytes

    # The library's own ranking is by how much like prose a sample reads, which code does not.
    fitting = from_bytes(
        data,
        steps=1,
        chunk_size=16,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    first = min(fitting, key=lambda each: _ENCODINGS.index(each.encoding))
    return str(first), first.bom


def _as_declared(data: bytes, text: str, name: str) -> str:
    """Obey Python's coding line, unless it says UTF-8: editors leave that in what they recode."""
    if "coding" not in text:
        return text
    from tokenize import detect_encoding

    try:
        encoding, _ = detect_encoding(BytesIO(text.replace("\0", "").encode()).readline)
        return text if lookup(encoding).name == "utf-8" else normalise(data.decode(encoding))
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise ScorerError(f"{name}: its coding line cannot be obeyed: {error}") from None


def normalise(text: str) -> str:
    """Give text that came as a string the form that `decode` gives."""
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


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


def argument_name(argument: str) -> str:
    return "standard input" if argument == "-" else argument


def read_argument(argument: str) -> str:
    """Read a command's FILE argument, where `-` is standard input."""
    if argument == "-":
        return decode(sys.stdin.buffer.read(), argument_name(argument))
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
