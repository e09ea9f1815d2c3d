"""Which of a report's paths is which source. The two may start from different folders."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import files_around, top_of

_ABSOLUTE = regex(r"/|[A-Za-z]:|file:")
Steps = tuple[str, ...]


class Match(Struct, frozen=True):
    paths: tuple[str, ...]
    """The report's paths that fit best. More than one is a tie."""
    is_partial: bool
    """Only the ends agree, as when the tests ran in a checkout of another name."""
    is_shared: bool
    """Another source fits as well."""


def owners_of(
    reported: Collection[str], report: Path, project: Project
) -> dict[str, tuple[str, ...]]:
    """Every package of a monorepo has its `src/index.js`, whether or not it is being scored.

    A report is of the package that it lies in or, failing that, the one that has most of its files.
    """
    top = top_of(project)
    names = [path.relative_to(top).as_posix() for path in files_around(project)]
    claims: dict[str, list[tuple[str, Path, tuple[int, int]]]] = {}
    for name, path, fit in _best_fits(names, reported, lambda _path, _name: True):
        claims.setdefault(path, []).append((name, (top / name).parents[fit[0] - 1], fit))
    votes = _voting(names, reported, top)
    around, here = report.resolve().parents, Path.cwd()

    def rank(home: Path, fit: tuple[int, int]) -> tuple[int, ...]:
        nearness = len(home.parts) if home in around else 0
        return fit[0], nearness, votes(home), home == here, fit[1]

    owners = {}
    for path, each in claims.items():
        if len(each) > 1:
            best = max(rank(home, fit) for _, home, fit in each)
            each[:] = [claim for claim in each if rank(*claim[1:]) == best]
        owners[path] = tuple(project.name_of(top / name) for name, _, _ in each)
    return owners


def _voting(names: Iterable[str], reported: Iterable[str], top: Path) -> Callable[[Path], int]:
    """How many of the report's paths could be a file, were they counted from some folder."""
    ending: dict[Steps, set[str]] = {}
    fitting: dict[Steps, set[str]] = {}
    for path in reported:
        steps = _steps(path)
        for depth in range(1, len(steps) + 1):
            ending.setdefault(steps[:depth], set()).add(path)
            if depth == len(steps) or _starts_anywhere(path):
                fitting.setdefault(steps[:depth], set()).add(path)
    below: dict[Steps, list[Steps]] = {}
    for steps in map(_steps, names):
        for depth in range(1, len(steps) + 1):
            if steps[:depth] in ending:
                below.setdefault(steps[depth:], []).append(steps)

    @cache
    def votes(home: Path) -> int:
        folders, paths = home.relative_to(top).parts[::-1], set[str]()
        for steps in below.get(folders, ()):
            own = steps[: len(steps) - len(folders)]
            longer = ending.get((*own, *folders[:1]), set())
            paths |= fitting.get(own, set()) - longer if folders else ending[own]
        return len(paths)

    return votes


def matches(
    sources: Iterable[str], reported: Iterable[str], may_mean: Callable[[str, str], bool]
) -> dict[str, Match]:
    """Pair the paths that share the longest ending."""
    fits: dict[str, dict[str, tuple[int, int]]] = {}
    claims: dict[str, list[tuple[int, int]]] = {}
    for source, path, fit in _best_fits(sources, reported, may_mean):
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


def _best_fits(
    sources: Iterable[str], reported: Iterable[str], may_mean: Callable[[str, str], bool]
) -> Iterator[tuple[str, str, tuple[int, int]]]:
    """Each path's sources with the longest ending: the steps shared, and how many are whole."""
    ending: dict[Steps, list[str]] = {}
    whole: dict[Steps, list[str]] = {}
    own = {source: _steps(source) for source in sorted(set(sources))}
    for source, steps in own.items():
        whole.setdefault(steps, []).append(source)
        for depth in range(1, len(steps) + 1):
            ending.setdefault(steps[:depth], []).append(source)
    for path in reported:
        steps = _steps(path)
        for depth in range(len(steps), 0, -1):
            index = ending if depth == len(steps) or _starts_anywhere(path) else whole
            if found := [each for each in index.get(steps[:depth], ()) if may_mean(path, each)]:
                for source in found:
                    yield source, path, (depth, (depth == len(own[source])) + (depth == len(steps)))
                break


def _starts_anywhere(path: str) -> bool:
    """A Go profile starts each path with its module's name, and not with a folder."""
    return bool(_ABSOLUTE.match(path)) or path.endswith(".go")


def _steps(path: str) -> Steps:
    """The file's name, then its folders from the inside out."""
    steps = posixpath.normpath(path.replace("\\", "/")).split("/")
    return tuple(step for step in reversed(steps) if step not in ("", "..")) or ("",)
