"""Python's types across the files of a project, and into its installed packages.

ty runs once for each part of the project, on the files whose types may have changed since the last
time. `judging` then keeps what the definitions behind its messages bear out.
"""

import functools
import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import chain, starmap
from typing import Protocol, TypeVar

from msgspec import Struct, field, msgpack

from aigi_analyzers.checkout import Checkout, Evidence
from aigi_analyzers.engines import Diagnostic, EngineError, ty
from aigi_analyzers.grouping import grouped
from aigi_analyzers.results import Finding
from aigi_analyzers.source import Limits, Source
from aigi_analyzers.typecheck.project.interfaces import changed_names, spells
from aigi_analyzers.typecheck.project.layout import Layout, Part

_T = TypeVar("_T")
_Judged = dict[str, list[Finding] | str]
"""Each file's findings, or why it has none."""
_Edits = dict[str, tuple[str, str]]
"""Each changed file before and after."""
_DEFERS_ANNOTATIONS = 14
# After a larger change, comparing each file with its earlier text costs more than it saves.
_MOST_COMPARED = 12
_TYPES, _PACKAGES = "Python types across files", "Python packages' types"


class Cache(Protocol):
    def key(self, *parts: object) -> str: ...
    def get(self, key: str) -> bytes | None: ...
    def put(self, key: str, content: bytes) -> None: ...


class _LastRun(Struct, frozen=True):
    digests: dict[str, bytes] = {}
    """Of every file in the project."""
    diagnostics: dict[str, list[Diagnostic]] = {}
    """For each file that was checked."""


class _Verdicts(Struct):
    findings: dict[str, list[Finding]] = {}
    read: set[str] = set()
    """The files whose definitions they rest on."""

    def after(self, edits: _Edits | None, bears: Callable[[str, str], bool]) -> "_Verdicts":
        """Those of the unchanged files, if no edit touches what they rest on. Otherwise none."""
        if edits is None or not self.read.isdisjoint(edits) or any(starmap(bears, edits.values())):
            return _Verdicts()
        return _Verdicts({e: own for e, own in self.findings.items() if e not in edits}, self.read)


class _LastVerdicts(Struct, frozen=True):
    run: _LastRun = _LastRun()
    on_ty: _Verdicts = field(default_factory=_Verdicts)
    slips: _Verdicts = field(default_factory=_Verdicts)
    """Apart, since more edits bear on these."""


class Checked(Struct):
    findings: dict[str, list[Finding]] = {}
    """For each file that was judged."""
    evidence: list[Evidence] = []


class ProjectCheck:
    def __init__(
        self, checkout: Checkout, texts: Mapping[str, str], limits: Limits, cache: Cache | None
    ) -> None:
        """`texts` are all its Python files, by their paths."""
        self._checkout, self._limits, self._cache = checkout, limits, cache
        self._layout = Layout(checkout, texts)
        self._digests = {
            name: sha256(text.encode("utf-8", "replace")).digest() for name, text in texts.items()
        }
        self._runs: dict[Part, _LastRun] = {}
        self._judged: _Judged = {}
        self._texts_kept: set[str] = set()
        self._setting = functools.cache(self._setting_of)

    def is_of(self, checkout: Checkout, texts: Mapping[str, str]) -> bool:
        return checkout is self._checkout and texts == self._layout.texts

    @contextmanager
    def begun(self, names: Collection[str]) -> Iterator[Callable[[], None]]:
        """ty runs on the largest part during the block, so that `of` finds that work done.

        It gives a function that does the rest of the work too, for a process that would only wait.
        """
        by_part = self._by_part(names)
        largest = max(by_part, key=lambda each: len(by_part[each]))

        def collect() -> None:
            if finished := running.pop(largest, None):
                self._runs[largest] = finished()

        @functools.cache
        def judge() -> None:
            # ty may fail on a file that turns out not to be wanted.
            with suppress(EngineError):
                collect()
                for part, own in by_part.items():
                    self._judge(part, own)

        with self._started(largest, by_part[largest]) as finished:
            running = {largest: finished}
            yield judge
            with suppress(EngineError):
                collect()

    def of(self, names: Collection[str]) -> Checked:
        whole = Checked()
        for part, own in self._by_part(names).items():
            checked = self._of_part(part, own)
            whole.findings |= checked.findings
            whole.evidence += (each for each in checked.evidence if each not in whole.evidence)
        return whole

    def evaluates_annotations(self, name: str) -> bool | None:
        """Whether the file is declared to run on a Python that does not put them off.

        None where no version is declared.
        """
        version = self._layout.part_of(name).version
        return None if version is None else version.minor < _DEFERS_ANNOTATIONS

    def allows_older_python(self, name: str) -> bool:
        """Than the oldest that a file is held to alone."""
        version = self._layout.part_of(name).version
        return version is not None and version.minor < int(ty.OLDEST.partition(".")[2])

    def _by_part(self, names: Collection[str]) -> dict[Part, list[str]]:
        return grouped((self._layout.part_of(name), name) for name in sorted(names))

    def _setting_of(self, part: Part) -> object:
        state = part.environment and part.environment.state()
        # A run on a change's extent must not displace what is kept of the whole.
        return self._checkout.root, part, state, self._limits, self._checkout.extent is None

    def _of_part(self, part: Part, names: Sequence[str]) -> Checked:
        try:
            self._judge(part, names)
        except EngineError as error:
            return Checked(evidence=[Evidence(_TYPES, False, str(error), has_failed=True)])
        checked = Checked()
        for name in names:
            if isinstance(found := self._judged[name], str):
                checked.evidence.append(Evidence(_TYPES, False, found))
            else:
                checked.findings[name] = found
        checked.evidence += self._evidence(part, names)
        return checked

    def _judge(self, part: Part, names: Sequence[str]) -> None:
        if all(name in self._judged for name in names):
            return
        key = ("python types", self._setting(part), self._digests, names)
        if (judged := self._recalled(key, _Judged)) is None:
            self._keep(key, judged := self._verdicts(part, self._diagnostics(part, names)))
        self._judged |= judged

    def _diagnostics(self, part: Part, names: Sequence[str]) -> dict[str, list[Diagnostic]]:
        with self._started(part, names) as finished:
            run = finished()
        return {name: run.diagnostics[name] for name in names}

    @contextmanager
    def _started(self, part: Part, names: Sequence[str]) -> Iterator[Callable[[], _LastRun]]:
        """Gives a function that waits for ty, and may raise `EngineError`."""
        from aigi_analyzers.typecheck.project.judging import CODES, is_of_use

        key = ("ty", self._setting(part))
        last = self._runs.get(part) or self._recalled(key, _LastRun) or _LastRun()
        stale = self._stale_since(last) if last.diagnostics else set()
        known = {name: each for name, each in last.diagnostics.items() if name not in stale}
        due = [name for name in names if name not in known]

        def finished() -> _LastRun:
            known.update({name: [] for name in due})
            for outcome in outcomes():
                if isinstance(outcome, EngineError):
                    raise outcome
                for each in filter(is_of_use, outcome):
                    known.setdefault(each.path, []).append(each)
            run = _LastRun(self._digests, known)
            if run != last:
                self._keep(key, run)
            return run

        engine = ty.tree_engine(CODES, str(part.version or ty.NEWEST))
        with engine.started([self._tree(part, due)] if due else []) as outcomes:
            self._keep_texts(self._changed_since(last))
            yield finished

    def _changed_since(self, last: _LastRun) -> set[str]:
        return {name for name, _ in last.digests.items() ^ self._digests.items()}

    def _edits_since(self, last: _LastRun) -> _Edits | None:
        """None unless they are few, and both versions are known."""
        changed = self._changed_since(last)
        if len(changed) > _MOST_COMPARED or last.digests.keys() != self._digests.keys():
            return None
        edits = {}
        for name in changed:
            if (before := self._recalled(("text", last.digests[name]), bytes)) is None:
                return None
            edits[name] = before.decode("utf-8", "replace"), self._layout.texts[name]
        return edits

    def _keep_texts(self, names: set[str]) -> None:
        for name in (names & self._digests.keys()) - self._texts_kept if self._cache else ():
            text = self._layout.texts[name].encode("utf-8", "replace")
            self._keep(("text", self._digests[name]), text)
        self._texts_kept |= names

    def _stale_since(self, last: _LastRun) -> set[str]:
        """A type leaves its module only through a file that spells its name."""
        layout, edits = self._layout, self._edits_since(last)
        if edits is None:
            return layout.importers(self._changed_since(last))
        touched = set()
        for name, texts in edits.items():
            importers = layout.importers([name]) - {name}
            names = changed_names(*texts, self._limits) if importers else set()
            if names is None:
                touched.add(name)
            else:
                touched |= {each for each in importers if spells(layout.texts[each], names)}
        return {*edits, *layout.importers(touched)}

    def _tree(self, part: Part, due: Sequence[str]) -> ty.Tree:
        from aigi_analyzers.knowledge.python.stubs import stand_ins

        packages = part.environment.packages if part.environment else None
        texts = {name: self._layout.texts[name] for name in self._layout.imported(due)}
        tops = {e.partition(".")[0] for name in texts for _, e in self._layout.imports(name)}
        return ty.Tree(
            texts=texts,
            checked=due,
            roots=part.roots,
            packages=packages,
            stubs={
                path: text
                for path, text in stand_ins(tops).items()
                if not (packages and os.path.lexists(packages / path.partition("/")[0]))
            },
        )

    def _verdicts(self, part: Part, diagnostics: Mapping[str, list[Diagnostic]]) -> _Judged:
        from aigi_analyzers.languages.parsed import within_stack
        from aigi_analyzers.typecheck.project.definitions import Definitions
        from aigi_analyzers.typecheck.project.judging import Judge, bearing_of, members_named
        from aigi_analyzers.typecheck.project.members import Members
        from aigi_analyzers.typecheck.project.unfollowed import Unfollowed, completed

        definitions, apart = (Definitions(self._layout, part, self._limits) for _ in range(2))
        members, judged = Members(definitions, self._layout), _Judged()
        unfollowed = Unfollowed(apart, Members(apart, self._layout), self._layout)
        key = ("verdicts", self._setting(part))
        last = self._recalled(key, _LastVerdicts) or _LastVerdicts()
        edits, earlier = self._edits_since(last.run), last.run.diagnostics
        asked = members_named(chain.from_iterable(earlier.values()))
        on_ty = last.on_ty.after(edits, lambda a, b: bearing_of(a, asked) != bearing_of(b, asked))
        slips = last.slips.after(edits, unfollowed.may_differ)
        now = _LastVerdicts(_LastRun(self._digests, dict(diagnostics)))
        for name, own in diagnostics.items():
            source = Source(self._layout.texts[name], "python", name)
            judge = Judge(source, part.version, definitions, members, self._limits)
            try:
                with within_stack(self._limits):
                    if (found := on_ty.findings.get(name)) is None or own != earlier[name]:
                        is_misread = bool(own) and self._layout.is_shadowed(name, part)
                        found = [] if is_misread else list(judge.findings(own))
                    if (ours := slips.findings.get(name)) is None:
                        ours = list(unfollowed.findings(name, judge.parsed))
                now.on_ty.findings[name], now.slips.findings[name] = found, ours
                judged[name] = completed(found, ours)
            except Exception as error:
                judged[name] = f"the check of {name} failed ({type(error).__name__})"
        now.on_ty.read, now.slips.read = on_ty.read | definitions.read, slips.read | apart.read
        self._keep(key, now)
        return judged

    def _evidence(self, part: Part, names: Sequence[str]) -> Iterator[Evidence]:
        version = f"Python {part.version}, as declared" if part.version else "any current Python"
        yield Evidence(_TYPES, True, f"ty, for {version}")
        if environment := part.environment:
            home = environment.home.relative_to(self._checkout.root).as_posix()
            is_sound = environment.packages is not None
            yield Evidence(
                _PACKAGES, is_sound, home if is_sound else f"{home} has no site-packages"
            )
        elif any(self._imports_a_package(name, part) for name in names):
            yield Evidence(_PACKAGES, False, "the project has no virtual environment")

    def _imports_a_package(self, name: str, part: Part) -> bool:
        tops = {dotted.partition(".")[0] for _, dotted in self._layout.imports(name)}
        homes = (*part.roots, name.rpartition("/")[0])
        return any(
            not any(self._layout.has_module(home, top) for home in homes)
            for top in tops - sys.stdlib_module_names - {""}
        )

    def _recalled(self, key: object, kind: type[_T]) -> _T | None:
        data = self._cache and self._cache.get(self._cache.key(key))
        try:
            return msgpack.decode(data, type=kind) if data else None
        except ValueError:
            return None

    def _keep(self, key: object, value: object) -> None:
        if self._cache:
            self._cache.put(self._cache.key(key), msgpack.encode(value))
