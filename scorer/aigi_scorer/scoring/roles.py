"""What a finding costs, by the kind of code that it is in: a test, a tool, an application."""

import posixpath
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from aigi_analyzers.knowledge.layouts import (
    DEPLOYING,
    ENVIRONMENT_FILE,
    PIPELINE,
    is_loaded_by_runner,
)
from aigi_analyzers.knowledge.loaders import DOCUMENTATION, READ_BY_A_TOOL
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.correctness.deleted_module import DELETED_MODULE
from aigi_analyzers.rules.correctness.failing_test import FAILING_TEST
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.rules.correctness.weakened_test import WEAKENED_TEST
from aigi_analyzers.scales import GRAVE, TYPESCRIPT
from aigi_analyzers.semantic.made_up_values import is_made_up
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.users import Users

# These matter where strangers can reach the program, which is not on a developer's machine.
_OF_DEPLOYMENT = frozenset(
    """runs-as-root unpinned-image privileged-container debug-mode permissive-cors csrf-disabled
    insecure-cookie weak-cryptography guessable-token timing-unsafe-comparison risky-call
    world-writable""".split()
)
# A saved page holds another site's keys, and a test of masking needs keys to mask.
_HOLDS_SPECIMENS = regex(r"(?i)(?:\.html?|\.har|(?:redact|scrub|mask|saniti[sz])[^/]*)$")
_NEVER_SPARED = (DELETED_MODULE, FAILING_TEST, WEAKENED_TEST)
_OF_SERVICE = ("performance", "coverage")


def by_role(charges: Iterable[Charge], program: Program) -> Iterator[Charge]:
    """Each charge as it stands, or shown at no cost, or left out."""
    # Tests are exempt so that deleting one never pays. With nothing else there, they are the code.
    spares_tests = any(u.work for _, u in program.production(program.measuring("correctness")))
    users = Users(program)
    for charge in charges:
        index, finding = charge.source, charge.finding
        is_test = (index, finding.unit) in program.roles.test_units
        is_test = is_test and spares_tests and bool(program.members[index].facts.checks)
        if charge.blocks and charge.rule is SYNTAX_ERROR and _is_unread_data(index, program, users):
            yield charge.lowered("medium").only_shown()
        elif _counts_anywhere(charge, program) or _stops_tests_loading(charge, program):
            yield charge
        elif is_test or program.role_of(index) == "test support":
            # A type error in a test still fails the project's build.
            if finding.severity in GRAVE or finding.engine == TYPESCRIPT:
                yield replace(charge, debt=None)
        else:
            is_free = (program.is_application and is_presumed(charge)) or _is_excused(
                charge, program
            )
            yield replace(charge, debt=None) if is_free else charge


def is_presumed(charge: Charge) -> bool:
    """It is a fault if a list is long, a value is a stranger's or a function is meant to work.

    In a small program that is the point of the code. In an application it is seldom so.
    """
    return charge.finding.confidence != "high" and not charge.finding.will_fail


def _is_unread_data(index: int, program: Program, users: Users) -> bool:
    entry, path = program.entries[index], program.path_of(index)
    if entry.snippet.language not in ("json", "yaml") or entry.snippet.is_in_answer:
        return False
    if path.endswith((".html", ".htm")):
        # No browser reads YAML, so it is the page's example.
        return entry.snippet.language == "yaml"
    if entry.is_recipe or READ_BY_A_TOOL.search(path) or not program.is_application:
        return False
    # Code that loads a whole folder names the folder.
    folder, name = posixpath.split(path)
    names = [name, *[f"{posixpath.basename(folder)}/"] * bool(folder)]
    is_named = any(users.is_named(each, {index}) for each in names)
    return bool(DOCUMENTATION.search(path)) or not is_named


def _counts_anywhere(charge: Charge, program: Program) -> bool:
    """A test makes its passwords up, but a vendor's token opens the same doors from any file."""
    finding, name = charge.finding, program.entries[charge.source].name or ""
    is_doubted = program.is_application and is_presumed(charge)
    if finding.severity == "critical":
        return not (is_doubted and finding.is_from_within)
    tokens = (each.value for each in finding.secrets if each.kind == "vendor token")
    if all(map(is_made_up, tokens)):
        return charge.rule in _NEVER_SPARED
    # One that has long stood in an application's tests or samples is as a rule a specimen.
    is_old = program.is_surveyed and not ENVIRONMENT_FILE.search(name)
    return not (is_doubted or is_old or _HOLDS_SPECIMENS.search(name))


def _stops_tests_loading(charge: Charge, program: Program) -> bool:
    """None of the file's tests can run then."""
    finding, name = charge.finding, program.entries[charge.source].name or ""
    is_at_import = (finding.will_fail or finding.is_new_to_tests) and not finding.unit
    return is_at_import and is_loaded_by_runner(program.from_root(name))


def _is_throwaway(charge: Charge, program: Program) -> bool:
    """A tool or a pipeline sets it for what it starts itself, and it opens no other host."""
    path = program.path_of(charge.source)
    is_unshipped = program.role_of(charge.source) == "tooling" or PIPELINE.search(path)
    is_live = charge.finding.is_evident or DEPLOYING.search(path) or ENVIRONMENT_FILE.search(path)
    return bool(is_unshipped) and not is_live


def _is_excused(charge: Charge, program: Program) -> bool:
    finding, rule = charge.finding, charge.rule
    if any(each.kind == "private key" for each in finding.secrets):
        # Tests of TLS and of signatures need a key, which is made for them.
        return program.file_roles[charge.source] == "test support"
    if finding.secrets and program.is_application and _is_throwaway(charge, program):
        return True
    if program.is_surveyed and charge.blocks and finding.is_from_within and not finding.is_evident:
        # In code that has long run, a function with no caller in view is one whose callers we lost.
        return True
    match program.role_of(charge.source):
        case "example":
            # People copy an example, so it must at least run.
            return not finding.will_fail
        case "tooling":
            is_guessable = bool(finding.secrets) and finding.severity not in GRAVE
            is_slight = is_guessable or finding.is_from_within or finding.severity == "low"
            return is_slight or rule.name in _OF_DEPLOYMENT or rule.dimension in _OF_SERVICE
        case "scaffold":
            return finding.severity == "low" or rule.dimension == "coverage"
    return False
