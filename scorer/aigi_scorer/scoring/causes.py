"""One fault may show in many places. It is then listed once, and charged once.

Each place stays a `Charge` of its own, so that ignores, baselines and layers can tell them apart.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import PurePosixPath

from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.correctness.undeclared_dependency import UNDECLARED_DEPENDENCY
from aigi_analyzers.scales import OWN_ENGINES, SEVERITIES
from aigi_scorer._grouping import grouped
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program

_QUOTED = regex(r"`[^`]*`")
_NAMED = regex(r"`(?!__)[\w.]+(?:\(\))?`")
_CALLEE = regex(r"`(?:\w+\.)*(?!__)(\w+)[(`]")
_OF_SIZE = ("complexity", "coverage")
# One decision of the owner's stands behind all the places.
_HABITS = ("runs-as-root", "unpinned-action", "unpinned-image")
# One asynchronous client, or one check that is shared, mends all of a file's.
_HABITS_OF_A_FILE = ("blocking-in-async", "open-redirect", "path-traversal")
# The expression that a message may start with, as in "`title.format`: text has no `format`".
_OCCASION = regex(r"^`[^`]*`: ")
# Few enough that a stored name does not give a secret away.
_DIGITS = 4
_SHARED_STEPS = 5
_MANY_PACKAGES = 5
_OF_IMPORTS = """broken-import-cycle deleted-module missing-export undeclared-dependency
    unresolved-import""".split()


def with_causes(charges: Iterable[Charge], program: Program) -> Iterator[Charge]:
    """A cause's name is the same from layer to layer, and no other cause here has it."""
    names: dict[Hashable, str] = {}
    taken: Counter[str] = Counter()
    charges = list(charges)
    repeats = _Repeats(program, charges)
    for charge in charges:
        if (key := charge.cause or repeats.cause_of(charge) or _cause_of(charge, program)) is None:
            yield charge
            continue
        if (key := (charge.finding.rule, key)) not in names:
            digest = sha256(ascii(key).encode()).hexdigest()[:_DIGITS]
            names[key] = f"{digest}.{taken[digest]}"
            taken[digest] += 1
        debt = charge.debt and replace(charge.debt, cause=names[key])
        yield replace(charge, cause=names[key], debt=debt)


def by_cause(charges: Iterable[Charge]) -> list[list[Charge]]:
    """The places of each finding, the gravest first. What is only shown stands apart."""
    groups = grouped(charges, lambda c: (c.cause, c.debt is None) if c.cause else c)
    return [sorted(places, key=_gravity, reverse=True) for places in groups.values()]


def _gravity(charge: Charge) -> tuple[int, bool, float]:
    finding, amount = charge.finding, charge.debt.amount if charge.debt else 0
    return SEVERITIES.index(finding.severity), finding.will_fail, amount


class _Repeats:
    """Causes that spread in an application: a copied file, a function with many callers."""

    def __init__(self, program: Program, charges: Sequence[Charge]) -> None:
        self._program = program
        unexported = (each for each in charges if each.finding.rule == "missing-export")
        statements = grouped(unexported, lambda each: (each.source, each.finding.line))
        subjects = ({each.finding.subject for each in listed} for listed in statements.values())
        self._missed_together = {each for names in subjects if len(names) > 1 for each in names}
        undeclared = {
            e.finding.subject for e in charges if e.blocks and e.rule is UNDECLARED_DEPENDENCY
        }
        self._lacks = Counter(map(_manifest_in, undeclared))

    def cause_of(self, charge: Charge) -> Hashable:
        finding, entry = charge.finding, self._program.entries[charge.source]
        if not self._program.is_application or charge.rule.dimension in _OF_SIZE:
            return None
        if finding.rule in _HABITS:
            return finding.rule
        if finding.rule in _HABITS_OF_A_FILE:
            return entry.snippet.path
        if self._program.is_surveyed and (absent := self._program.absent_path(finding)):
            return absent
        if charge.rule is UNDECLARED_DEPENDENCY and self._program.is_surveyed:
            # A manifest that lacks so many is another program's, or was never filled in.
            manifest = _manifest_in(finding.subject)
            return manifest if self._lacks[manifest] >= _MANY_PACKAGES else None
        if finding.rule == "missing-export" and finding.subject in self._missed_together:
            # One import asks a module for several names that it lacks.
            return finding.subject.rpartition(" ")[0] or None
        callee = _CALLEE.match(finding.message)
        if finding.rule == "wrong-arguments" and callee and self._functions[callee[1]] == 1:
            return entry.family, finding.message
        if finding.rule == "missing-await" and callee and self._functions[callee[1]] == 1:
            return entry.family, callee[1]
        name = PurePosixPath(entry.snippet.path).name
        if self._copies[name, entry.snippet.text] > 1 and not _cause_of(charge, self._program):
            return name, finding.line, finding.message, entry.snippet.text
        return (entry.snippet.path, finding.line) if finding.rule == "stub" else None

    @cached_property
    def _functions(self) -> Counter[str]:
        return Counter(unit.name for entry in self._program.entries for unit in entry.units)

    @cached_property
    def _copies(self) -> Counter[tuple[str, str]]:
        files = (each.snippet for each in self._program.entries if not each.snippet.is_block)
        return Counter((PurePosixPath(each.path).name, each.text) for each in files)


def _manifest_in(subject: str) -> str:
    return subject.rpartition(" ")[0]


def _cause_of(charge: Charge, program: Program) -> Hashable:
    """None unless one thing is wrong, however many lines it spoils.

    Two swallowed errors or two injections read alike, and each needs a decision of its own.
    """
    finding, entry = charge.finding, program.entries[charge.source]
    file = entry.name or entry.pool or entry.snippet.path
    function = entry.units[finding.unit].qualified_name if entry.units else ""
    match finding.rule:
        case "hardcoded-secret":
            return tuple(each.value for each in finding.secrets) or None
        case _ if len(way := finding.trace) > _SHARED_STEPS and way[0].source != way[-1].source:
            # One value that has come a long way is checked, or misread, in one place.
            return tuple(step.text for step in way[:_SHARED_STEPS])
        case "syntax-error" if entry.is_companion and entry.name:
            # Copies of one file of data, as for each version or each translation.
            return PurePosixPath(entry.name).name, finding.line, finding.message
        case "undefined-name" if finding.subject:
            return entry.family, finding.subject
        case rule if rule in _OF_IMPORTS:
            return finding.subject or finding.message
        case "unknown-attribute":
            what = _OCCASION.sub("", finding.message)
            # A type checker's `Self`, or a class of the file's own, is another type elsewhere.
            is_local = finding.engine not in OWN_ENGINES and not finding.subject
            return file if is_local else entry.family, what
        # A message that names only `__init__` does not say whose.
        case "wrong-arguments" | "missing-return" if _NAMED.search(finding.message):
            return file, finding.message
        case "unbound-name" | "uninitialised-read" | "null-dereference":
            return file, function, _namesake(charge, program), finding.subject or finding.message
        case "misused-construct" if finding.subject:
            # One field that is out of order puts the rest of its class in the wrong.
            return file, finding.subject, _QUOTED.sub("", finding.message)
    return None


def _namesake(charge: Charge, program: Program) -> int:
    """Which of the callbacks it is in, since they all have one name."""
    units, number = program.entries[charge.source].units, charge.finding.unit
    return number if number and units[number].name.startswith("<") else 0
