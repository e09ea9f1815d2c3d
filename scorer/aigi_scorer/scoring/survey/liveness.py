"""Which code can be seen to run: what an entry point loads, less the functions that nothing names.

Most true faults that owners would not fix are in code that does not.
"""

import posixpath
import re
from functools import cache, cached_property

from aigi_analyzers.knowledge.loaders import (
    LOADED_BY_NAME,
    OFTEN_LOADED_BY_PLACE,
    PAGES,
)
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import UnitFacts
from aigi_analyzers.semantic.cycles import reachable
from aigi_scorer._grouping import grouped
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.users import Users

# No framework loads these by their place.
_ONLY_IMPORTED = regex(r"(?:^|/)(?:components/.*\.[jt]sx?|(?:utils|helpers)/[^/_][^/]*\.py)$")
_INDEX = regex(r"((?:[^/]+/){2,}(?<!src/))index\.[jt]sx?")
_MAIN_GUARD = regex(r"(?m)^if __name__ == ")
# A few helpers may stand beside a page or a handler that a router finds.
_MANY = 4
_A_PROGRAM, _MANY_NAMES = 12, 6
_CALL_NOTHING = frozenset({"ABC", "Generic", "object"})


class Liveness:
    def __init__(self, program: Program, users: Users) -> None:
        self._program, self._users = program, users
        self._is_entry_point = cache(self._may_be_started)

    def is_dead(self, charge: Charge) -> bool:
        index = charge.source
        entry = self._program.entries[index]
        if entry.family not in ("python", "javascript") or not entry.units:
            # A compiler reads every file.
            return False
        if self._is_fragment(index) or not (
            self._is_loaded(index) or self._has_unseen_start(index)
        ):
            return True
        return entry.family == "python" and not entry.snippet.is_block and self._is_skipped(charge)

    def _is_fragment(self, index: int) -> bool:
        """It lacks so many names that it is meant to be pasted, or run, within other code."""
        program = self._program
        is_run = _MAIN_GUARD.search(program.entries[index].snippet.text)
        if is_run or index in program.imported or index in program.roles.test_sources:
            return False
        findings = program.members[index].facts.findings
        lacks = {each.subject for each in findings if each.rule == "undefined-name"}
        is_named = LOADED_BY_NAME.search(self._users.paths[index])
        return len(lacks) >= _MANY_NAMES and not (is_named or self._users.is_named_as_module(index))

    def _is_loaded(self, index: int) -> bool:
        return any(map(self._is_entry_point, self._users.with_importers(index)))

    def _has_unseen_start(self, index: int) -> bool:
        """So much hangs on its importers alone that we have more likely missed an entry point."""
        program, edges = self._program, self._program.linked.edges
        around = reachable(self._users.with_importers(index), lambda n: (to for _, to in edges[n]))
        unloaded = [each for each in around if not self._is_loaded(each)]
        return len(unloaded) >= _A_PROGRAM or 2 * program.substance(unloaded) > program.substance()

    def _may_be_started(self, index: int) -> bool:
        """Other than by an import that we follow."""
        program, path = self._program, self._users.paths[index]
        if index in program.roles.test_sources:
            return True
        if program.file_roles[index] == "scaffold":
            return False
        if self._users.is_named_as_module(index) or self._is_script(index):
            return True
        if _ONLY_IMPORTED.search(path) or self._is_folders_index(path):
            return False
        if LOADED_BY_NAME.search(path):
            return True
        return index not in program.imported and not self._has_imported_neighbours(index)

    def _is_folders_index(self, path: str) -> bool:
        """It stands for a folder deep in its package, so no tool starts at it."""
        folder = _INDEX.fullmatch(path)
        is_own = folder and f"{folder[1]}package.json" not in self._program.tree.names
        return bool(is_own) and not OFTEN_LOADED_BY_PLACE.search(path)

    def _is_script(self, index: int) -> bool:
        """It runs what it defines. Within a package, that is a demonstration of the module."""
        program, entry = self._program, self._program.entries[index]
        if not (entry.units and entry.units[0].work):
            return False
        top, *rest = entry.units
        is_imported = index in program.imported
        if entry.family == "javascript":
            return not (is_imported or program.members[index].facts.symbols.exports)
        package = posixpath.join(posixpath.dirname(self._users.paths[index]), "__init__.py")
        if package in program.tree.names and program.file_roles[index] == "source":
            return False
        runs_own = not rest or any((each.owner or each.name) in top.mentions for each in rest)
        return "__name__" in top.mentions if is_imported else runs_own

    def _has_imported_neighbours(self, index: int) -> bool:
        """Where most files are not imported, the folder is one of plug-ins, pages or scripts."""
        path = self._users.paths[index]
        others = [each for each in self._folders[posixpath.dirname(path)] if each != index]
        imported = sum(each in self._program.imported for each in others)
        least = _MANY if OFTEN_LOADED_BY_PLACE.search(path) else 0
        return imported > max(least, len(others) / 2)

    def _is_skipped(self, charge: Charge) -> bool:
        """Its module loads, and its line is still not reached."""
        index, number = charge.source, charge.finding.unit
        entry = self._program.entries[index]
        if not number:
            guard = _MAIN_GUARD.search(entry.snippet.text)
            is_guarded = guard and guard.string.count("\n", 0, guard.start()) < charge.finding.line
            is_module = index in self._program.imported and not self._is_entry_point(index)
            return bool(is_guarded) and is_module
        around = reachable([number], lambda each: filter(None, [entry.units[each].parent]))
        return any(self._is_never_named(entry.units[each], index) for each in around)

    def _is_never_named(self, unit: UnitFacts, index: int) -> bool:
        """A public function, or a method that a library may call, can be used from outside."""
        name = unit.name
        is_plain = unit.contract.promise and name.isidentifier() and not name.endswith("__")
        is_inner = not self._extends_library(unit.owner) if unit.owner else unit.parent > 0
        if unit.is_test or not (is_plain and (is_inner or (name[0] == "_" and not unit.owner))):
            return False
        # A prefix such as "do_" is how a method is found by a name that is put together.
        prefix = re.escape(name[: name.find("_", 1) + 1] or name)
        mention = re.compile(rf"(?<!def )\b{re.escape(name)}\b|[\"']{prefix}[\"'{{%]")
        return not any(map(mention.search, self._texts))

    def _extends_library(self, name: str) -> bool:
        ancestors = reachable([name], lambda each: self._bases.get(each, ()))
        return any(each not in self._bases and each not in _CALL_NOTHING for each in ancestors)

    @cached_property
    def _bases(self) -> dict[str, list[str]]:
        """By bare names. A class that extends its namesake extends one that we cannot tell."""
        bases: dict[str, list[str]] = {}
        for member in self._program.members:
            for each in member.facts.symbols.classes:
                name = each.name.rpartition(".")[2]
                bases.setdefault(name, []).extend(e if e != name else "" for e, _ in each.bases)
        return bases

    @cached_property
    def _texts(self) -> list[str]:
        return [e.snippet.text for e in self._program.entries] + self._program.tree.texts(PAGES)

    @cached_property
    def _folders(self) -> dict[str, list[int]]:
        modules = (n for n, each in enumerate(self._program.entries) if not each.is_companion)
        plain = (n for n in modules if not LOADED_BY_NAME.search(self._users.paths[n]))
        return grouped(plain, lambda n: posixpath.dirname(self._users.paths[n]))
