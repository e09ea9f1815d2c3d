"""The report as plain data. Every format is written from this."""

from collections.abc import Iterable, Sequence
from typing import Any

from aigi_analyzers.linking import Place
from aigi_analyzers.results import Step, UnitFacts
from aigi_analyzers.scales import DIMENSIONS
from aigi_scorer.inputs.identify import PAGES
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.coverage_measures import reached_lines
from aigi_scorer.scoring.curve import SCORE_NAMES
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.frameworks import technologies_named
from aigi_scorer.scoring.listing import listed, urgency
from aigi_scorer.scoring.measures import unit_figures
from aigi_scorer.scoring.scorecard import Scorecard, Scores

SCHEMA_VERSION = 1
Document = dict[str, Any]


def report_of(
    card: Scorecard, findings: list[Document] | None = None, *, in_detail: bool = True
) -> Document:
    """`findings` are the ones to list, if not all.

    Only JSON shows each source's functions and classes, which take a while to work out.
    """
    indices = {entry: index for index, entry in enumerate(card.program.entries)}
    unmeasured = why_no_scores(card)
    if not card.program.has_tests:
        unmeasured["reached_lines"] = "no tests were supplied"
    report = {
        "schema_version": SCHEMA_VERSION,
        "status": card.status,
        "aggregate_scores": card.scores,
        "overall_mean": card.overall_mean,
        "weights": weights_of(card),
        "overall_of": card.overall_of,
        "substance": card.substance,
        "files": _files(card),
        "sources": [
            _source(entry, indices.get(entry), card) if in_detail else _listed(entry)
            for entry in card.entries
        ],
        "findings": findings_of(card, card.shown_charges()) if findings is None else findings,
        "coverage": card.program.coverage_note(),
        "evidence": evidence_of(card),
        "technologies": _technologies(card, in_detail=in_detail),
        "unmeasured": unmeasured,
    }
    return redacted(report, card)


def _technologies(card: Scorecard, *, in_detail: bool) -> Document:
    if not in_detail:
        return technologies_named(card.entries, card.declared)
    from aigi_scorer.scoring.technologies import technologies_of

    return technologies_of(card.entries, card.declared)


def redacted(document: Document, card: Scorecard) -> Document:
    """Every document ends here, and every format is written from one."""
    masked: Document = card.redactor.document(document)
    return masked


def evidence_of(card: Scorecard) -> list[Document]:
    rows = card.program.evidence
    return [
        {"name": each.name, "consulted": each.consulted, "detail": each.detail} for each in rows
    ]


def weights_of(card: Scorecard) -> dict[str, float]:
    return {name: round(weight, 6) for name, weight in card.settings.weights.items()}


def why_no_scores(card: Scorecard) -> dict[str, str]:
    unread = {entry.snippet.language or "" for entry in card.entries if entry.is_unsupported}
    languages = sorted(unread.difference(PAGES))
    if card.has_code:
        reasons = _for_nulls(card.scores, card.why_unmeasured())
        return reasons if card.has_overall else reasons | {"overall": "there is no program in it"}
    if card.status == "incomplete":
        reason = "the code could not be analysed"
    else:
        reason = f"no analyser for {', '.join(languages)} yet" if languages else "no code was found"
    return dict.fromkeys(SCORE_NAMES, reason)


def _for_nulls(figures: Scores, reason: str) -> dict[str, str]:
    return {name: reason for name, figure in figures.items() if figure is None}


def findings_of(card: Scorecard, charges: Iterable[Charge]) -> list[Document]:
    return [finding for finding, _ in in_order(listed(charges), card)]


def in_order(
    findings: Iterable[Sequence[Charge]], card: Scorecard
) -> list[tuple[Document, Sequence[Charge]]]:
    """Each with its places. The most urgent come first, and of those the costliest."""

    def key(row: tuple[Document, Sequence[Charge]]) -> tuple[Any, ...]:
        finding, places = row
        place = (finding[key] for key in ("path", "line", "rule", "message"))
        return *urgency(places[0]), -finding["points"], *place

    return sorted(((finding_of(places, card), places) for places in findings), key=key)


def finding_of(places: Sequence[Charge], card: Scorecard) -> Document:
    """The first of its places speaks for all."""
    charge = places[0]
    where = [card.program.entries[each.source].place(each.finding.line) for each in places]
    finding, rule, (path, line) = charge.finding, charge.rule, where[0]
    units, debt = card.program.members[charge.source].facts.units, card.debt_of(charge)
    return {
        "rule": rule.name,
        "dimension": rule.dimension,
        "severity": finding.severity,
        "confidence": finding.confidence,
        "path": path,
        "line": line,
        "places": [{"path": p, "line": n} for p, n in dict.fromkeys([where[0], *sorted(where)])],
        "function": units[finding.unit].qualified_name if units else None,
        "message": finding.message,
        "fix": rule.fix,
        "points": card.account.points(debt) if debt and card.has_code else 0.0,
        "charged": bool(debt and debt.amount),
        "blocking": bool(debt and debt.blocks),
        "will_fail": finding.will_fail,
        "engines": list(charge.engines),
        "cwe": rule.cwe,
        "trace": [_step(step, charge, card) for step in finding.trace],
    }


def _step(step: Step, charge: Charge, card: Scorecard) -> Document:
    entry = card.program.entries[charge.source if step.source is None else step.source]
    path, line = entry.place(step.line)
    return {"path": path, "line": line, "text": step.text}


def _files(card: Scorecard) -> list[Document]:
    """The worst first."""
    files = []
    for sources in card.program.files:
        entries = [card.program.entries[index] for index in sources]
        if any(entry.facts and not entry.facts.is_empty for entry in entries):
            first, scores = entries[0], card.scores_of(sources)
            files.append(
                {
                    "path": first.snippet.path,
                    "name": first.snippet.name,
                    "language": first.snippet.language,
                    "substance": card.program.substance(sources),
                    "scores": scores,
                    "unmeasured": _for_nulls(scores, card.why_unmeasured(sources)),
                }
            )
    return sorted(files, key=lambda file: (file["scores"]["overall"], file["path"]))


def _listed(entry: Entry) -> Document:
    return {"path": entry.snippet.path, "skipped": entry.skipped}


def _source(entry: Entry, index: int | None, card: Scorecard) -> Document:
    snippet = entry.snippet
    facts = entry.facts if index is None else card.program.members[index].facts
    is_read = index is not None and facts and (facts.units or entry.is_companion)
    sources = [index] if index is not None and is_read else []
    classes = card.classes.of_sources(sources)
    classes["unmeasured"] |= _lacking(entry)
    return {
        "path": snippet.path,
        "line": snippet.line,
        "name": snippet.name,
        "language": snippet.language,
        "form": snippet.form,
        "role": "test" if index in card.program.roles.test_sources else "source",
        "skipped": entry.skipped,
        "syntax_valid": facts.syntax_valid if facts else None,
        "reached_lines": reached_lines(sources[0], card.program) if sources else None,
        **classes,
        "functions": _functions(sources, card),
    }


def _lacking(entry: Entry) -> dict[str, str]:
    if not entry.facts or entry.skipped:
        return {}
    names: list[str] = [name for name in DIMENSIONS if name not in entry.measured]
    names += ["syntax_valid"] * (bool(names) and entry.facts.syntax_valid is None)
    names += ["reached_lines"] * ("coverage" in names)
    return dict.fromkeys(names, entry.facts.why_unmeasured)


def _functions(sources: list[int], card: Scorecard) -> list[Document]:
    return [
        _function(unit, (index, number), card)
        for index in card.program.measuring("complexity", sources)
        for number, unit in enumerate(card.program.members[index].facts.units)
        if unit.kind != "module" or unit.statement_lines or unit.cyclomatic > 1
    ]


def _function(unit: UnitFacts, place: Place, card: Scorecard) -> Document:
    entry = card.program.entries[place[0]]
    figures, classes = unit_figures(unit, entry), card.classes.of_unit(place)
    if index := figures["maintainability_index"]:
        figures["maintainability_index"] = round(index, 1)
    if not entry.has_front_end:
        classes["unmeasured"] |= _for_nulls(figures, card.why_unmeasured(place[:1]))
    return {
        "name": unit.name,
        "qualified_name": unit.qualified_name,
        "line": entry.place(unit.line)[1],
        "end_line": entry.place(unit.end_line)[1],
        **figures,
        **classes,
    }
