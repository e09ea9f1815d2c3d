"""Analyse many files, with a cache and several processes where those pay. No result differs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby, repeat
from typing import TYPE_CHECKING

from msgspec import Struct

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.source import Limits
from aigi_scorer.cache.store import Store
from aigi_scorer.inputs.snippet import Snippet
from aigi_scorer.pipeline.batching import batches_of
from aigi_scorer.pipeline.serialisation import (
    DAMAGED,
    File,
    deserialise,
    entries_by_file,
    serialise,
    serialised_by_file,
)
from aigi_scorer.scoring.entries import Entry

if TYPE_CHECKING:
    from aigi_analyzers.typecheck.project import ProjectCheck

# What a snippet costs to analyse besides its text, in characters.
_OVERHEAD = 300
# With this much to decode meanwhile, a worker is worth starting even for one small file.
_BUSY_BYTES = 1 << 18
# Past this, results stay serialised until the workers have ended and given back their memory.
_VAST = 5_000_000
_Found = bytes | list[Entry]


class _Plan(Struct, frozen=True):
    batches: list[list[int]]
    workers: int
    """With none, this process does the work."""
    is_vast: bool


class Analyser(Struct, frozen=True):
    jobs: int = 1
    on_progress: Callable[[int, int], None] | None = None
    """Told how many files are done, and how many there are."""
    cache: Store | None = None
    in_detail: bool = True
    """Whether big-O and the maintainability index are wanted. Only JSON shows them."""
    type_check: "ProjectCheck | None" = None
    """One that has been begun."""
    begin: Callable[[], Callable[[], None]] = lambda: lambda: None
    """Starts other work, once the workers have theirs. It gives the rest of that work, which is
    done here if this process would otherwise wait."""

    def entries(self, snippets: Sequence[Snippet], limits: Limits) -> list[Entry]:
        files = [list(group) for _, group in groupby(snippets, key=lambda snippet: snippet.path)]
        found = self._found(files, limits)
        return [entry for n, file in enumerate(files) for entry in _opened(found.pop(n), file)]

    def _found(self, files: Sequence[File], limits: Limits) -> dict[int, _Found]:
        keys = [self.cache.key(limits, file) if self.cache else "" for file in files]
        kept = self._kept(keys)
        plan = self._plan(files, kept)
        with self._started(plan, files, limits) as results:
            meanwhile = self.begin()
            done: dict[int, _Found] = {n: self._recalled(kept[n], files[n], limits) for n in kept}
            if plan.workers:
                meanwhile()
            for number, found in self._as_they_come(plan.batches, results, len(files)):
                self._keep(found, files[number], keys[number])
                done[number] = found if plan.is_vast else _opened(found, files[number])
        return done

    def _plan(self, files: Sequence[File], kept: Mapping[int, bytes]) -> _Plan:
        sizes = {number: _size(file) for number, file in enumerate(files) if number not in kept}
        batches = batches_of(sizes, self.jobs, {n for n in sizes if _needs_engines(files[n])})
        is_busy = any(sizes.values()) and sum(map(len, kept.values())) > _BUSY_BYTES
        is_here = self.jobs == 1 or len(batches) + is_busy < 2
        workers = 0 if is_here else min(self.jobs, len(batches))
        return _Plan(batches, workers, is_vast=sum(sizes.values()) > _VAST)

    def _as_they_come(
        self, batches: Sequence[Sequence[int]], results: Iterator[Sequence[_Found]], total: int
    ) -> Iterator[tuple[int, _Found]]:
        left = sum(map(len, batches))
        for batch, found in zip(batches, results, strict=True):
            yield from zip(batch, found, strict=True)
            left -= len(batch)
            if self.on_progress:
                self.on_progress(total - left, total)

    def _kept(self, keys: Sequence[str]) -> dict[int, bytes]:
        stored = map(self._stored, keys)
        return {number: data for number, data in enumerate(stored) if data}

    def _stored(self, key: str) -> bytes | None:
        """Facts in detail serve any run. Those without are kept under a key of their own."""
        if self.cache is None:
            return None
        return self.cache.get(key) or (
            None if self.in_detail else self.cache.get(_brief(key, self.cache))
        )

    def _recalled(self, data: bytes, file: File, limits: Limits) -> list[Entry]:
        try:
            return deserialise(data, file)
        except DAMAGED:
            return entries_by_file([file], limits, self.in_detail)[0]

    @contextmanager
    def _started(
        self, plan: _Plan, files: Sequence[File], limits: Limits
    ) -> Iterator[Iterator[Sequence[_Found]]]:
        work = [[files[number] for number in batch] for batch in plan.batches]
        if not plan.workers:
            yield map(entries_by_file, work, repeat(limits), repeat(self.in_detail))
            return
        from aigi_scorer.pipeline.workers import workers

        if plan.workers > 1:
            # Imported once here, and not by each of them.
            import aigi_analyzers.per_source  # noqa: F401
        with workers(plan.workers) as pool:
            settings = limits, self.in_detail, self.cache is not None or plan.is_vast
            yield pool.map(serialised_by_file, work, *map(repeat, settings))

    def _keep(self, found: _Found, file: File, key: str) -> None:
        if self.cache and (data := found if isinstance(found, bytes) else serialise(found, file)):
            self.cache.put(key if self.in_detail else _brief(key, self.cache), data)


IN_PROCESS = Analyser()


def _brief(key: str, cache: Store) -> str:
    return cache.key(key, "without detail")


def _size(file: File) -> int:
    return sum(len(snippet.text) + _OVERHEAD for snippet in file if snippet.text)


def _needs_engines(file: File) -> bool:
    languages = {snippet.language for snippet in file} & FAMILIES.keys()
    return any(knowledge_of(each).engines for each in languages if each)


def _opened(found: _Found, file: File) -> list[Entry]:
    return deserialise(found, file) if isinstance(found, bytes) else found
