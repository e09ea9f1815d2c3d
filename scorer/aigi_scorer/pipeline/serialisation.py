"""A file's entries as bytes, for the cache and for the way back from a worker.

Decoding goes by the annotations of `Entry`, so the bytes can name no class and run nothing. They
are compressed if they are kept: in the cache, or until all of a large tree's have come.
"""

import zlib
from collections.abc import Sequence
from itertools import chain, islice

from msgspec import msgpack
from msgspec.structs import replace

from aigi_analyzers.rules.correctness.not_analysed import NOT_ANALYSED
from aigi_analyzers.source import Limits
from aigi_scorer.inputs.snippet import Snippet
from aigi_scorer.pipeline.dispatch import entries_of
from aigi_scorer.scoring.entries import Entry

DAMAGED = (ValueError, zlib.error)
File = Sequence[Snippet]
"""Its blocks stay together, since they see each other's names."""


def entries_by_file(files: Sequence[File], limits: Limits, in_detail: bool) -> list[list[Entry]]:
    entries = iter(entries_of(list(chain.from_iterable(files)), limits, in_detail))
    return [list(islice(entries, len(file))) for file in files]


def serialised_by_file(
    files: Sequence[File], limits: Limits, in_detail: bool, are_kept: bool
) -> list[bytes | list[Entry]]:
    """A worker's job. Entries that may not be kept are given as they are."""
    found = entries_by_file(files, limits, in_detail)
    pairs = zip(found, files, strict=True)
    return [serialise(each, file, compress=are_kept) or each for each, file in pairs]


def serialise(entries: Sequence[Entry], file: File, *, compress: bool = True) -> bytes | None:
    """Without the text, which the reader has. None for a failure: it may not happen again."""
    texts = [entry.snippet.text for entry in entries]
    took_work = any(texts) or any(entry.facts for entry in entries)
    if not took_work or texts != [snippet.text for snippet in file] or any(map(_failed, entries)):
        return None
    try:
        data = msgpack.encode([_with_text(entry, "") for entry in entries])
        return zlib.compress(data, zlib.Z_BEST_SPEED if compress else zlib.Z_NO_COMPRESSION)
    except (UnicodeEncodeError, OverflowError):
        # MessagePack holds no lone surrogate, and no integer of more than 64 bits.
        return None


def deserialise(data: bytes, file: File) -> list[Entry]:
    """Raises one of `DAMAGED` for bytes that are not this file's entries."""
    entries = msgpack.decode(zlib.decompress(data), type=list[Entry])
    return [_with_text(entry, snippet.text) for entry, snippet in zip(entries, file, strict=True)]


def _with_text(entry: Entry, text: str) -> Entry:
    return replace(entry, snippet=replace(entry.snippet, text=text))


def _failed(entry: Entry) -> bool:
    """Code within a string may have failed where its host did not."""
    facts = entry.facts
    return bool(
        facts and (facts.failure or any(f.rule == NOT_ANALYSED.name for f in facts.findings))
    )
