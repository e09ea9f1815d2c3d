"""Where each import leads: to a source of the project, to a library, or nowhere."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.knowledge.python.packages import ECOSYSTEM
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Edges, Member, Surroundings, naming_of
from aigi_analyzers.linking.file_tree import UNKNOWN, Target, folders_above, joined
from aigi_analyzers.linking.layouts import LAYOUTS, Layout
from aigi_analyzers.linking.packages import Packages
from aigi_analyzers.linking.python_modules import PythonModules
from aigi_analyzers.linking.resolver import resolver_of
from aigi_analyzers.linking.script_modules import SCRIPT_SUFFIXES
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.results import Dependency, FileFacts
from aigi_analyzers.source import Source

_NO_SURROUNDINGS = Surroundings()


class Resolution(NamedTuple):
    kind: Literal["project", "package", "standard library", "nothing", "unknown"]
    """A `package` is one that a manifest declares. `nothing` is for an import that can only mean
    the project's own code, and finds none: a fault only if the project was given whole."""
    sources: tuple[int, ...] = ()
    """For `project`: the file, or the files of the package."""
    is_certain: bool = True
    """Otherwise it takes a search path that we cannot see."""


class ImportList(Struct, frozen=True, array_like=True):
    """All that must be known of a file to tell what it imports."""

    language: str
    dependencies: tuple[Dependency, ...] = ()
    namespace: str = ""


def visibility(
    names: Collection[str], files: Mapping[str, Sequence[ImportList]], checkout: Checkout | None
) -> dict[str, list[str]]:
    """For some of the `files`, those that each imports or shares a package with, by their paths."""
    members = [
        Member(
            Source("", each.language, name),
            FileFacts(dependencies=each.dependencies, namespace=each.namespace),
        )
        for name, lists in (files.items() if names else ())
        for each in lists
        if each.language in FAMILIES
    ]
    imports = Imports(members, Surroundings(checkout=checkout and replace(checkout, name_of=str)))
    seen: dict[str, set[str]] = {name: set() for name in names}
    for index, path in enumerate(imports.paths):
        if path in seen:
            seen[path].update(imports.paths[each] for each in imports.seen_by(index))
            seen[path].update(imports.loaded_with(index))
    return {name: sorted(found - {name}) for name, found in seen.items()}


class Imports:
    def __init__(
        self, members: Sequence[Member], surroundings: Surroundings = _NO_SURROUNDINGS
    ) -> None:
        self._members, self._surroundings = members, surroundings
        self._families = [FAMILIES[each.source.language] for each in members]
        checkout = surroundings.checkout
        self.paths = [_path_of(each, checkout) for each in members]
        """From the project's root, where that is known."""
        added = frozenset(filter(None, self.paths)).difference(checkout.names if checkout else ())
        self._resolver = resolver_of(checkout, added)
        self.tree = self._resolver.tree
        self._at = {path: index for index, path in reversed(list(enumerate(self.paths))) if path}
        self._declared = {(family, _plain(name)) for family, name in surroundings.declared}
        self._resolved, self._libraries = Memoised(self._resolve), Memoised(self._library_in)
        self._layout, self._packages = Memoised(self._layout_of), Memoised(self._packages_of)
        self._is_whole = Memoised(lambda index: members[index].is_whole)
        self._versions: dict[str, list[int]] = defaultdict(list)
        for index, path in enumerate(self.paths):
            self._versions[path].append(index)

    def resolve(self, source: int, module: str) -> Resolution:
        """What a module or package is, as a source spells it in an import."""
        return self._resolved(source, module)

    def target(self, source: int, module: str) -> Target:
        """Where an import leads among all the project's files, if each file is a module."""
        member = self._members[source]
        if member.is_packaged:
            return UNKNOWN
        if member.placement and not self.paths[source] and module.startswith("."):
            return UNKNOWN
        modules = self._resolver.scripts if member.naming.imports_are_paths else self.python
        return modules.find(module, self.paths[source])

    def lacks_module(self, package: int, name: str) -> bool:
        """Whether a package's folder is known to have no module of some name."""
        is_file = self._members[package].is_file
        return is_file and self.target(package, f".{name}").kind in ("absent", "miscased")

    @property
    def python(self) -> PythonModules:
        return self._resolver.python

    @cached_property
    def edges(self) -> Edges:
        return [self.edges_of(index) for index in range(len(self._members))]

    def files(self, source: int, dependency: Dependency) -> list[int]:
        """`from package import name` may name a module, or something in the package's own file."""
        member, module = self._members[source], dependency.module
        whole = self.resolve(source, module).sources
        if member.naming.imports_are_paths or member.is_packaged:
            return list(whole)
        prefix = module + ("" if module.endswith(".") else ".")
        inner = [
            self.resolve(source, prefix + name).sources if self.has_module_named(name) else ()
            for name in dependency.members
        ]
        found = {target for each in inner or [whole] for target in each or whole}
        return sorted(found, key=lambda each: self._members[each].source.name or "")

    def has_module_named(self, last_name: str) -> bool:
        """A quick test, which most names fail."""
        return last_name in self.python.homes

    def seen_by(self, source: int) -> Iterator[int]:
        """The files that a source imports or shares a package with, whichever names it uses."""
        if self._members[source].is_packaged:
            return self._layout(self._families[source]).seen_by(source)
        imports = self._members[source].facts.dependencies
        return (target for each in imports for target in self.files(source, each))

    def loaded_with(self, source: int) -> Iterator[str]:
        """The paths of what it imports, linked or not, and of the packages that it is in."""
        member = self._members[source]
        targets = (self.target(source, each.module) for each in member.facts.dependencies)
        yield from (each.path for each in targets if each.kind == "file")
        if member.naming.exports_every_name:
            packages = (joined(each, "__init__.py") for each in folders_above(self.paths[source]))
            yield from (each for each in packages if each in self._at)

    def is_package(self, source: int) -> bool:
        """Whether the modules of its folder count among its names."""
        member = self._members[source]
        if member.naming.imports_are_paths:
            return False
        file = (member.source.name or "").rpartition("/")[2]
        return posixpath.splitext(file)[0] == member.naming.index_file

    def definers(self, source: int, qualifier: str, name: str) -> list[int]:
        """Where packages are imported whole: the other files that a name may be from."""
        is_path = qualifier and self._members[source].naming.linking == "folders"
        if is_path and self.resolve(source, qualifier).kind in ("package", "standard library"):
            return []
        return self._packages(self._families[source]).definers(source, qualifier, name)

    def parts(self, source: int, name: str) -> list[int]:
        """The other files that give members to one of a source's classes."""
        is_packaged = self._members[source].is_packaged
        parts = self._packages(self._families[source]).parts(source, name) if is_packaged else []
        return parts + self.peers(source)

    def peers(self, source: int) -> list[int]:
        """The other parts of its file, while the ledger holds that in several."""
        name = self.paths[source]
        return [each for each in self._versions[name] if each != source] if name else []

    def is_complete(self, source: int) -> bool:
        """Whether a source that does not spell a name out can be said to lack it."""
        is_stub = self.paths[source].endswith(".pyi")
        return self._is_whole(source) and not (is_stub or self.peers(source))

    def is_exact(self, source: int, qualifier: str, home: int, name: str = "") -> bool:
        """Whether the package that a name was taken from can be no library's that is like it."""
        member = self._members[source]
        if name and member.naming.linking == "namespaces" and not qualifier:
            space, opened = self._members[home].facts.namespace, member.facts.symbols.passes_on
            is_named = any(each.module == f"{space}.{name}" for each in member.facts.dependencies)
            return is_named or space == member.facts.namespace or space in opened
        if member.naming.linking != "folders" or not qualifier:
            return True
        return self._surroundings.whole_packages.get(self._folder(home)) == qualifier

    def has_whole_package(self, source: int) -> bool:
        """Whether every file that could add to a source's definitions was given, and was read."""
        if self._members[source].naming.linking != "folders":
            return True
        return self._folder(source) in self._whole_folders

    def package_without(self, source: int, qualifier: str, name: str) -> int | None:
        """A file of the package that a name must be in, if no file of that package has it."""
        member, family = self._members[source], self._families[source]
        if member.naming.linking != "folders" or name in member.naming.predeclared:
            return None
        homes = self.resolve(source, qualifier).sources if qualifier else (source,)
        # A dot import brings in names that we may not see.
        if not homes or not (qualifier or not member.facts.symbols.passes_on):
            return None
        packages, layout = self._packages(family), self._layout(family)
        is_known = self.has_whole_package(homes[0]) and self.is_exact(source, qualifier, homes[0])
        has_it = any(packages.offers(layout.home(each), name) for each in homes)
        return homes[0] if is_known and not has_it else None

    def dangling(self) -> Iterator[tuple[int, Dependency, str]]:
        """The imports that only a deleted file answered, each with its source and that file."""
        if not (deleted := self._surroundings.deleted):
            return
        count = len(self._members)
        gone = [Member(each, FileFacts()) for each in deleted]
        before = Imports([*self._members, *gone], self._surroundings)
        for index in range(count):
            seen: set[int] = set()
            for dependency, target in before._needs(index):
                name = deleted[target - count].name or "" if target >= count else ""
                if name and target not in seen and not self._is_met(index, dependency, name):
                    seen.add(target)
                    yield index, dependency, name

    def _needs(self, source: int) -> Iterator[tuple[Dependency, int]]:
        """The imports that a source cannot do without, with the files that surely answer them."""
        member = self._members[source]
        if member.naming.linking == "folders":
            for each in member.facts.dependencies:
                homes = self.resolve(source, each.module).sources
                yield from ((each, e) for e in homes[:1] if self.is_exact(source, each.module, e))
            return
        for dependency, target in self.edges_of(source):
            names = (dependency.module, *(f"{dependency.module}.{e}" for e in dependency.members))
            answers = [self.resolve(source, each) for each in names if not member.is_packaged]
            is_doubted = any(target in each.sources and not each.is_certain for each in answers)
            if not (dependency.is_optional or is_doubted):
                yield dependency, target

    def _is_met(self, source: int, wanted: Dependency, gone: str) -> bool:
        """It may lead to where the file has moved, to a name in its package, or to a library."""
        member, stem = self._members[source], _stem_of(gone)
        now = self.resolve(source, wanted.module)
        target = self.target(source, wanted.module)
        is_unscored = target.kind == "file" and target.path not in self._at
        if is_unscored or now.kind in ("package", "standard library"):
            return True
        found = self.files(source, wanted)
        if member.naming.linking == "folders":
            return bool(found) and now.is_certain
        if member.naming.linking == "namespaces":
            found += self.definers(source, "", stem)
        facts = ((self._members[e].source.name or "", self._members[e].facts) for e in found)
        return any(stem in (_stem_of(name), *each.defines) for name, each in facts)

    def edges_of(self, source: int) -> list[tuple[Dependency, int]]:
        member = self._members[source]
        if member.is_packaged:
            return self._packages(self._families[source]).edges(source)
        return [
            (dependency, target)
            for dependency in member.facts.dependencies
            for target in self.files(source, dependency)
            if self.paths[target] != self.paths[source]
        ]

    def _resolve(self, source: int, module: str) -> Resolution:
        member = self._members[source]
        if member.is_packaged:
            files = self._layout(self._families[source]).package(source, module)
            is_exact = bool(files) and self.is_exact(source, module, files[0])
            library = self._library(source, module)
            is_own = is_exact or (files and library.kind == "unknown")
            return Resolution("project", tuple(files), is_exact) if is_own else library
        found = self.target(source, module)
        target = self._version_for(member, found.path) if found.kind == "file" else None
        is_script = not member.naming.imports_are_paths or found.path.endswith(SCRIPT_SUFFIXES)
        if target is None or not is_script:
            is_file = member.source.name and not member.is_block
            is_lost = is_file and found.kind != "file" and self._is_own(source, module)
            return Resolution("nothing") if is_lost else self._library(source, module)
        # A file that imports its own name wraps the library of that name.
        may_wrap = "/" not in module and not self.is_package(target)
        imports = self._members[target].facts.dependencies if may_wrap else ()
        is_wrapper = not module.startswith(".") and any(each.module == module for each in imports)
        # A cell or an unnamed block has no folder to tell one namesake from another by.
        is_placed = member.source.name or self._members[target].is_block
        is_only = is_placed or len(self.python.homes.get(module.partition(".")[0], ())) < 2
        # A file that a script writes is for the tree that the script leaves.
        is_astray = self._is_unplaced(member) and not self._members[target].is_block
        is_astray = is_astray and self.tree.text(found.path) is not None
        is_certain = found.is_certain and bool(is_only) and not (is_wrapper or is_astray)
        if is_certain or (library := self._library(source, module)).kind == "unknown":
            return Resolution("project", (target,), is_certain)
        return library

    def _version_for(self, importer: Member, path: str) -> int | None:
        """A script's own version of a file is for its other here-documents alone."""
        versions = self._versions.get(path, ()) if path else ()
        if len(versions) == 1:
            return versions[0]
        for index in versions:
            version = self._members[index]
            if self._is_unplaced(version) and version.source.context == importer.source.context:
                return index
        return min(versions, key=lambda e: self._is_unplaced(self._members[e]), default=None)

    def _is_unplaced(self, member: Member) -> bool:
        """It names a file, and is not laid over the project as that."""
        is_named = member.is_block and bool(member.source.name)
        return is_named and self._surroundings.checkout is not None and not member.placement

    def _is_own(self, source: int, module: str) -> bool:
        """Whether an import can only mean code of the project."""
        member = self._members[source]
        if member.naming.imports_are_paths:
            return module[:1] == "." and posixpath.splitext(module)[1] in ("", *SCRIPT_SUFFIXES)
        root, dot, _ = module.partition(".")
        return bool(dot) and (not root or self.resolve(source, root)[::2] == ("project", True))

    def _library(self, source: int, module: str) -> Resolution:
        family, own = self._families[source], self._members[source].facts.namespace
        found = self._libraries(family, module)
        # A build file names its own group as it does those of its libraries.
        is_own_group = module.partition(".")[0] == own.partition(".")[0]
        if is_own_group and found.kind == self._libraries(family, own).kind == "package":
            return Resolution("unknown")
        return found

    def _library_in(self, family: str, module: str) -> Resolution:
        naming = naming_of(family)
        joint = "/" if naming.imports_are_paths or naming.linking == "folders" else "."
        steps = module.removeprefix("node:").split(joint)
        starts = (_plain(joint.join(steps[:count])) for count in range(1, len(steps) + 1))
        if any((family, each) in self._declared for each in starts):
            return Resolution("package")
        roots = ECOSYSTEM.standard if naming.exports_every_name else naming.library_roots
        is_standard = steps[0] in roots or (naming.linking == "folders" and len(steps) == 1)
        return Resolution("standard library" if is_standard else "unknown")

    def _layout_of(self, family: str) -> Layout:
        own = [index for index, each in enumerate(self._families) if each == family]
        # In the order of their names, so that the order of the input changes nothing.
        own.sort(key=lambda e: (self._members[e].source.name or "", self._members[e].source.text))
        naming = naming_of(family)
        return LAYOUTS[naming.linking]({index: self._members[index] for index in own}, naming)

    def _packages_of(self, family: str) -> Packages:
        return Packages(self._layout(family))

    @cached_property
    def _whole_folders(self) -> set[str]:
        broken = (index for index, each in enumerate(self._members) if not each.is_whole)
        packaged = (each for each in broken if self._members[each].naming.linking == "folders")
        return self._surroundings.whole_packages.keys() - map(self._folder, packaged)

    def _folder(self, source: int) -> str:
        return posixpath.dirname(self._members[source].source.name or "")


def _path_of(member: Member, checkout: Checkout | None) -> str:
    if member.placement:
        return member.placement.path
    name = member.source.name or ""
    return checkout.name_of(name) if name and checkout and not member.is_block else name


def _plain(package: str) -> str:
    """A distribution is mostly named after its module: `PyYAML`, `python-dateutil`."""
    name = package.lower().replace("-", "_").removeprefix("python_")
    return name.removeprefix("py") or name


def _stem_of(name: str) -> str:
    folder, file = posixpath.split(posixpath.splitext(name)[0])
    return posixpath.basename(folder) if file in ("__init__", "index", "mod") else file
