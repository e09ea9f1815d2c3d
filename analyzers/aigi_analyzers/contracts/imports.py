"""Imports that lead nowhere: to a file that is absent, or to a package that nothing supplies."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout, Evidence
from aigi_analyzers.contracts.summary import Load
from aigi_analyzers.knowledge.layouts import is_loaded_by_runner, role_by_path
from aigi_analyzers.knowledge.loaders import ENTRY_POINTS
from aigi_analyzers.knowledge.python.packages import ECOSYSTEM
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member
from aigi_analyzers.linking.compiled_modules import CompiledModules
from aigi_analyzers.linking.file_tree import FileTree, Target, folders_above
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.linking.python_modules import is_invented
from aigi_analyzers.linking.python_supplies import PythonSupplies
from aigi_analyzers.linking.script_modules import SCRIPT_SUFFIXES
from aigi_analyzers.linking.script_supplies import ScriptSupplies
from aigi_analyzers.linking.search_path import DroppedPrefixes
from aigi_analyzers.linking.supplies import Supplies, Supply
from aigi_analyzers.manifests import is_project_file
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.deleted_module import DELETED_MODULE
from aigi_analyzers.rules.correctness.undeclared_dependency import UNDECLARED_DEPENDENCY
from aigi_analyzers.rules.correctness.unresolved_import import UNRESOLVED_IMPORT
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.semantic.cycles import reachable
from aigi_analyzers.semantic.workload import CHORE_PATH

_SUPPLIES: dict[str, type[Supplies]] = {"python": PythonSupplies, "javascript": ScriptSupplies}
_COMPONENTS = (".vue", ".svelte", ".astro")
# Code that is copied elsewhere before it runs, or that never does.
_PATTERNS = regex(r"(?i)(?:^|/)_*(?:fixtures?|templates?|snippets|stubs|test_?data)_*/|\{\{")
# Whoever runs these installs what they need by hand.
_ON_THE_SIDE = regex(
    r"(?i)(?:^|/)(?:\.\w+|scripts?|tools?|extras?|contrib|docs?\w*|examples?|samples?|demos?"
    r"|bench\w*|notebooks?|misc|hack|dev)/|(?:^|/)(?:setup|fabfile|noxfile|tasks|locustfile)\.py$"
)
_AT_LOAD = ("hoisted", "in turn")
_MOST_NAMED = 4
_LEAST_PROGRAM = 8


def has_markup(member: Member) -> bool:
    """A component's markup reads names that its script does not."""
    return (member.source.name or "").endswith(_COMPONENTS)


def is_never_used(name: str, member: Member) -> bool:
    """It stands in its import alone, so TypeScript drops it. The tree holds no types to tell by."""
    mentions = re.findall(rf"(?<![\w$]){re.escape(name)}(?![\w$])( as\b)?", member.source.text)
    return mentions == [""] and name not in ("default", "*") and not has_markup(member)


class ImportChecks:
    def __init__(self, members: Sequence[Member], imports: Imports, scored: int) -> None:
        """The members after the first `scored` are context."""
        self._scored = scored
        self._members, self._imports, self._tree = members, imports, imports.tree
        self._compiled = CompiledModules(members, imports.tree)
        self._prefixes = DroppedPrefixes(members, imports)
        self._supplies: dict[str, Supplies] = {}
        self._unknown = False

    @cached_property
    def dangling(self) -> list[tuple[int, Finding]]:
        """The imports that only a deleted file answered."""
        found = []
        for index, dependency, name in self._imports.dangling():
            if index >= self._scored:
                break
            loads = (each for _, each in self._loads(index) if each.site.line == dependency.line)
            fails = all(self._is_run(index, each) for each in loads)
            message = f"`{name}` is imported, and was deleted"
            finding = Finding(
                DELETED_MODULE.name, dependency.line, message, "high", will_fail=fails
            )
            found.append((index, finding))
        return found

    @cached_property
    def findings(self) -> list[tuple[int, Finding]]:
        explained = {(index, each.line) for index, each in self.dangling}
        return [
            (index, replace(finding, unit=unit))
            for index in range(self._scored)
            for unit, load in self._loads(index)
            if (index, load.site.line) not in explained and (finding := self._of(index, load))
        ]

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        """Nothing, where no package is imported."""
        _ = self.findings
        read = sorted(name for each in self._supplies.values() for name in each.consulted)
        broken = sorted(name for each in self._supplies.values() for name in each.unreadable)
        rows = [Evidence("Dependencies", True, _some_of(read))] if read else []
        if self._unknown:
            why = f"cannot read {_some_of(broken)}" if broken else "no manifest lists them"
            rows.append(Evidence("Some dependencies" if read else "Dependencies", False, why))
        return tuple(rows)

    def _loads(self, index: int) -> Iterator[tuple[int, Load]]:
        for number, unit in enumerate(self._members[index].facts.units):
            yield from ((number, load) for load in unit.contract.loads)

    def _of(self, index: int, load: Load) -> Finding | None:
        member, path = self._members[index], self._imports.paths[index]
        if member.naming.exports_every_name and is_invented(load.module):
            return self._of_standard(index, load)
        is_page = member.naming.imports_are_paths and not path.endswith(
            (*SCRIPT_SUFFIXES, *_COMPONENTS)
        )
        # A page's imports are URLs, which a server may map to any file.
        place = member.placement
        is_checked = bool(place and place.is_checked) if member.is_block else bool(path)
        if self._tree.checkout is None or not is_checked or (is_page and path):
            return None
        if place and not place.is_located and load.module.startswith("."):
            return None
        if member.is_packaged:
            finding = self._of_compiled(index, load)
        elif FAMILIES[member.source.language] in _SUPPLIES:
            finding = self._of_module(index, load, self._tree.checkout)
        else:
            return None
        if finding and _PATTERNS.search(path) and index not in self._used:
            return replace(finding, severity="low", confidence="low", will_fail=False)
        return finding

    def _of_standard(self, index: int, load: Load) -> Finding | None:
        """The project may have a package of its own that hides the standard one."""
        top = load.module.partition(".")[0]
        is_seen = self._tree.checkout is not None and self._is_in_project(index)
        is_own = self._imports.has_module_named(top) or not (is_seen or top in ECOSYSTEM.submodules)
        if is_own or load.when == "perhaps":
            return None
        message = f"the standard library has no module `{load.module}`"
        return _finding(UNRESOLVED_IMPORT, load, message, load.module, fails=load.use != "type")

    def _of_compiled(self, index: int, load: Load) -> Finding | None:
        member, path = self._members[index], self._imports.paths[index]
        target = self._compiled.find(member, load.module, path, is_file=load.is_file)
        if target.kind == "library":
            message = f"`{load.module}` is imported, and {target.path} does not require it"
            return _finding(UNDECLARED_DEPENDENCY, load, message, f"{target.path} {load.module}")
        return self._absent(index, load, target) if target.kind == "absent" else None

    def _of_module(self, index: int, load: Load, checkout: Checkout) -> Finding | None:
        member, path = self._members[index], self._imports.paths[index]
        load, target = self._target_of(index, load)
        if target.kind not in ("absent", "miscased", "library"):
            is_sure = target.kind != "unknown" and target.is_certain
            return None if is_sure else self._without_prefix(index, load, checkout)
        is_relative = load.module.startswith(".")
        if is_relative or (member.naming.imports_are_paths and target.path and target.is_certain):
            return self._absent(index, load, target)
        if self._is_standard(index, load):
            return None
        supplies = self._supplies_of(FAMILIES[member.source.language], checkout)
        supply = supplies.of(load.module, path, member.source.text)
        if target.path and member.naming.exports_every_name and self._is_namesake(load, target):
            return None
        if target.path:
            # A library may share its name with a folder of the project's.
            is_own = (
                supply.kind in ("nothing", "unknown")
                if target.is_certain
                else supply.kind == "nothing"
            )
            # The importer's own package is the one that was loaded under that name.
            is_inside = f"/{load.module.partition('.')[0]}/" in f"/{path}"
            is_inside &= supply.kind != "declared"
            is_own |= target.is_certain and (is_inside or supplies.is_own(load.module))
            return self._absent(index, load, replace(target, is_certain=True)) if is_own else None
        if supply.kind == "declared" or self._may_be_hidden(index, load):
            return None
        if "sys.path" in member.source.text and self._imports.has_module_named(load.module):
            return None
        self._unknown |= supply.kind == "unknown"
        is_typed = isinstance(supplies, ScriptSupplies) and supplies.has_types(supply.package, path)
        if supply.kind == "unknown" or (is_typed and not self._is_run(index, load)):
            return None
        is_standing = checkout.earlier is None and member.source.context is None
        is_open = is_standing and supply.kind == "nothing"
        if (
            is_open
            and isinstance(supplies, ScriptSupplies)
            and supplies.may_be_hoisted(supply.package, path)
        ):
            supply = replace(supply, kind="unsure", reason="another package may bring it")
        return self._undeclared(index, load, supply)

    def _is_namesake(self, load: Load, target: Target) -> bool:
        """An inner folder is called after a library, and no import shows it on the search path."""
        home = target.path.removesuffix(load.module.replace(".", "/"))
        above = (each for each in folders_above(f"{home}_") if each and home != target.path)
        is_inner = any(f"{each}/__init__.py" in self._tree.names for each in above)
        is_inner |= not target.is_certain and home != target.path and home.count("/") > 1
        start = load.module.partition(".")[0] + "."
        followed = (wanted.module for edges in self._imports.edges for wanted, _ in edges)
        return is_inner and not any(each.startswith(start) for each in followed)

    def _without_prefix(self, index: int, load: Load, checkout: Checkout) -> Finding | None:
        member, path = self._members[index], self._imports.paths[index]
        if not member.naming.exports_every_name or self._is_standard(index, load):
            return None
        meant = self._prefixes.in_full(index, load.module)
        if not meant or load.when == "perhaps" or self._may_be_hidden(index, load):
            return None
        supplies = self._supplies_of("python", checkout)
        supply = supplies.of(load.module, path, member.source.text)
        # A module is often called after the library that it wraps.
        is_library = supplies.is_well_known(load.module) or (
            supply.kind == "unknown" and bool(supplies.unreadable)
        )
        if is_library or supply.kind not in ("nothing", "unknown"):
            return None
        message = f"`{load.module}` is imported, and only `{meant}` can be found"
        fails = supply.kind == "nothing" and self._is_run(index, load)
        return _finding(UNRESOLVED_IMPORT, load, message, meant, fails=fails)

    def _target_of(self, index: int, load: Load) -> tuple[Load, Target]:
        """A folder with no `__init__.py` has no names but those of its modules."""
        target = self._imports.target(index, load.module)
        prefix = load.module + "." * (not load.module.endswith("."))
        for name in (e for e in load.members if target.kind == "folder" and e[0] not in "*_"):
            inner = self._imports.target(index, prefix + name)
            if inner.kind in ("absent", "miscased"):
                return replace(load, module=prefix + name), inner
        return load, target

    def _is_standard(self, index: int, load: Load) -> bool:
        ecosystem = _SUPPLIES[FAMILIES[self._members[index].source.language]].ecosystem
        joint = "/" if self._members[index].naming.imports_are_paths else "."
        return load.module.startswith("_") or load.module.partition(joint)[0] in ecosystem.standard

    def _may_be_hidden(self, index: int, load: Load) -> bool:
        if self._members[index].naming.imports_are_paths:
            return False
        top = load.module.partition(".")[0]
        return self._imports.python.may_be_hidden(top, self._imports.paths[index])

    def _absent(self, index: int, load: Load, target: Target) -> Finding | None:
        if not self._is_in_project(index):
            return None
        fails = target.is_certain and self._is_run(index, load)
        message = f"`{load.module}` is imported, and the project has no `{target.path}`"
        if target.kind == "miscased":
            message = f"`{load.module}` differs from `{target.path}` in case, which fails on Linux"
            # Python checks the case on every system.
            fails &= not self._members[index].naming.imports_are_paths
        finding = _finding(UNRESOLVED_IMPORT, load, message, target.path, fails=fails)
        member = self._members[index]
        if (
            load.use == "unread"
            and load.members
            and all(is_never_used(e, member) for e in load.members)
        ):
            return replace(finding, severity="medium", confidence="medium", is_evident=False)
        may_be_made = target.kind == "absent" and self._tree.is_named_by_settings(target.path)
        return replace(finding, is_evident=self._is_run(index, load) and not may_be_made)

    def _undeclared(self, index: int, load: Load, supply: Supply) -> Finding:
        message = f"`{supply.package}` is not in {supply.manifest}: {supply.reason}"
        subject = f"{supply.manifest} {supply.package}"
        finding = replace(_finding(UNDECLARED_DEPENDENCY, load, message, subject), is_evident=False)
        if supply.kind == "dropped":
            return finding
        # An import inside a function is how a real package is made optional.
        is_optional = load.when == "perhaps" or (load.when == "later" and supply.is_well_known)
        is_aside = self._is_aside(index, supply.manifest)
        doubts = [supply.kind == "unsure", load.use == "type", is_optional, is_aside]
        if supply.kind == "indirect" or sum(doubts) > 1:
            return replace(finding, severity="low", confidence="low")
        if any(doubts):
            return replace(finding, severity="medium", confidence="medium")
        is_fresh = not supply.is_well_known and self._is_new_to_tests(index, supply.package)
        stops_start = supply.is_proven and load.when in _AT_LOAD and index in self._started
        return replace(finding, is_evident=stops_start, is_new_to_tests=is_fresh)

    def _is_new_to_tests(self, index: int, package: str) -> bool:
        """Whoever ran the tests before the change may have installed what they imported then."""
        earlier = self._tree.checkout and self._tree.checkout.earlier
        if not (earlier and is_loaded_by_runner(self._imports.paths[index])):
            return False
        texts = (earlier.text(each) or "" for each in earlier.names if is_loaded_by_runner(each))
        return not any(package in each for each in texts)

    def _is_aside(self, index: int, manifest: str) -> bool:
        """A chore or an example, or a script that has nothing to do with the program beside it."""
        path, member = self._imports.paths[index], self._members[index]
        # `apps/docs` with a manifest of its own is a program, and no chore of the root's.
        if _ON_THE_SIDE.search(path.removeprefix(posixpath.dirname(manifest))):
            return index not in self._used
        folder = posixpath.dirname(path)
        is_placed = folder == posixpath.dirname(manifest) or (
            f"{folder}/__init__.py" in self._tree.names
        )
        # A migration or a management command is the program's, though only a tool loads it.
        is_placed |= bool(CHORE_PATH.search(path))
        is_alone = index not in self._connected and len(self._connected) >= _LEAST_PROGRAM
        return member.naming.exports_every_name and is_alone and not (is_placed or member.is_block)

    def _is_run(self, index: int, load: Load) -> bool:
        if self._members[index].only_declares:
            return False
        return load.use == "value" or (load.use == "unread" and has_markup(self._members[index]))

    def _is_in_project(self, index: int) -> bool:
        """A file that was copied out on its own lacks its neighbours, and is not at fault."""
        folders = folders_above(self._imports.paths[index])
        marks = (name for each in folders for name in self._tree.children(each))
        is_placed = self._members[index].placement is not None
        return is_placed or bool(self._connected) or any(map(is_project_file, marks))

    @cached_property
    def _connected(self) -> set[int]:
        edges = enumerate(self._imports.edges)
        return {each for source, found in edges for _, target in found for each in (source, target)}

    @cached_property
    def _used(self) -> set[int]:
        """The program itself, and all that it imports, whatever their folders are called."""
        paths = self._imports.paths
        own = (n for n, e in enumerate(paths) if not _is_on_the_side(e))
        return set(reachable(own, lambda index: (to for _, to in self._imports.edges[index])))

    @cached_property
    def _started(self) -> set[int]:
        """The program's entry points, and what they load before anything else can happen."""

        def loaded_by(index: int) -> Iterator[int]:
            lines = {each.site.line for _, each in self._loads(index) if each.when in _AT_LOAD}
            return (to for wanted, to in self._imports.edges[index] if wanted.line in lines)

        imported = {to for edges in self._imports.edges for _, to in edges}
        starts = (
            index
            for index, path in enumerate(self._imports.paths)
            if ENTRY_POINTS.search(path) and not _is_on_the_side(path)
            # An `index` that is imported only gathers its folder's exports.
            if role_by_path(path) != "test support"
            and not (index in imported and "/index." in path)
        )
        return set(reachable(starts, loaded_by))

    def _supplies_of(self, family: str, checkout: Checkout) -> Supplies:
        if family not in self._supplies:
            kind, then = _SUPPLIES[family], checkout.earlier
            earlier = kind(FileTree((), then), then.root, None) if then else None
            self._supplies[family] = kind(self._tree, checkout.root, earlier)
        return self._supplies[family]


def _is_on_the_side(path: str) -> bool:
    return bool(_ON_THE_SIDE.search(path) or _PATTERNS.search(path))


def _finding(rule: Rule, load: Load, message: str, subject: str, *, fails: bool = False) -> Finding:
    line, order, shape = load.site
    found = Finding(rule.name, line, message, "high", will_fail=fails, site=order, shape=shape)
    return replace(found, subject=subject, is_evident=load.use == "value")


def _some_of(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
