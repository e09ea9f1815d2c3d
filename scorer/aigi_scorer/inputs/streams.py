"""The lines of a stream of JSON, in groups, as soon as they arrive."""

import codecs
import json
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from itertools import chain

from aigi_analyzers.regexes import regex

_CHUNK = 1 << 18
_LINE_END = regex(rb"\r\n?|\n")


def line_groups(stream: BufferedIOBase) -> Iterator[list[tuple[int, bytes]]]:
    """Numbered lines that are not blank. A caller that waits for an answer is not kept waiting."""
    number, held, after_return = 0, bytearray(), False
    for chunk in _narrow_chunks(stream):
        ended = _LINE_END.split(chunk.removeprefix(b"\n") if after_return else chunk)
        after_return, rest = chunk.endswith(b"\r"), ended.pop()
        if ended:
            ended[0], held = bytes(held) + ended[0], bytearray()
        held += rest
        if group := [each for each in enumerate(ended, number + 1) if not _is_blank(each[1])]:
            yield group
        number += len(ended)
    if not _is_blank(bytes(held)):
        yield [(number + 1, bytes(held))]


def _is_blank(line: bytes) -> bool:
    return not line.removeprefix(codecs.BOM_UTF8).strip(b" \t\x1a")


def _narrow_chunks(stream: BufferedIOBase) -> Iterator[bytes]:
    """UTF-16 and UTF-32 become UTF-8, so that a line ends in one byte."""
    first = stream.read1(_CHUNK)
    chunks = chain([first], iter(partial(stream.read1, _CHUNK), b"")) if first else iter(())
    encoding = json.detect_encoding(first)
    if encoding.startswith("utf-8"):
        return chunks
    return map(str.encode, codecs.iterdecode(chunks, encoding, "replace"))
