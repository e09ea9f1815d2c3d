"""What analysis hands on. All of it is plain data that can be cached or sent to a process."""

from typing import Literal

from msgspec import Struct

from aigi_analyzers.big_o.summary import UnitCost
from aigi_analyzers.contracts.summary import UnitContract
from aigi_analyzers.scales import DIMENSIONS, Confidence, Dimension, Severity
from aigi_analyzers.semantic.compact import Compact
from aigi_analyzers.semantic.symbols import FileSymbols, FunctionSymbol
from aigi_analyzers.taint.summary import TaintSummary
from aigi_analyzers.test_reach.summary import DeclaredTest, SpecialCase, UnitPaths

_NO_SYMBOL, _NO_SYMBOLS = FunctionSymbol(), FileSymbols()


class Step(Struct, frozen=True):
    """One place on the way to a fault."""

    line: int
    text: str
    source: int | None = None
    """An index into the linked sources. None for the finding's own."""


SecretKind = Literal["vendor token", "private key", "other"]


class Secret(Struct, frozen=True):
    """A credential's value. It is kept so that it can be masked, and known again."""

    value: str
    kind: SecretKind
    lines: tuple[int, ...]
    """All that hold a part of it."""


class Finding(Struct, frozen=True, omit_defaults=True):
    rule: str
    line: int
    message: str
    severity: Severity
    confidence: Confidence = "high"
    will_fail: bool = False
    unit: int = 0
    """An index into `FileFacts.units`."""
    site: int = 0
    """The statement that it is in. Engines that report one fault agree on this."""
    shape: int = 0
    """That statement's shape, by which the finding is known again after the code has moved."""
    subject: str = ""
    """A name that another source may turn out to define."""
    engine: str = "rules"
    trace: tuple[Step, ...] = ()
    hides_work: bool = False
    """The function does nothing but call a name that is not defined."""
    secrets: tuple[Secret, ...] = ()
    is_from_within: bool = False
    """What reaches its sink is no stranger's: it is unknown, or the local user gave it."""
    rests_on_annotation: bool = False
    """Deleting a type annotation would hide it."""
    is_evident: bool = False
    """The code shows what its rule otherwise presumes."""
    is_unproven: bool = False
    """It rests on an inference that the code does not bear out in full."""
    is_new_to_tests: bool = False
    """A change brings the tests a little-known package that nothing supplies."""
    is_sure_if_small: bool = False
    """Only its rule's presumption lowers its confidence, and a small program grants that."""
    fails_in_a_file: bool = False
    """A block lacks a name, and it is `will_fail` if that block is a whole file."""


class Passage(Compact, frozen=True, order=True):
    """A run of statements that may have a copy elsewhere."""

    shape: int
    line: int
    end_line: int
    first_node: int
    nodes: int
    has_logic: bool
    """It branches or loops, as a table, a form or a list of fields does not."""


class Check(Compact, frozen=True):
    """An assertion, by the functions that its outcome depends on and the values that it uses."""

    subjects: frozenset[str]
    inputs: str
    unit: int
    line: int


class Dependency(Compact, frozen=True):
    module: str
    members: tuple[str, ...]
    line: int
    deferred: bool
    is_optional: bool = False
    """The code goes on if it fails."""


class Delegation(Struct, frozen=True):
    """A route whose handler is imported."""

    module: str
    handler: str
    path: str
    parameters: tuple[str, ...]
    is_whole: bool


class UnitFacts(Struct, frozen=True, kw_only=True, array_like=True):
    name: str
    qualified_name: str
    kind: str
    line: int
    end_line: int
    parent: int
    owner: str
    """The class that it is a method of."""
    shape: int
    cyclomatic: int
    cognitive: int
    flow_complexity: int
    """Cognitive complexity, less the expressions that only choose a value."""
    nesting: int
    maintainability: float | None
    """None unless the source was analysed `in_detail`."""
    statement_lines: tuple[int, ...]
    work: tuple[int, ...]
    """The shapes of its live statements that do something."""
    substance: frozenset[int]
    """One key for each statement that carries logic. A copy of the statement has the same key."""
    nested_loops: int
    """Counted only `in_detail`, which a layer always is."""
    reachable_statements: int
    reachable_decisions: int
    """Those that a unit test could reach. Unless `in_detail`, all are counted."""
    is_hollow: bool
    is_test: bool
    continues: int | None
    mentions: frozenset[str]
    """The names that it calls or reads, bare."""
    passages: tuple[Passage, ...]
    symbol: FunctionSymbol = _NO_SYMBOL
    taint: TaintSummary
    cost: UnitCost
    contract: UnitContract
    paths: UnitPaths


class FileFacts(Struct, frozen=True, kw_only=True):
    syntax_valid: bool | None = None
    failure: str | None = None
    """Why the source could not be analysed."""
    units: tuple[UnitFacts, ...] = ()
    """Top-level code first. Empty when the source did not parse."""
    findings: tuple[Finding, ...] = ()
    if_es_module: tuple[Finding, ...] = ()
    """Those that stand only if Node.js loads it as an ES module."""
    delegations: tuple[Delegation, ...] = ()
    parameter_reads: tuple[Finding, ...] = ()
    """Those that stand only if a route in another file lacks their subject."""
    replaced_secrets: tuple[Secret, ...] = ()
    """Those of the units that were taken out, which still stand in the text."""
    dependencies: tuple[Dependency, ...] = ()
    defines: frozenset[str] = frozenset()
    provides: frozenset[str] = frozenset()
    """The names that other files of its project may use with no import."""
    misread: frozenset[int] = frozenset()
    """The lines that the parser may have read wrongly."""
    dormant: frozenset[int] = frozenset()
    """The lines that are not known ever to run."""
    symbols: FileSymbols = _NO_SYMBOLS
    checks: tuple[Check, ...] = ()
    tests: tuple[DeclaredTest, ...] = ()
    special_cases: tuple[SpecialCase, ...] = ()
    payloads: tuple[tuple[int, str], ...] = ()
    """Code in string constants that the source runs, with the line that runs it."""
    distinct_names: int = 0
    is_empty: bool = True
    """Nothing was seen in it but comments and imports."""
    namespace: str = ""
    measured: tuple[Dimension, ...] = DIMENSIONS
    why_unmeasured: str = ""
    """The reason for the dimensions that `measured` lacks."""
