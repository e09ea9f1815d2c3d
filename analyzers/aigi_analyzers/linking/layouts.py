"""Where an import leads, for each way in which a language lays its packages out."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain

from aigi_analyzers.knowledge.tables.naming import Linking, Naming
from aigi_analyzers.linking import Member
from aigi_analyzers.results import Dependency

_MOST_INCLUDED = 200
Home = tuple[str, str]
"""A package, by its folder and its name. Either may be empty."""


class Layout:
    """By default a file is a package of its own, and sees nothing unasked."""

    def __init__(self, members: Mapping[int, Member], naming: Naming) -> None:
        self.members, self.naming = members, naming
        self._folders = {index: posixpath.dirname(self.path(index)) for index in members}
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for index in members:
            self._by_stem[posixpath.basename(self.module(index))].append(index)

    def home(self, source: int) -> Home:
        return self.path(source), ""

    def near(self, source: int) -> Iterable[Home]:
        """The packages whose names a source may use bare."""
        return ()

    def qualified(self, source: int, qualifier: str) -> Iterable[Home]:
        """The packages that may stand before the dot in a name."""
        return ()

    def typed(self, source: int) -> Iterable[Home]:
        """The packages whose types a source names with a prefix that declarations drop."""
        return ()

    def files(self, source: int, dependency: Dependency) -> Sequence[int]:
        """The file that an import cannot do without."""
        return ()

    def may_link(self, source: int, qualifier: str) -> bool:
        """Whether a name that no package explains may be any file's."""
        return self.naming.links_globally

    def package(self, source: int, module: str) -> Sequence[int]:
        """The files that an import names: the one file, or else all those of a package."""
        named = self.files(source, Dependency(module, (), 1, deferred=True))
        return named or [e for home in self.qualified(source, module) for e in self._at[home]]

    @cached_property
    def _at(self) -> dict[Home, list[int]]:
        found: dict[Home, list[int]] = defaultdict(list)
        for index in self.members:
            found[self.home(index)].append(index)
        return found

    def seen_by(self, source: int) -> Iterator[int]:
        """The files whose names a source may use, by its imports and its package."""
        for dependency in self.members[source].facts.dependencies:
            yield from self.files(source, dependency)
        for home in chain(self.near(source), self.typed(source)):
            yield from self._at.get(home, ())

    def path(self, source: int) -> str:
        return self.members[source].source.name or ""

    def folder(self, source: int) -> str:
        return self._folders[source]

    def module(self, source: int) -> str:
        stem = posixpath.splitext(self.path(source))[0]
        is_index = posixpath.basename(stem) == self.naming.index_file
        return posixpath.dirname(stem) if is_index else stem

    def with_stem(self, stem: str) -> list[int]:
        return self._by_stem.get(stem, []) if stem else []

    def ending_in(self, module: str, source: int) -> list[int]:
        found = self.with_stem(posixpath.basename(module))
        return self.nearest(source, [e for e in found if _ends_in(self.module(e), module)])

    def nearest(self, source: int, found: Sequence[int]) -> list[int]:
        """Those whose folder has most in common with the source's."""
        if len(found) < 2:
            return list(found)
        own = [*self.folder(source).split("/"), ""]
        shared = [
            len(posixpath.commonprefix([own, [*self.folder(e).split("/"), ""]])) for e in found
        ]
        most = max(shared)
        return [each for each, count in zip(found, shared, strict=True) if count == most]


def _ends_in(path: str, ending: str) -> bool:
    return f"/{path}".endswith(f"/{ending}")


class _Folders(Layout):
    def __init__(self, members: Mapping[int, Member], naming: Naming) -> None:
        super().__init__(members, naming)
        self._by_name: dict[str, set[Home]] = defaultdict(set)
        self._imported = cache(self._imported_from)
        for folder, name in map(self.home, members):
            for each in (name, posixpath.basename(folder)):
                self._by_name[each].add((folder, name))

    def home(self, source: int) -> Home:
        return self.folder(source), self.members[source].facts.namespace

    def near(self, source: int) -> Iterable[Home]:
        return [self.home(source)]

    def qualified(self, source: int, qualifier: str) -> Iterable[Home]:
        return self._imported(self.home(source), qualifier, bool(self.path(source)))

    def _imported_from(self, own: Home, qualifier: str, has_path: bool) -> list[Home]:
        steps = qualifier.split("/")
        # A major version is no folder.
        steps = steps[:-1] if len(steps) > 1 and steps[-1][1:].isdecimal() else steps
        if len(steps) > 1 and steps[0] in self.naming.library_roots:
            return []
        homes = self._by_name.get(steps[-1], set()) - {own}
        fits = {
            home: fit
            for home in homes
            if (fit := _fit(own[0] if has_path else None, steps, home[0]))
        }
        best = max(fits.values(), default=0)
        return sorted(home for home, fit in fits.items() if fit == best)

    def typed(self, source: int) -> Iterable[Home]:
        imports = self.members[source].facts.dependencies
        return [home for each in imports for home in self.qualified(source, each.module)]


def _fit(importer: str | None, steps: list[str], folder: str) -> int:
    """The path starts with the program's own name, which stands for a folder above both."""
    inside = folder.split("/")
    shared = len(posixpath.commonprefix([steps[:0:-1], inside[::-1]]))
    root = "/".join(inside[: len(inside) - shared])
    is_above = not root or importer is None or f"{importer}/".startswith(f"{root}/")
    return shared + 1 if is_above else 0


class _Namespaces(Layout):
    def home(self, source: int) -> Home:
        return "", self.members[source].facts.namespace

    def near(self, source: int) -> Iterable[Home]:
        facts = self.members[source].facts
        # An import names a package, or a class in one.
        classes = [each.module.rpartition(".")[0] for each in facts.dependencies]
        opened = [each.module for each in facts.dependencies]
        own, *around = _outwards(facts.namespace)
        return [("", each) for each in (own, *opened, *filter(None, classes), *around)]

    def qualified(self, source: int, qualifier: str) -> Iterable[Home]:
        around = _outwards(self.members[source].facts.namespace)
        return [("", f"{each}.{qualifier}".lstrip(".")) for each in around]

    def files(self, source: int, dependency: Dependency) -> Sequence[int]:
        is_class = "." in dependency.module and dependency.members != ("*",)
        return self.ending_in(dependency.module.replace(".", "/"), source)[:1] if is_class else ()


class _Paths(Layout):
    def qualified(self, source: int, qualifier: str) -> Iterable[Home]:
        return map(self.home, self._walked(source, qualifier))

    def near(self, source: int) -> Iterable[Home]:
        opened = (e for e in self.members[source].facts.dependencies if "*" in e.members)
        return [home for each in opened for home in self.qualified(source, each.module)]

    def seen_by(self, source: int) -> Iterator[int]:
        yield from super().seen_by(source)
        for dependency in self.members[source].facts.dependencies:
            for name in dependency.members:
                yield from self._walked(source, f"{dependency.module}.{name}")

    def files(self, source: int, dependency: Dependency) -> Sequence[int]:
        found = self._walked(source, dependency.module)
        return found if len(found) == 1 else ()

    def may_link(self, source: int, qualifier: str) -> bool:
        """A module may hand on another's names, and tests name the whole program as a library."""
        root, steps = qualifier.partition(".")[0], self.folder(source).replace("-", "_").split("/")
        is_own = not root or root in steps or "src" not in steps or bool(self.with_stem(root))
        return is_own and root not in self.naming.library_roots

    def _walked(self, source: int, dotted: str) -> list[int]:
        root, _, rest = dotted.replace(".", "/").partition("/")
        if root in self.naming.library_roots:
            return []
        found = self.ending_in(f"{root}/{rest}".rstrip("/"), source)
        return found or (self.ending_in(rest, source) if self.may_link(source, root) else [])


class _Includes(Layout):
    def __init__(self, members: Mapping[int, Member], naming: Naming) -> None:
        super().__init__(members, naming)
        self._included, self._twins = cache(self._included_by), cache(self._twins_of)

    def near(self, source: int) -> Iterator[Home]:
        """What it includes, at any remove, and the files that implement those."""
        found, seen = [source], {source}
        for each in found:
            fresh = [target for target in self._included(each) if target not in seen]
            seen.update(fresh)
            found += fresh[: _MOST_INCLUDED - len(found)] if len(found) < _MOST_INCLUDED else ()
            yield from map(self.home, [each, *self._twins(each)])

    def files(self, source: int, dependency: Dependency) -> Sequence[int]:
        stem, suffix = posixpath.splitext(posixpath.basename(dependency.module))
        found = [e for e in self.with_stem(stem) if e != source and self.path(e).endswith(suffix)]
        return self._meant(source, dependency.module, found) if found else ()

    def _meant(self, source: int, path: str, namesakes: list[int]) -> Sequence[int]:
        written, suffix = posixpath.splitext(posixpath.normpath(path))
        beside = posixpath.normpath(posixpath.join(self.folder(source), written))
        if exact := [each for each in namesakes if self.module(each) == beside]:
            return exact[:1]
        if not suffix and "/" not in written:
            # A library's header.
            return ()
        ending = written.rpartition("../")[2].lstrip("/")
        nearest = self.nearest(source, [e for e in namesakes if _ends_in(self.module(e), ending)])
        return nearest if len(nearest) == 1 else ()

    def _included_by(self, source: int) -> list[int]:
        dependencies = self.members[source].facts.dependencies
        return [target for each in dependencies for target in self.files(source, each)]

    def _twins_of(self, source: int) -> list[int]:
        if not self.naming.links_globally:
            return []
        stem, suffix = posixpath.splitext(posixpath.basename(self.path(source)))
        others = [each for each in self.with_stem(stem) if not self.path(each).endswith(suffix)]
        return self.nearest(source, others)


LAYOUTS: dict[Linking, type[Layout]] = {
    "folders": _Folders,
    "namespaces": _Namespaces,
    "paths": _Paths,
    "includes": _Includes,
}


def _outwards(namespace: str) -> list[str]:
    """`a.b`, `a`, and the namespace with no name."""
    steps = namespace.split(".") if namespace else []
    return [".".join(steps[:count]) for count in range(len(steps), -1, -1)]
