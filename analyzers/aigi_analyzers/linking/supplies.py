"""What supplies an imported package: a manifest, a lock file, an environment, or nothing."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.knowledge.tables.packages import Ecosystem
from aigi_analyzers.linking.file_tree import FileTree, folders_above, joined
from aigi_analyzers.manifests import Lock, Manifest
from aigi_analyzers.manifests.installed import has_above


class Supply(Struct, frozen=True):
    kind: Literal["declared", "indirect", "unsure", "nothing", "dropped", "unknown"]
    """`indirect` works today, though no manifest asks for it. `dropped` was declared until the
    change that is being judged. `unknown` is where no manifest lists all that the code needs."""
    package: str = ""
    manifest: str = ""
    """The one that should name it."""
    reason: str = ""
    is_well_known: bool = False
    is_proven: bool = False
    """More than the manifest's silence shows that nothing supplies it."""


class Scope(Struct, frozen=True):
    """What the manifests in and above one folder say."""

    declared: dict[str, str]
    manifest: str
    """The nearest that is complete. Empty if none is, or one of them cannot be read."""
    lock: Lock | None
    folders: tuple[str, ...]
    """Those with a manifest, from the innermost out, and the root."""


class Supplies(ABC):
    """The steps are the same in every ecosystem. A subclass knows its files and its names."""

    ecosystem: ClassVar[Ecosystem]
    outer_manifests: ClassVar[tuple[str, ...]]

    def __init__(self, tree: FileTree, root: Path, earlier: "Supplies | None") -> None:
        self._tree, self._root, self._earlier = tree, root, earlier
        self.scope, self._manifest = cache(self._scope_of), cache(self._read_manifest)
        self._lock, self._brought = cache(self._read_lock), cache(self._brought_to)
        self._supply, self._manifests_in = cache(self._supply_in), cache(self._find_manifests)
        self.consulted: set[str] = set()
        """The manifests and lock files that an answer has rested on."""
        self.unreadable: set[str] = set()

    def of(self, module: str, importer: str, text: str) -> Supply:
        """`text` is the importer's."""
        return self._supply(self.package_of(module), self._home_of(importer))

    def is_own(self, module: str) -> bool:
        """Whether it is of a package that one of the project's manifests describes."""
        return self._is_among(self.package_of(module), self._own_packages)

    @abstractmethod
    def package_of(self, module: str) -> str:
        """The part of an import that one package answers."""

    @abstractmethod
    def _is_manifest(self, name: str) -> bool: ...

    @abstractmethod
    def _read_manifest(self, name: str) -> Manifest: ...

    @abstractmethod
    def _read_lock(self, folder: str) -> Lock | None: ...

    @abstractmethod
    def _is_among(self, package: str, names: Collection[str]) -> bool:
        """Whether one of some packages surely supplies it."""

    @abstractmethod
    def _is_installed(self, package: str, scope: Scope) -> bool: ...

    @abstractmethod
    def _would_be_seen(self, package: str, scope: Scope) -> bool:
        """Whether we could tell if some other package supplied it."""

    @abstractmethod
    def _is_arranged(self, package: str, scope: Scope) -> bool:
        """Whether the project sees to it in some other way than by naming it in a manifest."""

    @abstractmethod
    def _doubt(self, package: str, scope: Scope) -> str:
        """Why it may be supplied after all."""

    def _find_manifests(self, folder: str) -> list[str]:
        names = (joined(folder, each) for each in self._tree.children(folder))
        return [each for each in names if each in self._tree.names and self._is_manifest(each)]

    def _home_of(self, importer: str) -> str:
        """Files with the same manifests above them get the same answers."""
        return next((e for e in folders_above(importer) if self._manifests_in(e)), "")

    def _supply_in(self, package: str, folder: str) -> Supply:
        scope = self.scope(folder)

        def supply(kind: Literal["indirect", "unsure", "nothing", "dropped"], why: str) -> Supply:
            return Supply(kind, package, scope.manifest, why, self.is_well_known(package))

        if self._is_among(package, scope.declared) or package in self.ecosystem.ambient:
            return Supply("declared")
        if not scope.manifest or self._is_part_of_more:
            return Supply("unknown")
        if self._is_arranged(package, scope):
            return Supply("declared")
        lock, is_dropped = scope.lock, self._was_declared(package, folder)
        bringer = self._bringer_of(package, folder)
        # A lock file knows better than our table, if it records what that package needs.
        if bringer and not (lock and lock.needed and self._is_among(bringer, lock.packages)):
            return supply("indirect", f"`{bringer}` brings it")
        if lock and self._is_among(package, lock.needed if is_dropped else lock.packages):
            return supply("indirect", "only the lock file has it")
        if is_dropped:
            return supply("dropped", "it is no longer declared")
        if self._is_installed(package, scope):
            return supply("indirect", "it is installed here, and a fresh install may lack it")
        if doubt := self._doubt(package, scope) or self._common_doubt(package, scope):
            return supply("unsure", doubt)
        lacking = supply("nothing", "no file or other package supplies it")
        is_known = scope.lock is not None or not self._stranger_in(scope)
        return replace(lacking, is_proven=is_known and self._would_be_seen(package, scope))

    def is_well_known(self, module: str) -> bool:
        return self._is_among(self.package_of(module), self.ecosystem.well_known)

    def _was_declared(self, package: str, folder: str) -> bool:
        return bool(self._earlier and self._is_among(package, self._earlier.scope(folder).declared))

    def _common_doubt(self, package: str, scope: Scope) -> str:
        for name in self._every_manifest:
            if self._is_among(package, self._manifest(name).packages):
                return f"only {name} names it"
        if scope.lock is None and self._is_among(package, self.ecosystem.often_brought):
            stranger = self._stranger_in(scope)
            return f"a package such as `{stranger}` may bring it" if stranger else ""
        return ""

    def _stranger_in(self, scope: Scope) -> str | None:
        """A package that the table lacks may bring anything, until it is installed."""
        strangers = (each for each in scope.declared if not any(self._rows_for(each)))
        return next((each for each in strangers if not self._is_installed(each, scope)), None)

    def _scope_of(self, folder: str) -> Scope:
        folders = tuple(e for e in folders_above(f"{folder}/_") if not e or self._manifests_in(e))
        names = [name for each in folders for name in self._manifests_in(each)]
        nearest = next((each for each in names if self._manifest(each).is_complete), "")
        checkout = self._tree.checkout
        declared = dict.fromkeys(sorted(checkout.supplied if checkout else ()), "")
        for name in names:
            manifest = self._manifest(name)
            declared |= {e: f"{declared.get(e, '')}{v}" for e, v in manifest.packages.items()}
            included = (joined(name, "..", each) for each in manifest.includes)
            names += (each for each in dict.fromkeys(included) if each not in names)
            if not manifest.is_readable:
                self.unreadable.add(name)
                nearest = ""
        self.consulted.update(names if nearest else ())
        locks = [found for each in folders if (found := self._lock(each))]
        packages = frozenset[str]().union(*(each.packages for each in locks))
        needed = frozenset[str]().union(*(each.needed for each in locks))
        return Scope(declared, nearest, Lock(packages, needed) if packages else None, folders)

    def _bringer_of(self, package: str, folder: str) -> str | None:
        for name, bringer in self._brought(folder).items():
            is_family = name.endswith("*") and package.startswith(name[:-1])
            if is_family or self._is_among(package, (name,)):
                return bringer
        return None

    def _brought_to(self, folder: str) -> dict[str, str]:
        """Each with the declared package that brings it."""
        declared = self.scope(folder).declared
        found = {each: each for each in declared}
        pending = list(declared)
        for name in pending:
            own = self._own_packages.get(name, ())
            rows = (*self._rows_for(name), own, self._extras_in(declared.get(name, "")))
            for each in sorted({e for row in rows for e in row} - found.keys()):
                found[each] = found[name]
                pending.append(each)
        return found

    def _extras_in(self, wanted: str) -> Iterable[str]:
        return ()

    def _rows_for(self, name: str) -> Iterator[Collection[str]]:
        """Each has the package itself, so that none is empty."""
        for key, row in self.ecosystem.brings.items():
            if key == name or (key.endswith("*") and name.startswith(key[:-1])):
                yield (name, *row)

    @cached_property
    def _every_manifest(self) -> list[str]:
        return sorted(filter(self._is_manifest, self._tree.names))

    @cached_property
    def _own_packages(self) -> dict[str, Collection[str]]:
        """Those of the project, each with what it depends on."""
        return {e.name: e.packages for e in map(self._manifest, self._every_manifest) if e.name}

    @cached_property
    def _is_part_of_more(self) -> bool:
        return has_above(self._root, self.outer_manifests)
