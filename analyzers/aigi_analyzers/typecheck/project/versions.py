"""Which Python a project says that it runs on."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct

from aigi_analyzers.manifests import toml_in
from aigi_analyzers.regexes import regex

# What ty can check for.
_KNOWN = range(7, 16)
_CLAUSE = regex(r"(===?|~=|[<>]=?|!=|[\^~])?\s*(\d+)(?:\.(\d+))?(\.[\d*]+)?")
_PYTHON_REQUIRES = regex(r"""(?m)^[^#\n]*?\bpython_requires\s*=\s*["']?([<>=~!][^"'\n]*)""")
_PIN = regex(r"(?m)^(?:[a-z]+[-@]?)?3\.(\d+)")
DECLARING = ("pyproject.toml", "setup.cfg", "setup.py", ".python-version")


class Version(Struct, frozen=True):
    minor: int
    """Of the oldest Python 3 that is allowed."""
    is_only: bool
    """It is the one that the project runs on, and not just the first of several."""

    def __str__(self) -> str:
        return f"3.{self.minor}"


def declared_version(text_of: Callable[[str], str | None]) -> Version | None:
    """`text_of` gives the files of one folder. What cannot be read declares nothing."""
    pins = sorted(map(int, _PIN.findall(text_of(".python-version") or "")))
    allowed = next(filter(None, map(_oldest_of, _ranges(text_of))), None)
    if allowed and allowed.minor in _KNOWN:
        return Version(allowed.minor, allowed.is_only or pins == [allowed.minor])
    return Version(pins[0], len(pins) == 1) if pins and pins[0] in _KNOWN else None


def _ranges(text_of: Callable[[str], str | None]) -> Iterator[object]:
    with suppress(ValueError, AttributeError, RecursionError):
        manifest = toml_in(text_of("pyproject.toml") or "")
        yield manifest.get("project", {}).get("requires-python")
        yield manifest.get("tool", {}).get("poetry", {}).get("dependencies", {}).get("python")
    for name in ("setup.cfg", "setup.py"):
        yield from _PYTHON_REQUIRES.findall(text_of(name) or "")


def _oldest_of(written: object) -> Version | None:
    if not isinstance(written, str):
        return None
    clauses = [
        (sign, int(minor[:3]), patch)
        for sign, major, minor, patch in _CLAUSE.findall(written)
        if major == "3" and minor
    ]
    lower = [each for each in clauses if each[0] not in ("<", "<=", "!=")]
    if not lower:
        return None
    sign, minor, patch = min(lower, key=lambda each: each[1])
    is_capped = any(each[:2] in (("<", minor + 1), ("<=", minor)) for each in clauses)
    is_exact = sign in ("", "==", "===", "~") or (sign == "~=" and bool(patch))
    return Version(minor, len(lower) == 1 and (is_exact or is_capped))
