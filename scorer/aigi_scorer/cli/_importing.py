"""A shorter way to import our own modules and bandit's, of which a cold start needs five hundred.

The interpreter's way is general, and takes a sixth longer. It still does all that is not plain:
packages, archives, and bytecode that is absent or stale.
"""

import io
import marshal
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER, cache_from_source
from types import CodeType


class OwnModules:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _: object = None
    ) -> ModuleSpec | None:
        if name == "typing_extensions" and _is_asked_by_msgspec():
            # It does as well with `typing`, and the other would load `inspect` and `socket`.
            raise ModuleNotFoundError(name)
        if not (path and name.startswith(("aigi_analyzers.", "aigi_scorer.", "bandit."))):
            return None
        stem, (before, after) = name.rpartition(".")[2], _around_bytecode_in(path[0])
        source, bytecode = f"{path[0]}{os.sep}{stem}.py", f"{before}{stem}{after}"
        try:
            loader = _Loader(name, source, bytecode)
        except OSError:
            return None
        spec = ModuleSpec(name, loader, origin=source)
        spec.has_location, spec.cached = True, bytecode
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, source: str, bytecode: str) -> None:
        super().__init__(name, source)
        self._header, self._bytecode = _header_for(os.stat(source)), bytecode  # noqa: PTH116

    def get_code(self, name: str) -> CodeType | None:
        with suppress(OSError), io.FileIO(self._bytecode) as file:
            if (data := file.readall()).startswith(self._header):
                code: CodeType = marshal.loads(data[len(self._header) :])
                return code
        return super().get_code(name)


def _is_asked_by_msgspec() -> bool:
    return "msgspec" in sys.modules and not hasattr(sys.modules["msgspec"], "Struct")


@cache
def _around_bytecode_in(folder: str) -> tuple[str, str]:
    before, _, after = cache_from_source(f"{folder}{os.sep}*.py").rpartition("*")
    return before, after


def _header_for(source: os.stat_result) -> bytes:
    """As in PEP 552, for bytecode that is checked by its source's time and size."""
    words = (0, int(source.st_mtime), source.st_size)
    return MAGIC_NUMBER + b"".join((each % 2**32).to_bytes(4, "little") for each in words)
