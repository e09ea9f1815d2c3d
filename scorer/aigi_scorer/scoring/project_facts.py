"""What is known of some code from the project around it."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout, Evidence
from aigi_analyzers.linking import Acceptance, Placement
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.scales import Severity
from aigi_analyzers.test_reach.summary import key_of
from aigi_scorer._grouping import grouped
from aigi_scorer.scoring.entries import Entry


class Contribution(Struct, frozen=True):
    """What one check had to go by, and the rules that it added or withdrew in each entry."""

    evidence: tuple[Evidence, ...]
    rules: Mapping[Entry, frozenset[str]]


class ProjectFacts(Struct, frozen=True, kw_only=True):
    checkout: Checkout | None = None
    """None for loose texts: what they lack is unknown, not missing."""
    placements: Mapping[Entry, Placement] = field(default_factory=dict)
    """For the blocks of the answers that are for this project. The checkout has the whole ones."""
    context: tuple[Entry, ...] = ()
    """Files that are linked and not scored, named by their paths from the root."""
    revised: frozenset[str] = frozenset()
    """What the other blocks define, of which the checkout may hold an older version."""
    findings: Mapping[Entry, tuple[Finding, ...]] = field(default_factory=dict)
    """For some entries, all the findings that stand in place of their own."""
    syntax: Mapping[Entry, bool] = field(default_factory=dict)
    """For some entries, whether their language's own compiler finds their syntax valid."""
    accepted: Mapping[Entry, Acceptance] = field(default_factory=dict)
    evidence: tuple[Evidence, ...] = ()
    contributions: Mapping[str, Contribution] = field(default_factory=dict)
    """By the name of the check."""

    def laid_at(self, entry: Entry) -> str | None:
        """The file that a block has become in the checkout."""
        place = self.placements.get(entry)
        return place.path if place and place.is_whole else None

    def findings_of(self, entry: Entry) -> tuple[Finding, ...]:
        """As the checks so far have left them."""
        return self.findings.get(entry, entry.facts.findings if entry.facts else ())

    def by_name(self, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        """Those with facts, by their paths from the root. Unnamed blocks have the empty one."""

        def name_of(entry: Entry) -> str:
            is_file = entry.name and not entry.snippet.is_in_answer
            name = entry.name or ""
            return self.checkout.name_of(name) if self.checkout and is_file else name

        return grouped((entry for entry in entries if entry.facts), name_of)

    def adding(
        self, rule: Rule, faults: Iterable[tuple[Entry, int, str]], severity: Severity | None = None
    ) -> "ProjectFacts":
        """Each fault is a line and a message. It has no statement, so it is known by the latter."""
        findings = dict(self.findings)
        for entry, own in grouped(faults, lambda fault: fault[0]).items():
            added = (
                Finding(
                    rule.name,
                    line,
                    text,
                    severity or rule.severity,
                    site=line,
                    shape=key_of(text),
                    subject=text,
                )
                for _, line, text in own
            )
            findings[entry] = (*self.findings_of(entry), *added)
        return replace(self, findings=findings)


NO_PROJECT = ProjectFacts(evidence=(Evidence("Project", False, "the code was given on its own"),))
