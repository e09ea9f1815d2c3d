"""Which of an application's files are in use: shipped, loaded, or read by some tool."""

import posixpath
from functools import cached_property

from aigi_analyzers.knowledge import layouts, loaders
from aigi_analyzers.knowledge.loaders import LOADED_BY_NAME, OFTEN_LOADED_BY_PLACE
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.rules.correctness.undeclared_dependency import UNDECLARED_DEPENDENCY
from aigi_scorer._grouping import grouped
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.survey.archives import Archives
from aigi_scorer.scoring.users import Users

# No framework loads these by their place.
_COMPONENT = regex(r"(?:^|/)components/.*\.[jt]sx$")
_BARREL = regex(r"((?:[^/]+/){2,}(?<!src/))index\.[jt]sx?")
# A few helpers may stand beside a page or a handler that a router finds.
_MANY = 4
_LOADED_ON_DEMAND = ("python", "javascript")


class Usage:
    def __init__(self, program: Program) -> None:
        self.program, self._users = program, Users(program)
        self._archives = Archives(program, self._users)

    def is_set_aside(self, charge: Charge) -> bool:
        """It is in code that nobody here maintains, or in a test's sample of bad input."""
        program, index, finding = self.program, charge.source, charge.finding
        if finding.secrets:
            return finding.secrets[0].kind == "private key" and self._is_spare_key(index)
        if finding.severity == "critical" and charge.rule.dimension == "security":
            return False
        if program.entries[index].snippet.is_third_party:
            return True
        path = self._users.paths[index]
        is_sample = program.file_roles[index] == "test support" and charge.rule is SYNTAX_ERROR
        if is_sample and layouts.may_be_broken_on_purpose(path) and index not in program.imported:
            return True
        return self._archives.hold(index)

    def _is_spare_key(self, index: int) -> bool:
        """It is a sample's, or in a file that no shipped code or setting names."""
        path, program = self._users.paths[index], self.program
        if program.file_roles[index] == "example" or layouts.TRIAL.search(path):
            return True
        entry = program.entries[index]
        if entry.has_front_end:
            users = set(self._users.with_importers(index)) - {index}
            return bool(users) and users <= program.roles.test_sources
        if layouts.DEPLOYED_SETTINGS.search(path) or path.endswith(".json"):
            return False
        name, roles = posixpath.basename(path), program.file_roles
        if layouts.FOR_THIS_MACHINE.search(name) or layouts.STAND_IN.search(path):
            return True
        texts = (e.snippet.text for n, e in enumerate(program.entries) if roles[n] == "source")
        lines = (line for text in texts if name in text for line in text.split("\n"))
        return all(line.lstrip().startswith(("#", "//")) for line in lines if name in line)

    def is_shipped(self, index: int) -> bool:
        """It is part of the product, and no tool, example or script for one job."""
        return self.program.role_of(index) == "source" and not self._is_for_one_job(index)

    def is_parsed(self, index: int) -> bool:
        """Templates, data and static scripts are often kept with nothing that parses them."""
        program, path = self.program, self._users.paths[index]
        entry, name = program.entries[index], posixpath.basename(path)
        if index in program.imported or loaders.TEMPLATES.search(path):
            return index in program.imported
        if entry.snippet.language in ("json", "yaml"):
            imports = (e.module for member in program.members for e in member.facts.dependencies)
            is_read = entry.is_recipe or loaders.READ_BY_A_TOOL.search(path)
            is_sample = program.file_roles[index] == "test support"
            return not is_sample and bool(is_read or name in map(posixpath.basename, imports))
        kinds = (loaders.PAGES, loaders.MAY_NAME_OUTPUT)
        users = (each for kind in kinds for each in program.tree.texts(kind))
        return not loaders.STATIC_SCRIPTS.search(path) or any(name in each for each in users)

    def is_dormant(self, charge: Charge) -> bool:
        """Nothing is seen to load its file."""
        index = charge.source
        entry = self.program.entries[index]
        if entry.family not in _LOADED_ON_DEMAND or entry.snippet.is_block:
            return False
        if charge.rule is UNDECLARED_DEPENDENCY and charge.finding.unit:
            # An import in a function is how a package is kept to the one command that needs it.
            return entry.family == "python"
        return not any(
            self._may_be_started(each, charge) for each in self._users.with_importers(index)
        )

    def _may_be_started(self, index: int, charge: Charge) -> bool:
        """Other than by an import that we follow."""
        program, path = self.program, self._users.paths[index]
        units = program.entries[index].units
        if index in program.roles.test_sources:
            return True
        if program.file_roles[index] == "scaffold":
            return False
        is_barrel = self._is_barrel(index)
        if (LOADED_BY_NAME.search(path) and not is_barrel) or self._users.is_named_as_module(index):
            return True
        if is_barrel or index in program.imported:
            return any("__name__" in top.mentions for top in units[:1])
        if units and units[0].work and self._is_script(index):
            # Somebody runs a script by hand, and may have installed what it needs.
            return not (charge.rule is UNDECLARED_DEPENDENCY and self._is_for_one_job(index))
        return not (_COMPONENT.search(path) or self._has_imported_neighbours(index))

    def _is_for_one_job(self, index: int) -> bool:
        is_so_named = layouts.MAINTENANCE.search(self._users.paths[index])
        return bool(is_so_named) and index not in self.program.imported

    def _is_barrel(self, index: int) -> bool:
        """It only gathers the exports of a folder deep in its package, so no tool starts at it."""
        units, folder = (
            self.program.entries[index].units,
            _BARREL.fullmatch(self._users.paths[index]),
        )
        is_own = folder and f"{folder[1]}package.json" not in self.program.tree.names
        return bool(is_own) and len(units) == 1 and not units[0].mentions

    def _is_script(self, index: int) -> bool:
        """It runs what it defines, and offers nothing to others."""
        entry, facts = self.program.entries[index], self.program.members[index].facts
        if entry.family == "javascript" and facts.symbols.exports:
            return False
        top, *rest = entry.units
        return not rest or any((each.owner or each.name) in top.mentions for each in rest)

    def _has_imported_neighbours(self, index: int) -> bool:
        """Where most files are not imported, the folder is one of plug-ins, pages or scripts."""
        others = [
            n for n in self._folders[posixpath.dirname(self._users.paths[index])] if n != index
        ]
        imported = sum(each in self.program.imported for each in others)
        least = _MANY if OFTEN_LOADED_BY_PLACE.search(self._users.paths[index]) else 0
        return imported > max(least, len(others) / 2)

    @cached_property
    def _folders(self) -> dict[str, list[int]]:
        modules = (n for n, each in enumerate(self.program.entries) if not each.is_companion)
        plain = (n for n in modules if not LOADED_BY_NAME.search(self._users.paths[n]))
        return grouped(plain, lambda n: posixpath.dirname(self._users.paths[n]))
