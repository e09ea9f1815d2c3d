"""Sort a scorecard's findings into those that count and those that do not."""

from collections.abc import Container, Iterable, Sequence

from msgspec import Struct

from aigi_analyzers.rules.complexity.complex_function import COMPLEX_FUNCTION
from aigi_analyzers.rules.correctness.failing_test import FAILING_TEST
from aigi_analyzers.rules.correctness.not_analysed import NOT_ANALYSED
from aigi_analyzers.rules.correctness.weakened_test import WEAKENED_TEST
from aigi_analyzers.rules.coverage.untested_code import UNTESTED_CODE
from aigi_scorer.gating.baseline import deletions_in, own_baselines, read_baseline
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.ignores import Ignored, ignored_in
from aigi_scorer.gating.past import Past
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.working_tree import working_tree
from aigi_scorer.matching.findings import Fingerprint, earlier_among, fingerprints_of, is_worse
from aigi_scorer.matching.functions import earlier_flows, functions_in, is_markedly_harder
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.checking import card_of
from aigi_scorer.pipeline.gathering import is_inexcusable
from aigi_scorer.scoring.causes import by_cause
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.scorecard import Scorecard


class Gated(Struct, frozen=True, kw_only=True):
    gate: Gate
    project: Project
    card: Scorecard
    fingerprints: dict[Charge, Fingerprint]
    """Of every finding that no comment excuses."""
    listed: list[Charge]
    failing: set[Charge]
    ignored: Ignored
    known: int
    earlier: dict[Charge, str]
    """What a function that is over `complexity_max` measured before, in words."""


def gated(
    card: Scorecard, project: Project, gate: Gate, analyser: Analyser, excused: Container[str] = ()
) -> Gated:
    """In the `excused` files, which are generated or only illustrate, just real harm counts."""
    fingerprints, compared, ignored = _excusing(card, gate, gate.pasts)

    def fails(charge: Charge) -> bool:
        if fingerprints[charge].cyclomatic and _is_held_to_limit(charge, card, gate):
            return True
        return bool(charge.debt) and charge.finding.severity in gate.severities

    concerned = [
        charge
        for charge in fingerprints
        if gate.concerns([card.from_root(path) for path in paths_of(charge, card)])
        and (paths_of(charge, card)[0] not in excused or _does_harm(charge, card))
    ]
    if gate.is_hook:
        concerned = [c for c in concerned if c.rule in (NOT_ANALYSED, WEAKENED_TEST) or fails(c)]
    old, earlier = _old(card, concerned, compared, project, gate, analyser)
    listed = [charge for charge in concerned if charge not in old]
    return Gated(
        gate=gate,
        project=project,
        # A hook may be given the files in batches, and says the same of each however they fall.
        card=card if gate.is_hook else card.excusing(set(card.charges).difference(listed)),
        fingerprints=fingerprints,
        listed=listed,
        failing={charge for charge in listed if fails(charge)},
        ignored=ignored,
        known=len(by_cause(old.intersection(concerned))),
        earlier=earlier,
    )


def may_fail_untested(gate: Gate, project: Project, names: Iterable[str]) -> bool:
    """Whether code can fail the gate for want of tests, in one of some files."""
    scopes = {folder: each for name in names for folder, each in project.scopes(name)}.values()
    tables = (
        table for each in scopes for table in (each.rules, *(o.rules for o in each.overrides))
    )
    levels = {UNTESTED_CODE.severity, *(table.get(UNTESTED_CODE.name) for table in tables)}
    return not levels.isdisjoint(gate.severities)


def paths_of(charge: Charge, card: Scorecard) -> list[str]:
    """Its own file first. A new call may be what makes an old line in another file a fault."""
    sources = (charge.source, *(s.source for s in charge.finding.trace if s.source is not None))
    return [card.program.entries[each].snippet.path for each in sources]


def _old(
    card: Scorecard,
    concerned: Sequence[Charge],
    fingerprints: dict[Charge, Fingerprint],
    project: Project,
    gate: Gate,
    analyser: Analyser,
) -> tuple[set[Charge], dict[Charge, str]]:
    """Those that a baseline or an earlier commit has, and what complex functions measured there."""
    if not (concerned and (gate.baseline or gate.is_of_a_change)):
        return set(), {}
    is_deleted = deletions_in(project)
    figures: dict[Charge, str] = {}

    def may_have_moved(name: str) -> bool:
        return any(name in past.changed for past in gate.pasts) or is_deleted(name)

    def among(known: list[Fingerprint]) -> set[Charge]:
        twins = earlier_among(list(fingerprints.values()), known, may_have_moved)
        pairs = {charge: then for charge, then in zip(fingerprints, twins, strict=True) if then}
        for charge, then in pairs.items():
            if fingerprints[charge].cyclomatic and (figure := then.flow or then.cyclomatic):
                name = "flow" if then.flow else "cyclomatic"
                figures.setdefault(charge, f"its {name} complexity was {figure}")
        same = {c for c, then in pairs.items() if not is_worse(then, fingerprints[c])}
        wholly = {(c.source, c.cause) for c in same if c.cause and pairs[c].is_every_use}
        return same.union(c for c in fingerprints if (c.source, c.cause) in wholly)

    def held_by(earlier: Scorecard, past: Past) -> set[Charge]:
        # A function may have been under every limit, and so have had no finding.
        flows = _flows_at(past, earlier, card, fingerprints)
        for charge, flow in flows.items():
            figures.setdefault(charge, f"its flow complexity was {flow}")
        _, known, _ = _excusing(earlier, gate)
        return among(list(known.values())).union(
            charge
            for charge, flow in flows.items()
            if not is_markedly_harder(flow, fingerprints[charge].flow, fingerprints[charge].limit)
        )

    def had_at(past: Past) -> Iterable[Charge]:
        then = past.entries(card.entries, project, analyser)
        is_same = [e for e in then if e.facts] == card.program.entries
        if is_same and not past.has_other_surroundings(project):
            return fingerprints
        # Most often that is all, and a function's own file shows how complex it was.
        if gate.is_hook and all(charge.rule is COMPLEX_FUNCTION for charge in concerned):
            held = held_by(_own_files_at(then, card, concerned, project), past)
            if held.issuperset(concerned):
                return held
        checkout = past.checkout(card.program.checkout or working_tree(project))
        follows = card.follows_tests
        return held_by(
            card_of(then, project, follows_tests=follows, checkout=checkout, analyser=analyser),
            past,
        )

    old = {charge for past in gate.pasts for charge in had_at(past)}
    old = {charge for charge in old if fingerprints[charge].path not in gate.in_full}
    paths = {fingerprint.path for fingerprint in fingerprints.values()}
    old |= among(read_baseline(gate.baseline) if gate.baseline else own_baselines(project, paths))
    old = {charge for charge in old if charge.rule not in (FAILING_TEST, WEAKENED_TEST)}
    # Nothing is known of what could not be analysed, so only a change that left it alone is spared.
    unread = {
        charge: fingerprint.path
        for charge, fingerprint in fingerprints.items()
        if charge.rule is NOT_ANALYSED
    }
    spared = (
        c for c, path in unread.items() if gate.is_unchanged(path) and path not in gate.in_full
    )
    return old.difference(unread).union(spared), figures


def _own_files_at(
    then: list[Entry], card: Scorecard, concerned: Sequence[Charge], project: Project
) -> Scorecard:
    """The files of some charges and those that have changed, apart from the rest."""
    paths = {paths_of(charge, card)[0] for charge in concerned}
    same = {each for each in card.entries if each.snippet.path not in paths}
    return Scorecard(
        [each for each in then if each not in same],
        project.settings,
        from_root=card.from_root,
        scopes=project.scopes,
        follows_tests=False,
    )


def _flows_at(
    past: Past, earlier: Scorecard, card: Scorecard, fingerprints: dict[Charge, Fingerprint]
) -> dict[Charge, int]:
    """The flow complexity then, of the functions in changed files that are over the limit now."""
    olds, news = (
        list(functions_in(each, lambda path: not past.has_unchanged(path)))
        for each in (earlier, card)
    )
    flows = earlier_flows(olds, news)
    over = {c: (c.source, c.finding.unit) for c, each in fingerprints.items() if each.cyclomatic}
    return {charge: flows[place] for charge, place in over.items() if place in flows}


def _excusing(
    card: Scorecard, gate: Gate, pasts: Sequence[Past] = ()
) -> tuple[dict[Charge, Fingerprint], dict[Charge, Fingerprint], Ignored]:
    """The findings that no comment excuses, those to compare between versions, and the comments."""
    every = fingerprints_of(card)
    as_of = pasts[0] if pasts and gate.is_for_an_agent else None
    ignored = ignored_in(card, list(every), as_of)
    unexcused = {charge: each for charge, each in every.items() if charge not in ignored.charges}
    # A comment that moved with its code is not heeded, and its finding is still not new.
    return unexcused, every if gate.is_for_an_agent else unexcused, ignored


def _does_harm(charge: Charge, card: Scorecard) -> bool:
    """A block of a manual need not parse or run."""
    is_block = card.program.entries[charge.source].snippet.is_in_answer
    return is_inexcusable(charge) and (charge.rule.dimension == "security" or not is_block)


def _is_held_to_limit(charge: Charge, card: Scorecard, gate: Gate) -> bool:
    """Owners seldom split a function that is of low severity: it is flat, or short of a tangle."""
    is_spared = gate.wants_a_tangle and charge.finding.severity == "low"
    is_chosen = card.setting("complexity_max", charge.source) is not None
    return gate.limits_complexity and (is_chosen or not is_spared)
