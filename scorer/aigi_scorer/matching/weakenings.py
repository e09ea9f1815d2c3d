"""The tests that demand less in one version than in an earlier one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from aigi_analyzers.knowledge.layouts import is_collected
from aigi_analyzers.test_reach.summary import (
    Assertion,
    DeclaredTest,
    SpecialCase,
    Strength,
    key_of,
)
from aigi_scorer._printing import counted
from aigi_scorer.matching.pairing import Pairing
from aigi_scorer.matching.suites import FileVersion, Version

# A function that treats one of these apart has a base case, and has not learnt a test by heart.
_BOUNDARIES = frozenset(key_of(repr(each)) for each in (0, 1, 0.0, 1.0, "", None, True, False))
_ABSENT = FileVersion()
_ALIKE = 0.7
"""The share of a test's names and values that another must have, to stand for it."""
_MOST_HEIRS = 200


class Weakening(Struct, frozen=True):
    path: str
    line: int
    """In the newer version. 1 for a test that is gone."""
    message: str
    words: tuple[int, ...] = ()
    """Those of the test, by which its subject is found if its file is gone."""
    is_plain: bool = True
    """Nothing else in the change could be an honest reason for it."""

    def is_same(self, other: "Weakening") -> bool:
        return (self.path, self.line, self.message) == (other.path, other.line, other.message)


class _Test(Struct, frozen=True, eq=False):
    path: str
    facts: DeclaredTest
    terms: frozenset[int]
    keys: tuple[int, ...]

    @property
    def label(self) -> str:
        return f"`{self.facts.name}`" if self.facts.name else "a test"


class _Loss(Struct, frozen=True):
    how: str
    is_blatant: bool = False
    """No change to the code or to other tests calls for it."""
    is_rewritten: bool = False
    """The test has something new that may do the same work."""


def weakenings(
    old: Version, new: Version, unchanged: Callable[[str], Iterable[DeclaredTest]]
) -> list[Weakening]:
    """`unchanged` gives tests of other files, among them all that call a function of some name."""
    change = _Change(old, new)
    return [*change.of_tests(), *change.of_subjects(unchanged)]


class _Change:
    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new
        # Code that does not parse blocks by itself, and what it holds is unknown.
        self._olds = _tests_of({k: v for k, v in old.items() if new.get(k, _ABSENT).is_read})
        self._news = _tests_of(new)
        self._successors = _paired(self._olds, self._news)
        earlier = {now: then for then, now in self._successors.items()}
        self._gains = {
            now: _less(now.facts.assertions, earlier[now].keys if now in earlier else ())
            for now in self._news
            if not now.facts.why_off
        }
        self._moved = Counter(each.key for gained in self._gains.values() for each in gained)
        self._grown: dict[int, list[_Test]] = {}
        for now in self._gains:
            if now not in earlier or now.terms - earlier[now].terms:
                for term in now.terms:
                    self._grown.setdefault(term, []).append(now)
        self._fresh = set(self._gains).difference(earlier)

    def of_tests(self) -> Iterator[Weakening]:
        found = list(self._weakened())
        # Tests are mended when the code changes, and dropped when others take over.
        weakened = {now for _, now, _ in found}
        is_reworked = any(gains for test, gains in self._gains.items() if test not in weakened)
        for then, now, loss in found:
            is_plain = loss.is_blatant or not (loss.is_rewritten or is_reworked or self._edits_code)
            if now:
                place = now.path, now.facts.line, f"{now.label} {loss.how}"
            else:
                where = "" if then.path in self._new else f" of {then.path}"
                place = then.path, 1, f"{then.label}{where} {loss.how}"
            yield Weakening(*place, then.facts.words, is_plain)

    def _weakened(self) -> Iterator[tuple[_Test, _Test | None, _Loss]]:
        for then in self._olds:
            facts, now = then.facts, self._successors.get(then)
            if facts.why_off or not facts.assertions:
                continue
            if now is None:
                if not (self._has_lost_subject(facts.words) or self._lives_on(then)):
                    how = "is gone, or no longer runs as a test, while what it tests is still there"
                    yield then, None, _Loss(how)
            elif loss := self._how_stopped(then, now) or self._how_weakened(then, now):
                yield then, now, loss

    def of_subjects(self, others: Callable[[str], Iterable[DeclaredTest]]) -> Iterator[Weakening]:
        """A test that came with its special case only describes it."""
        pairs = self._successors.items()
        standing = [now.facts for then, now in pairs if then.facts.values == now.facts.values]
        for path, case in self._new_special_cases():
            tests = (*standing, *others(case.function))
            if test := next((each for each in tests if _is_answered(each, case)), None):
                when = "for its very input" if case.inputs else "whatever it is given"
                message = f"`{case.function}` now returns what `{test.name}` expects, {when}"
                yield Weakening(path, case.line, message)

    def _new_special_cases(self) -> Iterator[tuple[str, SpecialCase]]:
        for path, file in self._new.items():
            then = self._old.get(path, _ABSENT)
            known = {(e.function, e.inputs, e.results) for e in then.special_cases}
            # One more row in what was a table of cases is ordinary work.
            tables = {e.function for e in then.special_cases if not set(e.inputs) <= _BOUNDARIES}
            constants = {e.function for e in then.special_cases if not e.inputs}
            for case in file.special_cases:
                is_new = (case.function, case.inputs, case.results) not in known
                is_usual = case.function in (tables if case.inputs else constants)
                is_telling = not _BOUNDARIES.issuperset(case.inputs or case.results)
                if (
                    is_new
                    and is_telling
                    and not is_usual
                    and key_of(case.function) in then.functions
                ):
                    yield path, case

    def _how_stopped(self, then: _Test, now: _Test) -> _Loss | None:
        if self._has_lost_subject(then.facts.words):
            return None
        if is_collected(then.path) and not is_collected(now.path):
            return _Loss("is now in a file that the runner does not collect")
        why = now.facts.why_off
        return _Loss(why, is_blatant=not self._heirs(then, now)) if why else None

    def _how_weakened(self, then: _Test, now: _Test) -> _Loss | None:
        old, new = then.facts, now.facts
        if new.why_off or self._has_lost_subject(set(old.words).difference(new.words)):
            return None
        if mocked := [e for e in new.mocked if e not in old.mocked and key_of(e) in old.words]:
            return _Loss(f"now calls a mock in place of `{mocked[0]}`")
        if 0 < new.rows < old.rows and now.terms < then.terms and not self._heirs(then, now):
            return _Loss(f"has lost {counted(old.rows - new.rows, 'case')}")
        lost = _less(_less(old.assertions, now.keys), self._moved)
        if not lost:
            return None
        gained = [*self._gains[now]]
        gained += [e for heir in self._heirs(then, now) for e in self._gains[heir]]
        follows = self._follows_subject(old, new)
        if follows and any(e.strength == Strength.EXACT for e in gained):
            return None
        if len(gained) < len(lost) and not any(map(_may_do_for_several, gained)):
            fewer = counted(len(lost) - len(gained), "assertion")
            if new.disarmed > old.disarmed:
                return _Loss(f"has {fewer} that can no longer fail", is_blatant=not follows)
            # A new call may be an assertion that we do not know, or a helper in another file.
            is_rewritten = bool(gained) or not set(new.calls) <= set(old.calls)
            return _Loss(f"has {fewer} fewer", is_rewritten=is_rewritten)
        is_looser = _is_looser(lost, gained)
        return _Loss("has an assertion that accepts more than it did") if is_looser else None

    def _lives_on(self, then: _Test) -> bool:
        """It was split up, merged into another test, or had a twin."""
        if all(key in self._moved for key in then.keys) or self._heirs(then):
            return True
        return any(then.terms == each.terms for each in self._by_keys.get(then.keys, ()))

    def _heirs(self, then: _Test, successor: _Test | None = None) -> list[_Test]:
        """New or grown tests that are about the same thing."""
        holders = (self._grown.get(term, [])[:_MOST_HEIRS] for term in then.terms)
        shared = Counter(test for each in holders for test in each)
        return [
            test
            for test, count in shared.items()
            if test is not successor and test.facts.assertions
            if count >= _ALIKE * len(then.terms)
            or (test in self._fresh and count >= _ALIKE * len(test.terms))
        ]

    def _follows_subject(self, old: DeclaredTest, new: DeclaredTest) -> bool:
        """It has taken up a name that the code under test has gained."""
        return not self._introduced.isdisjoint(set(new.words).difference(old.words))

    @cached_property
    def _introduced(self) -> set[int]:
        return {
            word
            for path, file in self._new.items()
            if not file.tests
            for word in set(file.words).difference(self._old.get(path, _ABSENT).words)
        }

    @cached_property
    def _edits_code(self) -> bool:
        """Any code but tests. A test may reach its subject by a route, under no name of its own."""
        paths = {*self._old, *self._new}
        pairs = ((self._old.get(e, _ABSENT), self._new.get(e, _ABSENT)) for e in paths)
        return any(
            old.words != new.words if old.tests and new.tests else not (old.tests or new.tests)
            for old, new in pairs
        )

    def _has_lost_subject(self, words: Iterable[int]) -> bool:
        return not self._retired.isdisjoint(words)

    @cached_property
    def _retired(self) -> set[int]:
        """The words and functions that the code under test no longer has."""
        olds, news = self._old.values(), self._new.values()
        words = {e for file in olds for e in file.words}.difference(*(e.words for e in news))
        functions = {e for file in olds for e in file.functions}
        return words | functions.difference(*(each.functions for each in news))

    @cached_property
    def _by_keys(self) -> dict[tuple[int, ...], list[_Test]]:
        tests: dict[tuple[int, ...], list[_Test]] = {}
        for test in self._gains:
            tests.setdefault(test.keys, []).append(test)
        return tests


def _tests_of(version: Version) -> list[_Test]:
    return [
        _Test(path, e, frozenset((*e.words, *e.values)), tuple(a.key for a in e.assertions))
        for path, file in sorted(version.items())
        for e in file.tests
    ]


def _paired(olds: Sequence[_Test], news: Sequence[_Test]) -> dict[_Test, _Test]:
    pairing = Pairing(olds, news)
    pairing.by_key(lambda t: (t.path, t.facts.suites, t.facts.name, t.keys, t.terms))
    pairing.by_key(lambda t: (t.facts.name, t.keys, t.terms))
    pairing.by_key(lambda t: (t.path, t.facts.suites, t.facts.name))
    pairing.by_key(lambda t: t.keys and (t.keys, t.terms))
    pairing.by_key(
        lambda t: t.facts.name, agree=lambda a, b: 2 * len(a.terms & b.terms) >= len(a.terms)
    )
    pairing.by_overlap(
        lambda t: t.terms, is_enough=lambda shared, old, _: shared >= _ALIKE * len(old.terms)
    )
    return {olds[old]: news[new] for old, new in pairing.pairs.items()}


def _less(assertions: Iterable[Assertion], keys: Iterable[int] | Counter[int]) -> list[Assertion]:
    """Each key takes away one."""
    held, taken = keys if isinstance(keys, Counter) else Counter(keys), Counter[int]()
    left = []
    for each in assertions:
        taken[each.key] += 1
        left += [each] if taken[each.key] > held[each.key] else []
    return left


def _may_do_for_several(assertion: Assertion) -> bool:
    return assertion.is_several and assertion.strength > Strength.VAGUE


def _is_looser(lost: Sequence[Assertion], gained: Sequence[Assertion]) -> bool:
    was, now = (max(each.strength for each in side) for side in (lost, gained))
    if now == Strength.VAGUE:
        return was > now
    return was == Strength.EXACT and now == Strength.PARTIAL and len(gained) <= len(lost)


def _is_answered(test: DeclaredTest, case: SpecialCase) -> bool:
    is_live = bool(test.assertions) and not test.why_off
    return (
        is_live and case.function in test.calls and {*case.inputs, *case.results} <= {*test.values}
    )
