"""Link the files of languages in which a package, and not each name, is imported.

An edge stands for one name: its dependency's `module` is what stands before the last dot, and its
one member the rest. So a file depends only on the files of a package that it really uses.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from aigi_analyzers.contracts.summary import Linkage
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member, naming_of
from aigi_analyzers.linking.packages.layout import Home, Layout
from aigi_analyzers.linking.packages.layouts import LAYOUTS
from aigi_analyzers.results import Dependency

_ENTRY_POINT = "main"
_MOST_DEFINERS = 32
# Or a folder of thousands of solutions to one problem would take quadratic time.
_MOST_NAMESAKES = 256
_Edge = tuple[Dependency, int]
_Offers = dict[str, list[int]]
"""The names of one home, each with the sources that define it."""


def package_edges(members: Sequence[Member]) -> Iterator[tuple[int, list[_Edge]]]:
    families: dict[str, dict[int, Member]] = defaultdict(dict)
    # In the order of their names, so that the order of the input changes nothing.
    for index, each in sorted(enumerate(members), key=lambda e: _identity(e[1])):
        if each.is_packaged:
            families[FAMILIES[each.source.language]][index] = each
    for family, own in families.items():
        naming = naming_of(family)
        linker = _Linker(LAYOUTS[naming.linking](own, naming))
        yield from ((index, [*linker.files(index), *linker.names(index)]) for index in own)


class _Linker:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._members = layout, layout.members
        self._linkage = {index: _linkage(each) for index, each in self._members.items()}
        self._testers = {
            index
            for index, each in self._members.items()
            if any(u.is_test for u in each.facts.units)
        }
        self._types = lru_cache(maxsize=1)(self._types_in_view)
        self._at_home: dict[Home, _Offers] = defaultdict(dict)
        self._anywhere: dict[str, list[int]] = defaultdict(list)
        for index, linkage in self._linkage.items():
            offers = self._at_home[layout.home(index)]
            for name in linkage.offers:
                for definers in (offers.setdefault(name, []), self._anywhere[name]):
                    definers += [index] if len(definers) < _MOST_NAMESAKES else []

    def files(self, source: int) -> Iterator[_Edge]:
        """Only where loading a file runs it can a circle of imports do harm."""
        is_declared = self._layout.naming.types_are_declared
        for each in self._members[source].facts.dependencies:
            named = Dependency(each.module, (), each.line, each.deferred or is_declared)
            yield from ((named, e) for e in self._layout.files(source, each) if e != source)

    def names(self, source: int) -> Iterator[_Edge]:
        linkage = self._linkage[source]
        near = [self._at_home.get(home, {}) for home in dict.fromkeys(self._layout.near(source))]
        for dotted in sorted(linkage.uses | linkage.types):
            qualifier, _, name = dotted.rpartition(".")
            if name not in self._anywhere:
                found = self._unread(source, dotted)
            elif dotted in linkage.types:
                found = self._parts(source, name, near)
            else:
                found = self._definers(source, qualifier, name, near)
            edge = Dependency(qualifier, (name,), 1, deferred=True)
            yield from ((edge, each) for each in found[:_MOST_DEFINERS])

    def _unread(self, source: int, name: str) -> list[int]:
        """A file that was deleted, or left out as generated, holds the class of its name."""
        layout = self._layout
        named = layout.with_stem(name) if layout.naming.linking == "namespaces" else []
        beside = [each for each in named if layout.folder(each) == layout.folder(source)]
        return [each for each in beside if not self._members[each].source.text]

    def _parts(self, source: int, name: str, near: list[_Offers]) -> list[int]:
        """The other files that give methods to one of the source's own types."""
        kept = self._without_rivals(source, self._namesakes(source, name, near))
        return [e for e in kept if source in self._testers or e not in self._testers]

    def _namesakes(self, source: int, name: str, near: list[_Offers]) -> list[int]:
        linking = self._layout.naming.linking
        if linking == "paths":
            # To add methods to a type, a file must first import it.
            is_imported = self._imports(source, name)
            return [e for e in self._anywhere[name] if is_imported or self._imports(e, name)]
        if linking == "namespaces":
            # Outside any package, namesakes are separate programs.
            near = near[:1] if self._members[source].facts.namespace else []
        return _offering(name, near)

    def _imports(self, source: int, name: str) -> bool:
        dependencies = self._members[source].facts.dependencies
        return any(name in each.members or name == each.module for each in dependencies)

    def _definers(self, source: int, qualifier: str, name: str, near: list[_Offers]) -> list[int]:
        seen = self._in_view(source, qualifier, name, near)
        found = self._without_rivals(source, seen) or self._far(source, qualifier, name)
        # What only a test file has is for the tests alone.
        shared = [each for each in found if each not in self._testers]
        return found if source in self._testers else shared or found

    def _in_view(self, source: int, qualifier: str, name: str, near: list[_Offers]) -> list[int]:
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


def _linkage(member: Member) -> Linkage:
    units = member.facts.units
    return (units[0].contract.linkage if units else None) or Linkage()


def _identity(member: Member) -> tuple[str, str]:
    return member.source.name or "", member.source.text
