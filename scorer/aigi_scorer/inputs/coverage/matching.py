"""Which of a report's paths is which source. The two may start from different folders."""

import posixpath
from collections.abc import Iterable, Iterator

from aigi_analyzers.records import record
from aigi_analyzers.regexes import regex

_ABSOLUTE = regex(r"/|[A-Za-z]:|file:")


@record()
class Match:
    paths: tuple[str, ...]
    """The report's paths that fit best. More than one is a tie."""
    is_partial: bool
    """Only the ends agree, as when the tests ran in a checkout of another name."""
    is_shared: bool
    """Another source fits as well."""


def matches(sources: Iterable[str], reported: Iterable[str]) -> dict[str, Match]:
    """Pair the paths that share the longest ending."""
    fits: dict[str, dict[str, tuple[int, int]]] = {}
    claims: dict[str, list[tuple[int, int]]] = {}
    for source, path, fit in _fits(sources, reported):
        fits.setdefault(source, {})[path] = fit
        claims.setdefault(path, []).append(fit)
    strongest = {path: max(each) for path, each in claims.items()}
    found = {}
    for source, all_fits in fits.items():
        if own_fits := {path: fit for path, fit in all_fits.items() if fit == strongest[path]}:
            best = max(own_fits.values())
            paths = tuple(sorted(path for path, fit in own_fits.items() if fit == best))
            found[source] = Match(paths, not best[1], claims[paths[0]].count(best) > 1)
    return found


def _fits(
    sources: Iterable[str], reported: Iterable[str]
) -> Iterator[tuple[str, str, tuple[int, int]]]:
    """For each pair that could be one file: the steps shared, and how many of the two are whole."""
    by_name: dict[str, list[tuple[str, list[str]]]] = {}
    for path in reported:
        steps = _steps(path)
        by_name.setdefault(steps[0], []).append((path, steps))
    for source in sorted(set(sources)):
        own = _steps(source)
        for path, steps in by_name.get(own[0], ()):
            shared = len(posixpath.commonprefix([own, steps]))
            wholes = (shared == len(own)) + (shared == len(steps))
            # A Go profile starts each path with its module's name, and not with a folder.
            if wholes or _ABSOLUTE.match(path) or path.endswith(".go"):
                yield source, path, (shared, wholes)


def _steps(path: str) -> list[str]:
    """The file's name, then its folders from the inside out."""
    steps = posixpath.normpath(path.replace("\\", "/")).split("/")
    return [step for step in reversed(steps) if step not in ("", "..")] or [""]
