"""Hold a reflection's issues against the code and the findings."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.rules.complexity.complex_function import COMPLEX_FUNCTION
from aigi_analyzers.rules.complexity.duplicate_code import DUPLICATE_CODE
from aigi_analyzers.rules.correctness.undefined_name import undefined_name
from aigi_analyzers.rules.coverage.untested_code import UNTESTED_CODE
from aigi_scorer.inputs.links import Links
from aigi_scorer.inputs.mentions import Mention
from aigi_scorer.inputs.reflections import Issue, read_reflection
from aigi_scorer.loop.layers import Layer
from aigi_scorer.loop.quotes import Quotes, Span, current_lines
from aigi_scorer.loop.workspace import Workspace
from aigi_scorer.matching.pairing import known_as
from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.merging import corroborated
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.scoring.work import work_in_file

Status = Literal["confirmed", "unconfirmed", "closed"]
_MOSTLY_GONE = 0.5
_SLACK = 2
_STEM = 6
_WORD = re.compile(r"[a-z]{3,}")
_VAGUE = frozenset("code function call module result not per item mode time hard".split())
# These speak of a whole function, so nearly any place has one.
_BROAD = (COMPLEX_FUNCTION, DUPLICATE_CODE, UNTESTED_CODE)


class Review(Struct, frozen=True):
    issue: Issue
    path: str
    """The reflection's."""
    status: Status
    files: tuple[str, ...]
    charges: tuple[Charge, ...]
    """Those that confirm it."""
    card: Scorecard
    """The one that they belong to."""
    unscored: tuple[str, ...] = ()
    """Source files that an open issue names, and that are outside the layer's scope."""


def reviews_of(layer: Layer, card: Scorecard, workspace: Workspace) -> list[Review]:
    reviews = []
    for path in layer.reflections:
        reviewer = _Reviewer(path, card, workspace)
        for issue in read_reflection(workspace.read(path)):
            review = reviewer.review(replace(issue, title=card.redactor.prose(issue.title)))
            # Keeping a file out of the scope must not be a way past an issue in it.
            if review.status == "unconfirmed" and review.unscored:
                aside = Scorecard(workspace.entries(review.unscored), card.settings)
                second = _Reviewer(path, aside, workspace).review(review.issue)
                review = replace(second, unscored=review.unscored) if second.charges else review
            reviews.append(review)
    return reviews


def corroborating(charges: Sequence[Charge], reviews: Sequence[Review]) -> list[Charge]:
    """A critic's word raises a finding's confidence. It never changes a score."""
    confirmed = {charge for review in reviews for charge in review.charges}
    return [_with_review(charge) if charge in confirmed else charge for charge in charges]


def _with_review(charge: Charge) -> Charge:
    own = charge.finding
    confidence = corroborated([(own.engine, own.confidence), ("reflection", "medium")])
    finding = replace(own, confidence=confidence)
    return replace(charge, finding=finding, engines=(*charge.engines, "reflection"))


class _Reviewer:
    def __init__(self, reflection: Path, card: Scorecard, workspace: Workspace) -> None:
        self._path = workspace.project.name_of(reflection)
        self._card, self._workspace, self._entries = card, workspace, card.program.entries
        self._names = {entry.name for entry in self._entries if entry.name}
        self._links = Links(workspace.project, reflection.parent)
        self._quotes = Quotes(map(current_lines, self._entries))

    def review(self, issue: Issue) -> Review:
        linked = sorted(set(filter(None, (self._links.resolve(m.path) for m in issue.locations))))
        quoted = [span for each in self._quotes.find(issue.quotes) for span in each.spans]
        spans = self._places(issue, quoted)
        charges = self._confirming(issue, spans)
        files = tuple(sorted({self._entries[span.source].label for span in spans} or linked))
        if self._is_closed(issue, linked, is_confirmed=bool(quoted and charges)):
            return Review(issue, self._path, "closed", files, (), self._card)
        status: Status = "confirmed" if charges else "unconfirmed"
        unscored = tuple(filter(self._is_left_out, linked))
        return Review(issue, self._path, status, files, charges, self._card, unscored)

    def _confirming(self, issue: Issue, spans: Sequence[Span]) -> tuple[Charge, ...]:
        charged = (charge for charge in self._card.charges if charge.debt)
        return tuple(c for c in charged if any(_confirms(c, span, issue) for span in spans))

    def _is_left_out(self, name: str) -> bool:
        return name not in self._names and self._workspace.has(name) and self._is_measured(name)

    def _is_measured(self, name: str) -> bool:
        text = partial(self._workspace.text, name)
        return bool(work_in_file(name, text, self._card.settings.limits))

    def _places(self, issue: Issue, quoted: list[Span]) -> list[Span]:
        """A critic's line numbers are often wrong, and the code that it quotes is not."""
        located = [span for mention in issue.locations for span in self._located(mention)]
        homes = {span.source for span in located}
        return [span for span in quoted if span.source in homes] or quoted or located

    def _is_closed(self, issue: Issue, linked: list[str], *, is_confirmed: bool) -> bool:
        """A quote that is partly there was either fixed or misquoted. In doubt it stays open."""
        texts = (self._workspace.text(name) for name in linked if name not in self._names)
        unscored = Quotes(text.split("\n") for text in texts)
        sightings = [*self._quotes.find(issue.quotes), *unscored.find(issue.quotes)]
        if is_confirmed or not sightings or not (self._card.has_code or linked):
            return False
        share = max(each.share for each in sightings)
        return share <= _MOSTLY_GONE or (share < 1 and self._was_fixed(issue))

    def _was_fixed(self, issue: Issue) -> bool:
        """The quote has a fault that we can see, and no scored code has one of that kind now."""
        blocks = "".join(f"~~~~~\n{quote}\n~~~~~\n" for quote in issue.quotes)
        quoted = check_texts([{"quoted.md": blocks}], self._card.settings)[0]
        return bool(_faults(quoted) - _faults(self._card))

    def _located(self, mention: Mention) -> Iterator[Span]:
        name = known_as(self._links.resolve(mention.path) or mention.path, self._names)
        for source, entry in enumerate(self._entries):
            if entry.name == name or (entry.snippet.path == name and not mention.lines):
                yield Span(source, mention.lines)
            elif entry.snippet.path == name and mention.lines:
                low, high = mention.lines
                if inside := [
                    n for n, line in enumerate(entry.snippet.lines, 1) if low <= line <= high
                ]:
                    yield Span(source, (inside[0], inside[-1]))


def _faults(card: Scorecard) -> set[str]:
    """A quote is an excerpt, so what it lacks says nothing."""
    charges = (each for each in card.charges if each.debt and each.finding.severity != "low")
    return {c.rule.name for c in charges if not c.rule.hides_code and c.rule is not undefined_name}


def _confirms(charge: Charge, span: Span, issue: Issue) -> bool:
    """On the very lines, any real fault does. Elsewhere in the file it must be of that subject."""
    if charge.source != span.source:
        return False
    is_topical = bool(_stems(issue.title) & _stems(charge.rule.name))
    if span.lines is None:
        return is_topical and charge.finding.severity != "low"
    is_there = span.lines[0] - _SLACK <= charge.finding.line <= span.lines[1] + _SLACK
    if charge.rule in _BROAD or charge.finding.severity == "low":
        return is_there and is_topical
    return is_there


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _WORD.findall(text.lower()) if word not in _VAGUE}
