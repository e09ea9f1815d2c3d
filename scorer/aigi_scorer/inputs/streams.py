"""The lines of a stream, in groups, as soon as they arrive."""

import codecs
from collections.abc import Iterator
from io import BufferedIOBase

from aigi_analyzers.regexes import regex
from aigi_scorer._decoding import wide_encoding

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
    chunk = stream.read1(_CHUNK)
    wide = wide_encoding(chunk)
    decoder = codecs.getincrementaldecoder(wide)("replace") if wide else None
    while chunk:
        yield decoder.decode(chunk).encode() if decoder else chunk
        chunk = stream.read1(_CHUNK)
