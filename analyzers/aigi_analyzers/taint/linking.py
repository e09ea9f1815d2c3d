"""Findings that need the taint summaries of several units, in one source or many."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.layouts import DEVELOPMENT_SERVER
from aigi_analyzers.knowledge.protocols import names_a_protocol
from aigi_analyzers.languages.parsed import within_stack
from aigi_analyzers.linking import Findings, Member, Place, is_live
from aigi_analyzers.linking.call_graph import CallGraph
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding, Step
from aigi_analyzers.scales import CONFIDENCES, OWN_ENGINES, SEVERITIES
from aigi_analyzers.source import Limits, Sanitiser
from aigi_analyzers.taint.guarding import unguarded_routes
from aigi_analyzers.taint.labels import CALLERS, OUTSIDE
from aigi_analyzers.taint.sanitisers import Sanitisers
from aigi_analyzers.taint.summary import SinkUse, TaintLabel
from aigi_analyzers.taint.tracing import Tracer
from aigi_analyzers.taint.verdicts import (
    RULE_OF,
    Verdict,
    is_evident,
    is_from_within,
    names_collection,
    verdicts_on,
)

# A password's fast hash is that fault, whether or not the hash is broken too.
_COVERS = {"weak-password-hash": "weak-cryptography", "path-traversal": "risky-call"}

_STORES_NO_PASSWORD = regex(r"(?i)cache|etag|fingerprint|pwned|breach|leak|checksum")
_SUPERSEDED = regex(r"[Ll]egacy|(?<![A-Za-z])old(?![a-z])|Old(?![a-z])|[vV]1(?!\d)")
_SLOW_HASH = regex(r"(?i)bcrypt|argon2|\bscrypt|pbkdf2|passlib")
_Ways = dict[tuple[str, int, int], tuple[int, Finding]]
"""By rule, source and line, the finding that the line is on the way to, with its source."""


def linked(
    findings: Findings, graph: CallGraph, sanitisers: Sequence[tuple[Sanitiser, ...]]
) -> Findings:
    members, tracer = graph.members, Tracer(graph, Sanitisers(graph, sanitisers))
    judge = _Judge(graph, tracer)
    with within_stack(Limits()):
        judged = [(place, use, judge.verdicts(place[0], use)) for place, use in _uses(members)]
    ours: list[list[Finding]] = [[] for _ in members]
    ways: _Ways = {}
    for place, use, verdicts in sorted(judged, key=lambda each: each[1].form == "draft"):
        if verdicts and not _is_charged(place[0], use, verdicts[0][1], ways, tracer):
            finding = _finding(place, use, verdicts, tracer, members)
            ours[place[0]].append(finding)
            # What is only shown stands for no other finding, or it would hide one that is charged.
            charged = (label for verdict, label in verdicts if verdict.confidence != "low")
            for key, line, _ in (step for label in charged for step in label.trace):
                way = (finding.rule, tracer.source_of(key, place[0]), line)
                ways.setdefault(way, (place[0], finding))
    for index, finding in unguarded_routes(members):
        ours[index].append(finding)
    examined = {(place[0], RULE_OF.get(use.kind), use.site) for place, use, _ in judged}
    return [
        (*ours[index], *_reconciled(index, others, ours[index], ways, examined))
        for index, others in enumerate(findings)
    ]


def _is_charged(source: int, use: SinkUse, label: TaintLabel, ways: _Ways, tracer: Tracer) -> bool:
    """A query is one fault where it is built and run, a draw however many names it goes by, and a
    secret however many lines of the functions that it is handed to write it out."""
    if use.kind == "token" or (use.kind == "log" and label.calls):
        key, line, _ = label.trace[0]
        rule = "guessable-token" if use.kind == "token" else "exposed-secret"
        return (rule, tracer.source_of(key, source), line) in ways
    return use.form == "draft" and ("sql-injection", source, use.line) in ways


def _uses(members: Sequence[Member]) -> list[tuple[Place, SinkUse]]:
    """In an order that no reordering of the sources changes, for the sake of cycles."""
    units = [
        (unit.qualified_name, member.source.name or "", unit.shape, index, number)
        for index, member in enumerate(members)
        for number, unit in enumerate(member.facts.units)
        if unit.taint.uses and is_live(unit)
    ]
    return [
        ((index, number), use)
        for *_, index, number in sorted(units)
        for use in members[index].facts.units[number].taint.uses
    ]


class _Judge:
    """Whether a sink is what its name says, and what reaches it."""

    def __init__(self, graph: CallGraph, tracer: Tracer) -> None:
        self._graph, self._tracer = graph, tracer
        self._store_users = Memoised(self._find_store_users)

    def verdicts(self, source: int, use: SinkUse) -> list[tuple[Verdict, TaintLabel]]:
        tracer, labels = self._tracer, []
        for label in tracer.origins(source, use.labels):
            if label.is_spliced:
                before, after = (tracer.filled(source, e) for e in (label.before, label.after))
                label = replace(label, before=before, after=after)
            if use.kind == "nosql" and use.form == "vague" and not self._sees_store(source):
                if not (self._store_users() or names_collection(use.sink)):
                    continue
                label = replace(label, is_possible=True)
            labels.append(label)
        found = verdicts_on(use, labels)
        return found if found and self._is_sink(source, use) else []

    def _is_sink(self, source: int, use: SinkUse) -> bool:
        if use.kind == "nosql" and self._tracer.strips_operators:
            return False
        edges = self._graph.edges(source, use.callee) if use.callee else ()
        return not any(each.is_certain for each in edges)

    def _sees_store(self, source: int) -> bool:
        return any(self._store_users() & each for each in self._graph.in_view(source))

    def _find_store_users(self) -> set[int]:
        return {
            index
            for index, member in enumerate(self._graph.members)
            for each in member.facts.dependencies
            if each.module in knowledge_of(member.source.language).security.document_stores
        }


def _finding(
    place: Place,
    use: SinkUse,
    verdicts: list[tuple[Verdict, TaintLabel]],
    tracer: Tracer,
    members: Sequence[Member],
) -> Finding:
    verdict, label = max(verdicts, key=lambda each: _gravity(*each))
    index, number = place
    steps = [Step(line, text, tracer.source_of(key, index)) for key, line, text in label.trace]
    end = f"reaches `{use.sink}`" if use.sink and " " not in use.sink else "is used here"
    steps.append(Step(use.line, end, index))
    unit = members[index].facts.units[number]
    is_imposed = verdict.rule == "weak-password-hash" and names_a_protocol(
        unit.qualified_name, label.secret, *unit.mentions
    )
    is_attack = use.kind in RULE_OF
    is_local = is_attack and DEVELOPMENT_SERVER.search(members[index].source.name or "")
    is_internal = is_local or _is_internal(use, label, unit.name, members[index])
    if verdict.confidence == "high" and is_internal:
        verdict = replace(verdict, confidence="medium")
    # Code from a string stands, as a whole, on the line that runs it.
    is_payload = unit.taint.key >> 32 != members[index].facts.units[0].taint.key >> 32
    return Finding(
        verdict.rule,
        unit.line if is_payload else use.line,
        verdict.message,
        verdict.severity,
        "low" if is_imposed else verdict.confidence,
        unit=number,
        site=-use.site - (number << 32) if is_payload else use.site,
        shape=use.shape,
        engine="data flow",
        is_evident=is_evident(use, label, verdict),
        is_unproven=is_attack and label.root == "remote" and verdict.confidence == "medium",
        is_from_within=bool(is_local) or all(is_from_within(use, each) for _, each in verdicts),
        trace=() if is_payload else tuple(step for step, _ in groupby(steps)),
    )


def _is_internal(use: SinkUse, label: TaintLabel, function: str, member: Member) -> bool:
    path = member.source.name or ""
    if use.kind == "digest":
        is_borrowed = label.root not in OUTSIDE and _is_client(member)
        # Beside a slow hash, a fast one reads what was stored before that was brought in.
        is_superseded = _SUPERSEDED.search(
            f"{path.rpartition('/')[2]} {function}"
        ) or _has_slow_hash(member)
        return bool(is_borrowed or is_superseded or _STORES_NO_PASSWORD.search(function))
    # A private helper that nothing calls is given nobody's text.
    return label.root in CALLERS and function.startswith(("_", "#")) and function[-1] != "_"


def _has_slow_hash(member: Member) -> bool:
    modules = (each.module for each in member.facts.dependencies)
    names = (name for unit in member.facts.units for name in unit.mentions)
    return any(map(_SLOW_HASH.search, (*modules, *names)))


def _is_client(member: Member) -> bool:
    """It signs in to another server, which says how the password is to be hashed."""
    return any(use.kind == "request" for unit in member.facts.units for use in unit.taint.uses)


def _gravity(verdict: Verdict, label: TaintLabel) -> tuple[int, ...]:
    rank = SEVERITIES.index(verdict.severity), CONFIDENCES.index(verdict.confidence)
    return verdict.confidence != "low", *rank, label.root != "unknown", bool(label.name)


def _reconciled(
    index: int,
    others: Sequence[Finding],
    ours: list[Finding],
    ways: _Ways,
    examined: set[tuple[int, str | None, int]],
) -> Iterator[Finding]:
    """A pattern's finding backs ours, or falls where the data was followed and is harmless."""
    sites = {(each.rule, each.site): each for each in ours}
    covered = {(_COVERS.get(each.rule), each.line) for each in ours}
    for finding in others:
        if (finding.rule, finding.line) in covered:
            continue
        if finding.rule not in RULE_OF.values():
            yield finding
        elif twin := sites.get((finding.rule, finding.site)):
            # Fixed code in a string is charged only where nothing worse reaches the call.
            # A pattern knows less than we do, so it cannot raise what is only shown.
            is_witness = finding.engine not in OWN_ENGINES and twin.confidence != "low"
            yield from [finding] if is_witness else []
        elif finding.engine in OWN_ENGINES:
            yield finding
        elif way := ways.get((finding.rule, index, finding.line)):
            home, twin = way
            yield from (
                [replace(finding, site=twin.site)]
                if home == index and twin.confidence != "low"
                else []
            )
        elif (index, finding.rule, finding.site) not in examined and finding.rule != RULE_OF["sql"]:
            yield finding
