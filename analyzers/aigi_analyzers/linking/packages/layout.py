"""What a linker asks of the way in which a language lays its files out."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from aigi_analyzers.knowledge.tables.naming import Naming
from aigi_analyzers.linking import Member
from aigi_analyzers.results import Dependency

Home = tuple[str, str]
"""A package, by its folder and its name. Either may be empty."""


class Layout:
    """By default a file is a package of its own, and sees nothing unasked."""

    def __init__(self, members: Mapping[int, Member], naming: Naming) -> None:
        self.members, self.naming = members, naming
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

    def path(self, source: int) -> str:
        return self.members[source].source.name or ""

    def folder(self, source: int) -> str:
        return posixpath.dirname(self.path(source))

    def module(self, source: int) -> str:
        stem = posixpath.splitext(self.path(source))[0]
        is_index = posixpath.basename(stem) == self.naming.index_file
        return posixpath.dirname(stem) if is_index else stem

    def with_stem(self, stem: str) -> list[int]:
        return self._by_stem.get(stem, []) if stem else []

    def ending_in(self, module: str, source: int) -> list[int]:
        found = self.with_stem(posixpath.basename(module))
        return self.nearest(source, [e for e in found if ends_in(self.module(e), module)])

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


def ends_in(path: str, ending: str) -> bool:
    return f"/{path}".endswith(f"/{ending}")
