"""Findings from several engines about one fault become one, charged once."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from aigi_analyzers.results import Finding
from aigi_analyzers.scales import CONFIDENCES, OWN_ENGINES, SEVERITIES, TYPESCRIPT, Confidence

# Correlation's levels start at 50 and 80, so one report keeps its own confidence.
_WEIGHTS: dict[Confidence, float] = {"low": 20, "medium": 55, "high": 85}
_LEVELS: dict[str, Confidence] = {"Low": "low", "Medium": "medium", "High": "high"}
_BY_LINE = ("undefined-name", "missing-export", "elided-code")
# Rules that say one thing in two ways, if they meet on a line.
_ALIKE = {"contradicted-annotation": "missing-return", "missing-await": "unknown-attribute"}


def merged(findings: Iterable[Finding]) -> Iterator[tuple[Finding, tuple[str, ...]]]:
    """Each fault, with the engines that found it."""
    faults: dict[tuple[object, ...], list[Finding]] = {}
    findings = _without_echoes(list(findings))
    unexported = {each.line for each in findings if each.rule == "missing-export"}
    for finding in findings:
        # To ty, a name that a module does not export is a member that it lacks.
        is_of_member = finding.engine == "ty" and finding.rule == "unknown-attribute"
        if is_of_member and finding.line in unexported:
            continue
        # Engines agree on the line of a missing name. Two marks for left-out code are two faults.
        site = 0 if finding.rule == "undefined-name" else finding.site
        line = finding.line if finding.rule in _BY_LINE else 0
        values = (each.value for each in finding.secrets)
        faults.setdefault((finding.rule, site, finding.subject, line, *values), []).append(finding)
    for reports in faults.values():
        lead = max(reports, key=lambda f: (f.engine in OWN_ENGINES, SEVERITIES.index(f.severity)))
        engines = tuple(sorted({each.engine for each in reports}))
        # An engine that matches the same pattern has not seen why our rule only shows it.
        is_settled = (lead.engine, lead.confidence) == ("rules", "low") or (
            lead.engine in OWN_ENGINES and set(engines) - {lead.engine} == {"bandit"}
        )
        if len(engines) > 1 and not is_settled:
            lead = replace(lead, confidence=corroborated((f.engine, f.confidence) for f in reports))
        yield lead, engines


def _without_echoes(findings: list[Finding]) -> list[Finding]:
    """TypeScript's compiler knows lines, not statements. Its word or ours stands: the graver."""
    if all(each.engine != TYPESCRIPT for each in findings):
        return findings

    def place(each: Finding) -> tuple[object, ...]:
        if each.rule == "undefined-name":
            return each.rule, each.subject
        return _ALIKE.get(each.rule, each.rule), each.line

    def gravity(each: Finding) -> tuple[bool, bool, int, bool]:
        is_charged, is_ours = each.confidence != "low", each.engine != TYPESCRIPT
        return is_charged, each.will_fail, SEVERITIES.index(each.severity), is_ours

    gravest = {place(each): each for each in sorted(findings, key=gravity)}
    # A name that is read outside its block is, to the compiler, not defined.
    unbound = {each.subject for each in findings if each.rule == "unbound-name"}
    return [
        each
        for each in findings
        if (each.engine == TYPESCRIPT) == (gravest[place(each)].engine == TYPESCRIPT)
        and not (each.engine == TYPESCRIPT and each.subject and each.subject in unbound)
    ]


def corroborated(reports: Iterable[tuple[str, Confidence]]) -> Confidence:
    """Tools that match the same pattern are one source. Data flow and a review are others."""
    from aigi_scorer.correlation import Signal, score_signals

    strongest: dict[str, Confidence] = {}
    for engine, confidence in reports:
        source = engine if engine in ("data flow", "reflection") else "pattern"
        strongest[source] = max(strongest.get(source, "low"), confidence, key=CONFIDENCES.index)
    signals = [Signal(source, weight=_WEIGHTS[level]) for source, level in strongest.items()]
    return _LEVELS[score_signals(signals).level]
