"""What later layers need to know of a layer's code, once that code is gone."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from zlib import crc32

from msgspec import Struct, convert, field
from msgspec.structs import astuple, replace

from aigi_analyzers.rules import RULES
from aigi_analyzers.scales import DIMENSIONS, Dimension
from aigi_scorer.scoring.basis import Basis, Rank, basis_of
from aigi_scorer.scoring.calibration import calibration
from aigi_scorer.scoring.curve import Account, Debt
from aigi_scorer.scoring.roles import is_presumed
from aigi_scorer.scoring.scorecard import Scorecard

TOP_LEVEL = "<module>"
_BETWEEN_FILES = ("duplicate-code", "import-cycle")
# The rules whose findings come and go with some evidence, besides those of the project's checks.
_RESTING_ON = {
    "Project": ("unresolved-import", "undeclared-dependency"),
    "Dependencies": ("undeclared-dependency",),
    "Test results": ("failing-test",),
}
_LISTED_IF_MISSING = ("TypeScript packages' types",)
_SHAPE_BITS = (1 << 24) - 1


class FileState(NamedTuple):
    name: str
    is_named: bool
    """False for an answer's unnamed blocks, which go by the answer's own name."""
    substance: int
    has_tests: bool
    family: str | None = None
    """This and the rest are absent from the oldest scores files."""
    rank: Rank = Rank.SUBSTANTIAL
    measured: tuple[Dimension, ...] = DIMENSIONS
    is_neighbour: bool = False
    """It is outside the scope, and is here only while the layer breaks it."""


class UnitState(NamedTuple):
    file: int
    name: str
    shape: int
    work: tuple[int, ...]
    nested_loops: int
    is_hollow: bool
    mentions: str
    """Keys of the names that it uses, split by spaces."""


class ChargeState(NamedTuple):
    rule: str
    unit: int
    shape: int
    path: str
    line: int
    message: str
    debt: Debt
    is_presumed: bool = False
    """In an application it would only be shown."""


class CheckState(NamedTuple):
    """One of the checks that need the whole project."""

    evidence: tuple[tuple[str, bool], ...] = ()
    findings: tuple[tuple[str, str], ...] = ()
    """The files and rules in which it added or withdrew a finding."""

    def had_same_evidence(self, other: "CheckState") -> bool:
        """Evidence that the code had no need of is not listed, and has neither come nor gone."""
        mine, theirs = (dict(each.evidence) for each in (self, other))
        is_missed_alike = all((name in mine) == (name in theirs) for name in _LISTED_IF_MISSING)
        return is_missed_alike and all(mine[n] == theirs[n] for n in mine.keys() & theirs.keys())


class Snapshot(Struct, frozen=True):
    substance: int
    basis: Basis
    files: tuple[FileState, ...]
    units: tuple[UnitState, ...]
    """Production code only. Each file has one top level, however many blocks it came in."""
    charges: tuple[ChargeState, ...]
    is_measured: bool
    """Its coverage came from a report, and not from the estimate."""
    unsure: frozenset[str] = frozenset()
    """Rules whose findings may have depended on files that were cut from it."""
    evidence: Mapping[str, bool] = field(default_factory=dict)
    """Whether each kind was consulted. What the code had no need of is absent."""
    checks: Mapping[str, CheckState] = field(default_factory=dict)
    is_application: bool = False

    def account(self, weights: Mapping[Dimension, float]) -> Account:
        return Account((charge.debt for charge in self.charges), self.basis, weights)

    def only(self, files: Collection[int]) -> "Snapshot":
        """As if the other files had never been there."""
        if len(files) == len(self.files):
            return self
        places = {old: new for new, old in enumerate(sorted(files))}
        kept = [number for number, unit in enumerate(self.units) if unit.file in places]
        units = {old: new for new, old in enumerate(kept)}
        drops_tests = any(f.has_tests for n, f in enumerate(self.files) if n not in places)
        held = tuple(self.files[number] for number in places)

        testable = sum(file.substance for file in held if "coverage" in file.measured)

        def substance_in(dimension: Dimension) -> int:
            total = sum(file.substance for file in held if dimension in file.measured)
            return min(total, self.basis.substance.get(dimension, 0))

        return Snapshot(
            substance_in("complexity"),
            basis_of(((file.rank, file.measured) for file in held), substance_in, testable),
            held,
            tuple(self.units[n]._replace(file=places[self.units[n].file]) for n in kept),
            tuple(c._replace(unit=units[c.unit]) for c in self.charges if c.unit in units),
            self.is_measured,
            frozenset(_BETWEEN_FILES + ("untested-code",) * drops_tests),
            self.evidence,
            self.checks,
            self.is_application,
        )

    def without(self, rules: Collection[str], places: Collection[tuple[str, str]]) -> "Snapshot":
        """Less some rules everywhere, and others in some files."""
        kept = (
            charge
            for charge in self.charges
            if charge.rule not in rules
            and (self.files[self.units[charge.unit].file].name, charge.rule) not in places
        )
        return replace(self, charges=tuple(kept))

    def to_rows(self) -> dict[str, Any]:
        return {
            "substance": self.substance,
            "basis": astuple(self.basis),
            "is_measured": self.is_measured,
            "evidence": self.evidence,
            "checks": self.checks,
            "files": self.files,
            "units": self.units,
            "charges": [[*c[:6], *_debt_row(c.debt)] for c in self.charges],
            "causes": {str(n): c.debt.cause for n, c in enumerate(self.charges) if c.debt.cause},
            "presumed": [n for n, c in enumerate(self.charges) if c.is_presumed],
        }

    @classmethod
    def from_rows(cls, rows: Mapping[str, Any]) -> "Snapshot":
        """Not strict, since a formatter may have written 3 as 3.0."""
        causes = convert(rows.get("causes", {}), dict[str, str])
        presumed = convert(rows.get("presumed", []), set[int], strict=False)
        basis = rows.get("basis") or (dict.fromkeys(DIMENSIONS, rows["substance"]), DIMENSIONS)
        return cls(
            rows["substance"],
            Basis(basis[0], tuple(basis[1]), *basis[2:]),
            convert(rows["files"], tuple[FileState, ...], strict=False),
            convert(rows["units"], tuple[UnitState, ...], strict=False),
            tuple(
                ChargeState._make(
                    [*c[:6], replace(_debt(c[6:]), cause=causes.get(str(n), "")), n in presumed]
                )
                for n, c in enumerate(rows["charges"])
                if c[0] in RULES
            ),
            rows["is_measured"],
            evidence=rows.get("evidence", {}),
            checks=convert(rows.get("checks", {}), dict[str, CheckState]),
            is_application=rows["substance"] >= calibration().application_substance,
        )


def on_shared_evidence(old: Snapshot, new: Snapshot) -> tuple[Snapshot, Snapshot]:
    """Both without the findings that may have come or gone with the evidence, and not the code."""
    if old.is_application != new.is_application:
        old, new = (
            replace(each, charges=tuple(c for c in each.charges if not c.is_presumed))
            for each in (old, new)
        )
    # An estimate of coverage and a measurement of it are not like for like.
    rules = {*old.unsure, *new.unsure, *["untested-code"] * (old.is_measured != new.is_measured)}
    for name in old.evidence.keys() & new.evidence.keys():
        if old.evidence[name] != new.evidence[name]:
            rules.update(_RESTING_ON.get(name, ()))
    places: set[tuple[str, str]] = set()
    for name in {*old.checks, *new.checks}:
        then, now = old.checks.get(name), new.checks.get(name)
        if not (then and now and then.had_same_evidence(now)):
            places.update(place for each in (then, now) if each for place in each.findings)
    # A file may have another name on the other side, as blocks with none of their own always do.
    unshared = {file.name for file in old.files} ^ {file.name for file in new.files}
    unnamed = {file.name for each in (old, new) for file in each.files if not file.is_named}
    places |= {(other, rule) for name, rule in places if name in unshared for other in unnamed}
    # A fault that went with its file did not go with the evidence.
    present = {file.name for file in new.files if file.is_named}
    deleted = {file.name for file in old.files if file.is_named} - present
    kept = {place for place in places if place[0] not in deleted}
    return old.without(rules, kept), new.without(rules, places)


def _debt_row(debt: Debt) -> list[Any]:
    return [debt.dimension, debt.amount, debt.kind]


def _debt(row: list[Any]) -> Debt:
    return Debt(*row[:3])


def short(shape: int) -> int:
    """Enough of a shape to know it again."""
    return shape & _SHAPE_BITS


def snapshot_of(card: Scorecard) -> Snapshot:
    """It outlives the card, so its texts are masked here."""
    program, masked = card.program, card.redactor.text
    files: list[FileState] = []
    units: list[UnitState] = []
    numbers: dict[tuple[int, int], int] = {}
    hollow = {(c.source, c.finding.unit) for c in card.charges if c.finding.hides_work}
    for file, sources in enumerate(program.files):
        top = len(units)
        files.append(_file_state(sources, card))
        units.append(UnitState(file, TOP_LEVEL, 0, (), 0, False, ""))
        numbers |= {(index, 0): top for index in sources}
        for place, unit in program.production(sources):
            work = tuple(map(short, unit.work))
            if place[1]:
                numbers[place] = len(units)
                keys = " ".join(
                    sorted({f"{crc32(ascii(n).encode()) & 0xFFFF:x}" for n in unit.mentions})
                )
                described = (
                    masked(unit.qualified_name),
                    short(unit.shape),
                    work,
                    unit.nested_loops,
                )
                units.append(UnitState(file, *described, unit.is_hollow or place in hollow, keys))
            else:
                loops = units[top].nested_loops + unit.nested_loops
                units[top] = units[top]._replace(work=units[top].work + work, nested_loops=loops)
    charges = [
        ChargeState(
            finding.rule,
            numbers.get((charge.source, finding.unit), numbers[charge.source, 0]),
            short(finding.shape),
            *program.entries[charge.source].place(finding.line),
            masked(finding.message),
            charge.debt,
            is_presumed(charge),
        )
        for charge in card.charges
        if charge.debt and (finding := charge.finding)
    ]
    is_measured = program.coverage_note()["source"] != "estimated"
    return Snapshot(
        card.substance,
        card.basis,
        tuple(files),
        tuple(units),
        tuple(charges),
        is_measured,
        evidence={each.name: each.consulted for each in program.evidence},
        checks=_check_states(card, files),
        is_application=program.is_application,
    )


def _check_states(card: Scorecard, files: list[FileState]) -> dict[str, CheckState]:
    program = card.program
    names = {
        program.entries[index]: file.name
        for file, sources in zip(files, program.files, strict=True)
        for index in sources
    }
    return {
        name: CheckState(
            tuple(sorted({(each.name, each.consulted) for each in own.evidence})),
            tuple(sorted({(names[e], r) for e in own.rules if e in names for r in own.rules[e]})),
        )
        for name, own in program.contributions.items()
    }


def _file_state(sources: list[int], card: Scorecard) -> FileState:
    program = card.program
    measured = {name for index in sources for name in program.scored_on(index, card.hidden)}
    first = program.entries[sources[0]]
    return FileState(
        first.name or first.snippet.path,
        bool(first.name),
        program.substance(sources),
        any(program.members[index].facts.checks for index in sources),
        first.family,
        max(map(program.rank, sources)),
        tuple(name for name in DIMENSIONS if name in measured),
        not (first.name or first.snippet.is_block),
    )
