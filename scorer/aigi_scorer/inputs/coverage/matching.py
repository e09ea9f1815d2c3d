"""Which of a report's paths is which source. The two may start from different folders."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import files_around, top_of

_ABSOLUTE = re.compile(r"/|[A-Za-z]:|file:")


class Match(Struct, frozen=True):
    paths: tuple[str, ...]
    """The report's paths that fit best. More than one is a tie."""
    is_partial: bool
    """Only the ends agree, as when the tests ran in a checkout of another name."""
    is_shared: bool
    """Another source fits as well."""


def owners_of(
    reported: Iterable[str], report: Path, project: Project
) -> dict[str, tuple[str, ...]]:
    """Every package of a monorepo has its `src/index.js`, whether or not it is being scored.

    A report is of the package that it lies in or, failing that, the one that has most of its files.
    """
    top = top_of(project)
    names = [path.relative_to(top).as_posix() for path in files_around(project)]
    claims: dict[str, list[tuple[str, Path, tuple[int, int]]]] = {}
    for name, path, fit in _fits(names, reported):
        claims.setdefault(path, []).append((name, (top / name).parents[fit[0] - 1], fit))
    votes = Counter(home for each in claims.values() for home in {home for _, home, _ in each})
    around, here = report.resolve().parents, Path.cwd()

    def rank(home: Path, fit: tuple[int, int]) -> tuple[int, ...]:
        nearness = len(home.parts) if home in around else 0
        return fit[0], nearness, votes[home], home == here, fit[1]

    owners = {}
    for path, each in claims.items():
        best = max(rank(home, fit) for _, home, fit in each)
        fitting = (name for name, home, fit in each if rank(home, fit) == best)
        owners[path] = tuple(project.name_of(top / name) for name in fitting)
    return owners


def matches(
    sources: Iterable[str], reported: Iterable[str], may_mean: Callable[[str, str], bool]
) -> dict[str, Match]:
    """Pair the paths that share the longest ending."""
    fits: dict[str, dict[str, tuple[int, int]]] = {}
    claims: dict[str, list[tuple[int, int]]] = {}
    for source, path, fit in _fits(sources, reported):
        if not may_mean(path, source):
            continue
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
