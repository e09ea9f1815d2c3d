"""Link the files of languages in which a package, and not each name, is imported.

An edge stands for one name: its dependency's `module` is what stands before the last dot, and its
one member the rest. So a file depends only on the files of a package that it really uses.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from aigi_analyzers.linking.layouts import Home, Layout
from aigi_analyzers.results import Dependency

_ENTRY_POINT = "main"
_MOST_DEFINERS = 32
# Or a folder of thousands of solutions to one problem would take quadratic time.
_MOST_NAMESAKES = 256
_Edge = tuple[Dependency, int]
_Offers = dict[str, list[int]]
"""The names of one home, each with the sources that define it."""


class Packages:
    """The files of one family of languages."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._members = layout, layout.members
        self._linkage = {index: each.facts.symbols.linkage for index, each in self._members.items()}
        self._testers = {
            index
            for index, each in self._members.items()
            if any(u.is_test for u in each.facts.units)
        }
        self._types, self._near = cache(self._types_in_view), cache(self._offers_near)
        self.definers, self.parts = cache(self._definers), cache(self._parts)
        self._at_home: dict[Home, _Offers] = defaultdict(dict)
        self._anywhere: dict[str, list[int]] = defaultdict(list)
        for index, linkage in self._linkage.items():
            offers = self._at_home[layout.home(index)]
            for name in linkage.offers:
                for definers in (offers.setdefault(name, []), self._anywhere[name]):
                    if len(definers) < _MOST_NAMESAKES:
                        definers.append(index)
        unread = (index for index, each in self._members.items() if not each.source.text)
        self._known = {*self._anywhere, *(layout.module(e).rpartition("/")[2] for e in unread)}

    def edges(self, source: int) -> list[_Edge]:
        return [*self._files(source), *self._names(source)]

    def _files(self, source: int) -> Iterator[_Edge]:
        """Only where loading a file runs it can a circle of imports do harm."""
        is_declared = self._layout.naming.types_are_declared
        for each in self._members[source].facts.dependencies:
            named = Dependency(each.module, (), each.line, each.deferred or is_declared)
            yield from ((named, e) for e in self._layout.files(source, each) if e != source)

    def _names(self, source: int) -> Iterator[_Edge]:
        linkage, known = self._linkage[source], self._known
        wanted = (each for each in linkage.uses | linkage.types if each.rpartition(".")[2] in known)
        for dotted in sorted(wanted):
            qualifier, _, name = dotted.rpartition(".")
            if name not in self._anywhere:
                found = self._unread(source, dotted)
            elif dotted in linkage.types:
                found = self.parts(source, name)
            else:
                found = self.definers(source, qualifier, name)
            if found:
                edge = Dependency(qualifier, (name,), 1, deferred=True)
                yield from ((edge, each) for each in found[:_MOST_DEFINERS])

    def offers(self, home: Home, name: str) -> bool:
        return name in self._at_home.get(home, ())

    def _offers_near(self, source: int) -> list[_Offers]:
        return [self._at_home.get(home, {}) for home in dict.fromkeys(self._layout.near(source))]

    def _unread(self, source: int, name: str) -> list[int]:
        """A file that was deleted, or left out as generated, holds the class of its name."""
        layout = self._layout
        named = layout.with_stem(name) if layout.naming.linking == "namespaces" else []
        unread = [each for each in named if not self._members[each].source.text]
        imports = self._members[source].facts.dependencies if unread else ()
        opened = tuple(f"/{each.module.replace('.', '/')}" for each in imports if each.members)
        is_named = any(each.module.endswith(f".{name}") for each in imports)
        return [
            each
            for each in ([] if is_named else unread)
            if (folder := layout.folder(each)) == layout.folder(source)
            or f"/{folder}".endswith(opened)
        ]

    def _parts(self, source: int, name: str) -> list[int]:
        """The other files that give methods to one of the source's own types."""
        kept = self._without_rivals(source, self._namesakes(source, name))
        return [e for e in kept if source in self._testers or e not in self._testers]

    def _namesakes(self, source: int, name: str) -> list[int]:
        linking, near = self._layout.naming.linking, self._near(source)
        if linking == "paths":
            # To add methods to a type, a file must first import it.
            is_imported = self._imports(source, name)
            return [
                e for e in self._anywhere.get(name, ()) if is_imported or self._imports(e, name)
            ]
        if linking == "namespaces":
            # Outside any package, namesakes are separate programs.
            near = near[:1] if self._members[source].facts.namespace else []
        return _offering(name, near)

    def _imports(self, source: int, name: str) -> bool:
        dependencies = self._members[source].facts.dependencies
        return any(name in each.members or name == each.module for each in dependencies)

    def _definers(self, source: int, qualifier: str, name: str) -> list[int]:
        """The other files that a name may be from."""
        if name not in self._anywhere:
            return []
        seen = self._in_view(source, qualifier, name)
        found = self._without_rivals(source, seen) or self._far(source, qualifier, name)
        # What only a test file has is for the tests alone.
        shared = [each for each in found if each not in self._testers]
        return found if source in self._testers else shared or found

    def _in_view(self, source: int, qualifier: str, name: str) -> list[int]:
        near = self._near(source)
        if qualifier:
            near = [self._at_home.get(e, {}) for e in self._layout.qualified(source, qualifier)]
        seen = _offering(name, near)
        if self._layout.naming.linking == "namespaces":
            seen = self._of_one_namespace(source, name, seen)
        return seen if seen or qualifier else self._types(source).get(name, [])

    def _types_in_view(self, source: int) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for home in self._layout.typed(source):
            for name, definers in self._at_home.get(home, {}).items():
                if name in self._linkage[source].uses:
                    found[name] = [each for each in definers if name in self._linkage[each].types]
        return found

    def _of_one_namespace(self, source: int, name: str, seen: list[int]) -> list[int]:
        """An import of the very name decides, and else the nearest package."""
        imports = [each.module for each in self._members[source].facts.dependencies]
        named = [each.rpartition(".")[0] for each in imports if each.endswith(f".{name}")]
        spaces = [self._members[each].facts.namespace for each in seen]
        wanted = (named or spaces)[:1]
        found = [each for each, space in zip(seen, spaces, strict=True) if space in wanted]
        return self._layout.nearest(source, found)

    def _far(self, source: int, qualifier: str, name: str) -> list[int]:
        """By the linker, or from the other blocks of an answer, which seldom say where they go."""
        others = self._without_rivals(source, self._anywhere[name])
        if self._members[source].source.context is not None and (
            blocks := [each for each in others if self._members[each].source.context is not None]
        ):
            is_library = (
                qualifier.replace("/", ".").partition(".")[0] in self._layout.naming.library_roots
            )
            return [] if is_library else blocks
        if not self._layout.may_link(source, qualifier):
            return []
        linkable = [each for each in others if name not in self._linkage[each].keeps]
        return self._layout.nearest(source, linkable)

    def _without_rivals(self, source: int, found: Iterable[int]) -> list[int]:
        """Two files that each have an entry point are two programs, unless one tests the other."""
        has_entry = _ENTRY_POINT in self._linkage[source].offers and source not in self._testers
        is_file = self._members[source].source.context is None
        return [
            each
            for each in dict.fromkeys(found)
            if each != source
            and not (has_entry and is_file and _ENTRY_POINT in self._linkage[each].offers)
        ]


def _offering(name: str, homes: list[_Offers]) -> list[int]:
    return [each for offers in homes for each in offers.get(name, ())]
