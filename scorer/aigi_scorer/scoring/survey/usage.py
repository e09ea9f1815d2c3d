"""Which of an application's files are in use: shipped, loaded, or read by some tool."""

import posixpath

from aigi_analyzers.knowledge import layouts, loaders
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.rules.correctness.undeclared_dependency import UNDECLARED_DEPENDENCY
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.survey.archives import Archives
from aigi_scorer.scoring.survey.liveness import Liveness
from aigi_scorer.scoring.users import Users


class Usage:
    def __init__(self, program: Program) -> None:
        self.program, self._users = program, Users(program)
        self._archives = Archives(program, self._users)
        self._liveness = Liveness(program, self._users)

    def is_set_aside(self, charge: Charge) -> bool:
        """It is in code that nobody here maintains, or in a test's sample of bad input."""
        program, index, finding = self.program, charge.source, charge.finding
        is_critical = finding.severity == "critical" and charge.rule.dimension == "security"
        if finding.secrets or is_critical:
            return False
        if program.entries[index].snippet.is_third_party:
            return True
        path = self._users.paths[index]
        is_sample = program.file_roles[index] == "test support" and charge.rule is SYNTAX_ERROR
        if is_sample and layouts.may_be_broken_on_purpose(path) and index not in program.imported:
            return True
        return self._archives.hold(index)

    def is_key_in_use(self, index: int) -> bool:
        """Shipped code holds the private key in this source, or names its file."""
        entries, path = self.program.entries, self._users.paths[index]
        name = posixpath.basename(path)
        if entries[index].has_front_end:
            users = set(self._users.with_importers(index)) - {index}
            return self.is_shipped(index) and not (users and users <= self.program.roles.testers)
        if layouts.FOR_THIS_MACHINE.search(name) or layouts.STAND_IN.search(path):
            return False
        code = (e for n, e in enumerate(entries) if e.has_front_end and self.is_shipped(n))
        lines = (
            line for e in code if name in e.snippet.text for line in e.snippet.text.split("\n")
        )
        uses = (line for line in lines if not line.lstrip().startswith(("#", "//")))
        return self.is_shipped(index) and any(name in each for each in uses)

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

    def is_in_dead_code(self, charge: Charge) -> bool:
        index = charge.source
        if charge.rule is UNDECLARED_DEPENDENCY:
            # Whoever runs one command, or one job by hand, may have installed what it needs.
            is_deferred = charge.finding.unit and self.program.entries[index].family == "python"
            if is_deferred or self._is_for_one_job(index):
                return True
        return self._liveness.is_dead(charge)

    def _is_for_one_job(self, index: int) -> bool:
        is_so_named = layouts.MAINTENANCE.search(self._users.paths[index])
        return bool(is_so_named) and index not in self.program.imported
