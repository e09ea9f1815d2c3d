"""Which distribution supplies a Python module. Their names differ, so some of this is a guess."""

import posixpath
import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

from aigi_analyzers.environments import site_packages
from aigi_analyzers.knowledge.python.packages import ECOSYSTEM
from aigi_analyzers.linking.file_tree import FileTree, joined
from aigi_analyzers.linking.supplies import Scope, Supplies, Supply
from aigi_analyzers.manifests import Lock, Manifest, installed, python
from aigi_analyzers.regexes import regex

_PREFIX = regex(r"(?:python3?|py|django|dj|flask|pytest|drf|sphinx|apache|types)-|py")
_SUFFIX = regex(
    r"(?:-(?:python3?|py|binary|bin|sdk|client|api|lib|core|cpu|gpu|headless|ng|ce|stubs|nightly)"
    r"|-?\d+|py)$"
)
# Many distributions share each of these, and the next name tells them apart.
_NAMESPACES = ("google", "azure", "zope", "jaraco", "backports", "sphinxcontrib", "ruamel")
_COMMON_WORDS = frozenset("python utils tools core client helpers extras types".split())
_SHORTEST_PART = 4
_ALIKE = 0.75
_KNOWN = ECOSYSTEM.well_known


class PythonSupplies(Supplies):
    ecosystem = ECOSYSTEM
    outer_manifests = installed.OUTER_PYTHON

    def __init__(self, tree: FileTree, root: Path, earlier: Supplies | None) -> None:
        super().__init__(tree, root, earlier)
        self._site = cache(lambda folder: site_packages(root / folder))
        self._recorded = cache(self._recorded_for)

    def of(self, module: str, importer: str, text: str) -> Supply:
        found = super().of(module, importer, text)
        if found.kind == "declared" or not (own := python.script_metadata(text)):
            return found
        package = self.package_of(module)
        if self._is_among(package, own.packages) or not own.is_readable:
            return Supply("declared")
        rows = (e for name in own.packages for row in self._rows_for(name) for e in row)
        if self._is_among(package, {*rows, *ECOSYSTEM.often_brought}) or any(
            _resembles(package, each) for each in own.packages
        ):
            return Supply("indirect", package, importer, "one of its dependencies may bring it")
        is_alone = found.kind == "unknown"
        return (
            Supply("nothing", package, importer, "its own list of dependencies lacks it")
            if is_alone
            else found
        )

    def package_of(self, module: str) -> str:
        return "google.colab" if module.startswith("google.colab") else module.partition(".")[0]

    def _is_manifest(self, name: str) -> bool:
        return python.describes_project(name, self._tree.text)

    def _find_manifests(self, folder: str) -> list[str]:
        inner = joined(folder, "requirements")
        return super()._find_manifests(folder) + super()._find_manifests(inner)

    def _read_manifest(self, name: str) -> Manifest:
        text = self._tree.text(name)
        return Manifest(is_readable=False) if text is None else python.manifest_in(text, name)

    def _read_lock(self, folder: str) -> Lock | None:
        for name in (joined(folder, each) for each in self._tree.children(folder)):
            if python.is_lock(name) and (lock := python.lock_in(self._tree.text(name) or "", name)):
                self.consulted.add(name)
                return lock
        return None

    def _is_among(self, package: str, names: Collection[str]) -> bool:
        providers, wanted = ECOSYSTEM.providers.get(package, ()), _squashed(package)
        is_shared = package in _NAMESPACES
        return any(
            each in providers
            or wanted in _spellings(each)
            or (is_shared and each.startswith(f"{package}-"))
            for each in names
        )

    def _extras_in(self, wanted: str) -> Iterable[str]:
        """An extra is often called after the package that it adds."""
        lists = re.findall(r"\[([^\]]*)\]", wanted)
        return [python.canonical(each.strip()) for names in lists for each in names.split(",")]

    def _is_installed(self, package: str, scope: Scope) -> bool:
        entries = (each for folder in scope.folders for each in self._site(folder))
        return any(each.name.partition(".")[0] == package for each in entries)

    def _would_be_seen(self, package: str, scope: Scope) -> bool:
        return self.is_well_known(package) or any(map(self._site, scope.folders))

    def _is_arranged(self, package: str, scope: Scope) -> bool:
        is_recorded = package in self._recorded(scope.folders[0])
        # `bw-file-resubmit` holds `file_resubmit`.
        wanted = f"-{python.canonical(package)}-"
        is_in_name = any(wanted in f"-{each}-" for each in scope.declared.keys() - _KNOWN)
        is_held = is_recorded or (is_in_name and not self.is_well_known(package))
        return is_held or self._is_among(package, {*self._commanded, *self._own_packages})

    def _recorded_for(self, folder: str) -> set[str]:
        scope = self.scope(folder)
        entries = [each for above in scope.folders for each in self._site(above)]
        return installed.modules_of(scope.declared.keys() - _KNOWN, entries)

    def _doubt(self, package: str, scope: Scope) -> str:
        if self._is_among(package, self._advised):
            return "only a README names it"
        names = [*scope.declared, *sorted(scope.lock.packages if scope.lock else ())]
        # A package that we know has a name of its own, which is not among these.
        is_known = self.is_well_known(package)
        alike = (each for each in names if not is_known and _resembles(package, each))
        # An adapter is called after what it adapts, and mostly brings that.
        word = f"-{python.canonical(package)}-"
        adapters = (each for each in scope.declared if not scope.lock and word in f"-{each}-")
        return next((f"`{each}` may supply it" for each in chain(alike, adapters)), "")

    @cached_property
    def _commanded(self) -> set[str]:
        """What a Dockerfile, a script, a pipeline or a notebook installs."""
        names = (e for e in self._tree.names if python.has_commands(e) and not _is_readme(e))
        return self._installed_by(names)

    @cached_property
    def _advised(self) -> set[str]:
        return self._installed_by(filter(_is_readme, self._tree.names))

    def _installed_by(self, names: Iterable[str]) -> set[str]:
        found = (python.installed_by(self._tree.text(each) or "") for each in names)
        return {package for each in found for package in each.packages}


def _is_readme(name: str) -> bool:
    return posixpath.basename(name).lower().startswith("readme")


def _squashed(name: str) -> str:
    return re.sub(r"[-_.]", "", name).lower()


@cache
def _spellings(distribution: str) -> frozenset[str]:
    """The modules that it is likely to hold, squashed: `python-dateutil` holds `dateutil`."""
    start = found.end() if (found := _PREFIX.match(distribution)) else 0
    forms = {distribution, distribution[start:]}
    for _ in range(2):
        forms |= {_SUFFIX.sub("", each) for each in forms}
    if distribution not in _KNOWN and not start:
        # One of a family fills the family's package: `llama-index-core`, `opentelemetry-sdk`.
        steps = distribution.split("-")
        forms |= {"-".join(steps[:count]) for count in range(1, len(steps))} - _KNOWN
    return frozenset(map(_squashed, forms))


def _is_respelt(name: str, other: str) -> bool:
    """Its halves swapped, as `passlib` for `libpass`, or its words cut short, as `actstream`."""
    letters = iter(other)
    is_shortened = name[:2] == other[:2] and all(each in letters for each in name)
    return is_shortened or (len(name) == len(other) and name in other * 2)


def _resembles(package: str, distribution: str) -> bool:
    """We know what a well-known distribution holds, so a name that is like it is not its own."""
    if distribution in _KNOWN:
        return False
    wanted, whole = _squashed(package), _squashed(distribution)
    core = min(_spellings(distribution), key=lambda each: (len(each), each))
    if wanted in whole or (len(core) >= _SHORTEST_PART and core in wanted):
        return True
    if len(wanted) > _SHORTEST_PART and _is_respelt(wanted, core):
        return True
    parts = {each for each in package.lower().split("_") if len(each) >= _SHORTEST_PART}
    if (parts - _KNOWN - _COMMON_WORDS).intersection(distribution.split("-")):
        return True
    return SequenceMatcher(None, wanted, whole).ratio() >= _ALIKE
