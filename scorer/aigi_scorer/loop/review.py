"""Hold a reflection's issues against the code and the findings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from aigi_analyzers.rules import structure, testability
from aigi_scorer.inputs.links import Links
from aigi_scorer.inputs.mentions import Mention
from aigi_scorer.inputs.reflections import Issue, read_reflection
from aigi_scorer.loop.layers import Layer
from aigi_scorer.loop.quotes import Quotes, Span
from aigi_scorer.loop.superseding import known_as
from aigi_scorer.loop.workspace import Workspace
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.merging import corroborated
from aigi_scorer.scoring.scorecard import Scorecard

_SLACK = 2
_STEM = 6
_WORD = re.compile(r"[a-z]{3,}")
_VAGUE = frozenset("code function call module result not per item mode time hard".split())
# These speak of a whole function, so nearly any place has one.
_BROAD = (structure.COMPLEX_FUNCTION, structure.DUPLICATE_CODE, testability.UNTESTED_CODE)


@dataclass(frozen=True)
class Review:
    issue: Issue
    path: str
    """The reflection's."""
    status: Literal["confirmed", "unconfirmed", "closed"]
    files: tuple[str, ...]
    charges: tuple[Charge, ...]
    """Those that confirm it."""


def reviews_of(layer: Layer, card: Scorecard, workspace: Workspace) -> list[Review]:
    quotes, reviews = Quotes(card.program.entries), []
    for path in layer.reflections:
        links, name = Links(workspace.project, path.parent), workspace.project.name_of(path)
        for issue in read_reflection(workspace.read(path)):
            linked = sorted(
                {file for each in issue.locations if (file := links.resolve(each.path))}
            )
            reviews.append(_review(issue, name, linked, links, quotes, card, workspace))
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


def _review(
    issue: Issue,
    path: str,
    linked: list[str],
    links: Links,
    quotes: Quotes,
    card: Scorecard,
    workspace: Workspace,
) -> Review:
    located = [span for each in issue.locations for span in _located(each, links, card)]
    sightings = [quotes.find(snippet) for snippet in issue.snippets]
    quoted = [span for each in sightings if each for span in each.spans]
    # A critic's line numbers are often wrong, and the code that it quotes is not.
    homes = {span.source for span in located}
    spans = [span for span in quoted if span.source in homes] or quoted or located
    charges = tuple(
        c for c in card.charges if c.debt and any(_confirms(c, s, issue) for s in spans)
    )
    held = {entry.name for entry in card.program.entries}
    outside = Quotes.of_texts([workspace.text(name) for name in linked if name not in held])
    shares = [
        max(inside.share, elsewhere.share)
        for snippet, inside in zip(issue.snippets, sightings, strict=True)
        if inside and (elsewhere := outside.find(snippet))
    ]
    files = tuple(sorted({card.program.entries[span.source].label for span in spans} or linked))
    # A quote that is only partly there was either fixed or misquoted. A finding tells which.
    is_gone = bool(shares) and max(shares) < 1 and not (quoted and charges)
    if is_gone and (card.has_code or linked):
        return Review(issue, path, "closed", files, ())
    return Review(issue, path, "confirmed" if charges else "unconfirmed", files, charges)


def _located(mention: Mention, links: Links, card: Scorecard) -> Iterator[Span]:
    entries = card.program.entries
    name = links.resolve(mention.path) or mention.path
    name = known_as(name, {entry.name for entry in entries if entry.name}) or name
    for source, entry in enumerate(entries):
        if entry.name == name:
            yield Span(source, mention.lines)
        elif entry.piece.path == name and not mention.lines:
            yield Span(source, None)
        elif entry.piece.path == name and mention.lines:
            low, high = mention.lines
            if inside := [n for n, line in enumerate(entry.piece.lines, 1) if low <= line <= high]:
                yield Span(source, (inside[0], inside[-1]))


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
