"""Which source each import leads to."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Edges, Member, naming_of
from aigi_analyzers.results import Dependency
from aigi_analyzers.source import Source

_SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_ROOT_ALIASES = ("@/", "~/")


def import_edges(members: Sequence[Member]) -> Edges:
    """For each member, its imports of other members."""
    index = ModuleIndex([member.source for member in members])
    edges = [[] if each.is_packaged else _edges_of(each, members, index) for each in members]
    if len(members) > 1 and any(each.is_packaged for each in members):
        from aigi_analyzers.linking.packages import package_edges

        for source, found in package_edges(members):
            edges[source] = found
    return edges


def _edges_of(
    member: Member, members: Sequence[Member], index: "ModuleIndex"
) -> list[tuple[Dependency, int]]:
    return [
        (dependency, target)
        for dependency in member.facts.dependencies
        for target in index.resolve(dependency, member.source)
        if members[target].source.name != member.source.name
    ]


class ModuleIndex:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._exact: dict[tuple[str, str], int] = {}
        self._by_ending: dict[tuple[str, str], set[str]] = {}
        self._packages: set[str] = set()
        self._as_dotted, self._as_path = cache(self._dotted), cache(self._path)
        for position, source in enumerate(sources):
            if not source.name:
                continue
            family, module = FAMILIES[source.language], posixpath.splitext(source.name)[0]
            if posixpath.basename(module) == naming_of(source.language).index_file:
                module = posixpath.dirname(module)
                self._packages.update([module] if module else [])
            self._exact.setdefault((family, module), position)
            steps = module.split("/")
            for start in range(len(steps)):
                self._by_ending.setdefault((family, "/".join(steps[start:])), set()).add(module)

    def resolve(self, dependency: Dependency, importer: Source) -> Iterator[int]:
        family, folder = FAMILIES[importer.language], posixpath.dirname(importer.name or "")
        if naming_of(importer.language).imports_are_paths:
            found = {self._as_path(dependency.module, family, folder)}
        else:
            found = self._named_by(dependency, family, folder)
        modules = sorted(module for module in found if module is not None)
        yield from (self._exact[family, each] for each in modules if (family, each) in self._exact)

    def find(self, written: str, importer: Source) -> int | None:
        """The source that is the whole module, where the import can hardly mean another."""
        family, folder = FAMILIES[importer.language], posixpath.dirname(importer.name or "")
        if naming_of(importer.language).imports_are_paths:
            module = self._as_path(written, family, folder)
        else:
            module = self._as_dotted(written, family, folder)
            # `import redis` does not mean `adapters/redis.py` in some other folder.
            home = (module or "").removesuffix(written)
            if "." not in written and home not in ("src/", "") and f"{folder}/" != home:
                return None
        return None if module is None else self._exact.get((family, module))

    def _named_by(self, dependency: Dependency, family: str, folder: str) -> set[str | None]:
        """`from package import name` may name a module, or something in the package's own file."""
        package = self._as_dotted(dependency.module, family, folder)
        prefix = dependency.module + ("" if dependency.module.endswith(".") else ".")
        inner = (self._as_dotted(prefix + name, family, folder) for name in dependency.members)
        return {each or package for each in inner} or {package}

    def _path(self, written: str, family: str, folder: str) -> str | None:
        stem, suffix = posixpath.splitext(written)
        module = (stem if suffix in _SCRIPT_SUFFIXES else written).removesuffix("/index")
        if module.startswith(_ROOT_ALIASES):
            return _only(self._by_ending.get((family, module[2:]), set()))
        return _joined(folder, module) if module.startswith(".") else None

    def _dotted(self, written: str, family: str, folder: str) -> str | None:
        name = written.lstrip(".").replace(".", "/")
        if levels := len(written) - len(written.lstrip(".")):
            module = _joined(folder, "../" * (levels - 1) + name)
            return module if (family, module) in self._exact else None
        # An absolute import starts outside every package: `json` is not `flask/json`.
        found = {
            module
            for module in self._by_ending.get((family, name), ())
            if module.removesuffix(name).rstrip("/") not in self._packages
        }
        return (
            beside
            if len(found) > 1 and (beside := _joined(folder, name)) in found
            else _only(found)
        )


def _joined(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def _only(modules: set[str]) -> str | None:
    return next(iter(modules)) if len(modules) == 1 else None
