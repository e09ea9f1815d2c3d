"""A finding as it can be known again: with no line number, and with its path from the root."""

from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from posixpath import basename
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules import RULES
from aigi_analyzers.rules.complexity.complex_function import COMPLEX_FUNCTION
from aigi_analyzers.rules.security.hardcoded_secret import hardcoded_secret
from aigi_analyzers.scales import SEVERITIES, Severity
from aigi_scorer.matching.functions import Function, functions_in, is_markedly_harder
from aigi_scorer.matching.pairing import Key, Pairing
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.scorecard import Scorecard

_WORD = regex(r"\w+")
# Few enough that a stored digest does not give a secret away.
_DIGITS = 4
# Every program has its own function of these names.
_COMMONPLACE = ("", "<module>", "main")
_LEAST_WORK = 3


class Fingerprint(Struct, frozen=True):
    path: str
    function: str
    rule: str
    shape: str
    """Of its statement, without names or values."""
    severity: Severity
    cyclomatic: int = 0
    """Only for a function that is over `complexity_max`."""
    digest: str = ""
    """Of the words on its lines, or of its secret. A baseline need not have one."""
    via: tuple[str, ...] = ()
    """The other files that its data comes through."""
    work: frozenset[int] = frozenset()
    """The shapes of its function's statements. A baseline does not keep them."""
    flow: int = 0
    """The flow complexity of a complex function. An older baseline has none."""
    limit: int = 0
    """That function's `complexity_max`."""
    is_every_use: bool = False
    """An older baseline has one entry for all of a file's uses of a missing name."""

    @property
    def key(self) -> tuple[str | int, ...]:
        """In the order of a baseline's lines."""
        return self.path, self.function, self.rule, self.shape, *self.gravity, self.digest

    @property
    def gravity(self) -> tuple[Severity, int]:
        return self.severity, self.cyclomatic


def fingerprints_of(card: Scorecard) -> dict[Charge, Fingerprint]:
    """Of the shown charges. A function over `complexity_max` is among them even if it is free."""
    functions = {each.place: each for each in functions_in(card)}
    charges = []
    for charge in card.shown_charges():
        place = (charge.source, charge.finding.unit)
        function = functions.pop(place, None) if charge.rule is COMPLEX_FUNCTION else None
        if function and function.is_over:
            charge = replace(charge, finding=replace(charge.finding, message=_breach(function)))
        charges.append((charge, function))
    free = [
        Charge(source, Finding(COMPLEX_FUNCTION.name, f.line, _breach(f), "low", unit=unit), None)
        for (source, unit), f in functions.items()
        if f.is_over
    ]
    charges += [(c, functions[c.source, c.finding.unit]) for c in card.as_set(free)]
    lines = cache(lambda source: card.program.entries[source].snippet.text.split("\n"))
    return {c: _fingerprint(c, function, lines(c.source), card) for c, function in charges}


def _breach(function: Function) -> str:
    return (
        f"{function.label} has a flow complexity of {function.flow} and a cyclomatic complexity of"
        f" {function.cyclomatic}; complexity_max is {function.limit}"
    )


def earlier_among(
    fingerprints: Sequence[Fingerprint],
    known: Sequence[Fingerprint],
    is_gone: Callable[[str], bool],
) -> list[Fingerprint | None]:
    """What each was, unless it is new. A known one answers for one fingerprint at the most."""
    gone = {path for path in {fingerprint.path for fingerprint in known} if is_gone(path)}

    def has_moved(then: Fingerprint, now: Fingerprint) -> bool:
        if then.path not in gone:
            return False
        if then.digest:
            return _has_same_words(then, now) or _is_same_function(then, now)
        is_named = now.function == then.function not in _COMMONPLACE and not _is_secret(now)
        return now.shape == then.shape and (is_named or _file_of(now) == _file_of(then))

    steps: list[tuple[Key[Fingerprint], Callable[[Fingerprint, Fingerprint], bool]]] = [
        (lambda f: f.key, _is_no_other_secret),
        (lambda f: (f.path, f.function, f.rule, f.shape, f.digest), _is_no_other_secret),
        (lambda f: (f.path, f.rule, f.shape, f.digest), _has_same_words),
        (lambda f: (f.path, f.function, f.rule, f.shape, f.gravity), _is_no_other_secret),
        # Shapes change with the tree, from one release to the next.
        (lambda f: (f.path, f.function, f.rule, f.gravity), _is_no_other_secret),
        (lambda f: (f.path, f.function, f.rule, f.shape), _is_no_other_secret),
        (lambda f: (f.path, f.rule, f.shape), _is_renamed),
        (lambda f: (f.path, f.function, f.rule), _is_no_other_secret),
        # What is left was fixed, or has moved to another file.
        (lambda f: (f.rule, f.shape, f.digest), has_moved),
        (lambda f: (f.function, f.rule), has_moved),
    ]
    pairing = Pairing(known, fingerprints)
    for key, agree in steps:
        pairing.by_key(key, agree=agree)
    twins = {now: known[then] for then, now in pairing.pairs.items()}
    return [twins.get(number) for number in range(len(fingerprints))]


def _file_of(fingerprint: Fingerprint) -> str:
    """macOS may spell an accented name in another way."""
    return normalize("NFC", basename(fingerprint.path))


def _is_secret(fingerprint: Fingerprint) -> bool:
    return fingerprint.rule == hardcoded_secret.name


def _is_no_other_secret(then: Fingerprint, now: Fingerprint) -> bool:
    """Another value is another leak, even on the same line."""
    return not _is_secret(now) or then.digest in ("", now.digest)


def _has_same_words(then: Fingerprint, now: Fingerprint) -> bool:
    """`os.system(command)` reads the same everywhere, so the code around it must agree too."""
    if (now.shape, now.digest) != (then.shape, then.digest):
        return False
    return _is_secret(now) or not (now.work and then.work) or _shared_work(then, now) > 0


def _is_renamed(then: Fingerprint, now: Fingerprint) -> bool:
    return not then.digest or (_shared_work(then, now) >= _LEAST_WORK and not _is_secret(now))


def _is_same_function(then: Fingerprint, now: Fingerprint) -> bool:
    """It was edited as it moved."""
    is_alike = now.function == then.function and _shared_work(then, now) >= _LEAST_WORK
    return is_alike and not _is_secret(now)


def _shared_work(then: Fingerprint, now: Fingerprint) -> int:
    """How many statements, if that is most of the smaller function."""
    shared = len(now.work & then.work)
    return shared if 2 * shared > min(len(now.work), len(then.work)) else 0


def is_worse(then: Fingerprint, now: Fingerprint) -> bool:
    if now.cyclomatic and then.flow:
        return is_markedly_harder(then.flow, now.flow, now.limit)
    if now.cyclomatic:
        # An older baseline has only this count, and only if the function was over the limit.
        return is_markedly_harder(then.cyclomatic or now.limit, now.cyclomatic, now.limit)
    if not then.digest and RULES[now.rule].dimension != "security":
        # An older baseline has the ranks of its own time, when a stub was medium.
        return False
    return SEVERITIES.index(now.severity) > SEVERITIES.index(then.severity)


def _fingerprint(
    charge: Charge, function: Function | None, lines: Sequence[str], card: Scorecard
) -> Fingerprint:
    entry, finding = card.program.entries[charge.source], charge.finding
    unit = entry.units[finding.unit] if entry.units else None
    # A finding about a whole function has no statement of its own.
    shape = finding.shape or (unit.shape if unit and finding.unit else 0)
    others = {step.source for step in finding.trace} - {None, charge.source}
    via = (card.program.entries[each].snippet.path for each in others if each is not None)
    return Fingerprint(
        card.from_root(entry.snippet.path),
        card.redactor.text(unit.qualified_name) if unit else "",
        finding.rule,
        f"{shape & 0xFFFFFFFF:08x}",
        finding.severity if charge.debt else "low",
        function.cyclomatic if function and function.is_over else 0,
        sha256(ascii(_words_of(charge, lines, unit)).encode()).hexdigest()[:_DIGITS],
        tuple(sorted(set(map(card.from_root, via)))),
        # The top level of a file holds whatever else has been put there.
        frozenset(unit.work if unit and finding.unit else ()),
        function.flow if function else 0,
        function.limit if function else 0,
    )


def _words_of(charge: Charge, lines: Sequence[str], unit: UnitFacts | None) -> list[str]:
    """Those of its line, and of the lines of its function that its data comes through."""
    finding = charge.finding
    if finding.secrets or (finding.unit and not finding.shape):
        return [each.value for each in finding.secrets]
    own = (step.line for step in finding.trace if step.source in (None, charge.source))
    numbers = {finding.line, *(n for n in own if unit and unit.line < n <= unit.end_line)}
    return [
        w for n in sorted(numbers) if n <= len(lines) for w in _WORD.findall(lines[n - 1][:400])
    ]
