"""A folder of entries, each a file that is whole or absent. No failure here is ever an error."""

import os
from contextlib import suppress
from hashlib import sha256
from io import FileIO
from pathlib import Path

from msgspec import Struct, msgpack

from aigi_analyzers.regexes import regex
from aigi_scorer._storage import write_atomically
from aigi_scorer.errors import ScorerError

MOST_BYTES = 256 << 20
_BLOCK = 4096
_SEAL = sha256().digest_size
# An entry, or the draft of one that a killed run left. Nothing else is ever deleted.
_OURS = regex(r"\.?[0-9a-f]{64}(?:\.\w+\.tmp)?")
_LABELS = {
    ".gitignore": "*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n# The cache of aigi-scorer.\n",
}


class Store(Struct, frozen=True):
    folder: Path
    version: str
    """Part of every key, so that no other installation's entry is ever found."""
    most_bytes: int = MOST_BYTES

    def key(self, *parts: object) -> str:
        try:
            # On a file's text, `repr` takes five times as long.
            data = msgpack.encode((self.version, parts), enc_hook=repr)
        except (UnicodeEncodeError, OverflowError):
            data = repr((self.version, parts)).encode()
        return sha256(data).hexdigest()

    def get(self, key: str) -> bytes | None:
        """None if there is no entry, or a damaged one."""
        path = f"{self.folder}{os.sep}{key}"
        # Opening a named pipe would wait for ever.
        if not os.path.isfile(path):  # noqa: PTH113
            return None
        try:
            with FileIO(path) as file:
                data = file.readall()
        except OSError:
            return None
        content = data[_SEAL:]
        if data[:_SEAL] != _seal(key, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return content

    def put(self, key: str, content: bytes) -> None:
        if len(content) > self.most_bytes // 8:
            return
        with suppress(OSError, ScorerError):
            self._label()
            # The seal shows what a power cut has torn, so there is no need to wait for the disk.
            write_atomically(self.folder / key, _seal(key, content) + content, durably=False)
            if self._tally(len(content)) > self.most_bytes // 8:
                self._prune()

    def _label(self) -> None:
        for name, text in _LABELS.items():
            if not (self.folder / name).exists():
                write_atomically(self.folder / name, text, durably=False)

    def _tally(self, size: int) -> int:
        """The bytes written since the last pruning. Appending is safe for many runs at once."""
        with (self.folder / "written").open("ab") as tally:
            tally.write(b"." * (_on_disk(size) // _BLOCK))
            return tally.tell() * _BLOCK

    def _prune(self) -> None:
        """Keep what was used last, and leave room for what is written until the next time."""
        (self.folder / "written").write_bytes(b"")
        entries = []
        with os.scandir(self.folder) as listing:
            for each in (each for each in listing if _OURS.fullmatch(each.name)):
                with suppress(OSError):
                    entries.append((each.stat(follow_symlinks=False), each.name))
        room = self.most_bytes * 7 // 8
        for status, name in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            room -= _on_disk(status.st_size)
            if room < 0:
                with suppress(OSError):
                    (self.folder / name).unlink()


def _seal(key: str, content: bytes) -> bytes:
    digest = sha256(key.encode())
    digest.update(content)
    return digest.digest()


def _on_disk(size: int) -> int:
    return (size // _BLOCK + 1) * _BLOCK
