"""The languages and frameworks in use, from signals that correlation weighs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from aigi_analyzers.languages import FAMILIES
from aigi_scorer._grouping import grouped
from aigi_scorer.correlation import CorrelatedTechnology, Correlation, Signal, Technology, correlate
from aigi_scorer.inputs.identify import is_code
from aigi_scorer.inputs.manifests import Declared
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.frameworks import BY_NAME, Framework, framework_of, imports_in

_WEIGHTS = {
    "content": 50,
    "import": 50,
    "shebang": 45,
    "path": 40,
    "manifest": 35,
    "fence_tag": 30,
    "prose": 10,
}
# Enough to reach the highest level. More would only lengthen the report.
_SIGNALS_KEPT = 3
_THEN, _NOW = 0, 1
_NONE = Correlation((), (), (), "")


def technologies_of(
    entries: Sequence[Entry], declared: Sequence[Declared], earlier: Sequence[str] = ()
) -> dict[str, Any]:
    """`earlier` names the frameworks of the previous layer."""
    code = [entry for entry in entries if entry.is_code]
    spoken = _languages(code)
    imported = _imported(code)
    former = {
        BY_NAME[name]: [Signal("import", name, "the previous layer", time=_THEN)]
        for name in earlier
        if name in BY_NAME and BY_NAME[name] not in imported
    }
    claimed = list(_frameworks_in_use(imported, former, declared))
    used = correlate(claimed, _WEIGHTS) if claimed else _NONE
    disputed = filter(None, map(_dispute, code))
    disputes = [c for each in disputed for c in correlate(each, _WEIGHTS).conflicts]
    return {
        "languages": [_described(each) for each in spoken],
        "frameworks": [_described(t) for t in used.technologies if BY_NAME[t.name] not in former],
        "conflicts": [conflict.to_dict() for conflict in (*disputes, *used.conflicts)],
    }


def _signals_of(entry: Entry) -> Iterator[tuple[str, Signal]]:
    """Content speaks for the language that was settled on, and above all where it parsed."""
    snippet, place = entry.snippet, entry.label
    hints = {(hint.source, hint.language) for hint in snippet.hints}
    if snippet.language and entry.facts and entry.facts.syntax_valid:
        hints.add(("content", snippet.language))
    for source, language in sorted(hints):
        if language == snippet.language or source not in ("content", "prose"):
            kind = "fence_tag" if source == "tag" else source
            yield language, Signal(kind, language, place, scope=place)


def _languages(code: Sequence[Entry]) -> list[CorrelatedTechnology]:
    signals: dict[str, list[Signal]] = {}
    for entry in code:
        if is_code(language := entry.snippet.language or "text"):
            agreeing = (signal for said, signal in _signals_of(entry) if said == language)
            signals.setdefault(language, []).extend(agreeing)
    return [_language(name, _few(signals[name])) for name in sorted(signals)]


@lru_cache(256)
def _language(name: str, signals: tuple[Signal, ...]) -> CorrelatedTechnology:
    """Languages are no rivals, and the files of a batch mostly have the same few names."""
    return correlate([Technology(name, signals, "language")], _WEIGHTS).technologies[0]


def _dispute(entry: Entry) -> list[Technology]:
    signals = [(said, signal) for said, signal in _signals_of(entry) if said != "text"]
    if len({FAMILIES.get(said, said) for said, _ in signals}) < 2:
        return []
    subject = f"language of {entry.label}"
    return [
        Technology(said, (signal,), subject=subject, family=FAMILIES.get(said))
        for said, signal in signals
    ]


def _imported(code: Sequence[Entry]) -> dict[Framework, list[Signal]]:
    found: dict[Framework, list[Signal]] = {}
    for framework, place in imports_in(code):
        signal = Signal("import", framework.name, place, scope=place, time=_NOW)
        found.setdefault(framework, []).append(signal)
    return found


def _frameworks_in_use(
    imported: Mapping[Framework, list[Signal]],
    former: Mapping[Framework, list[Signal]],
    declared: Sequence[Declared],
) -> Iterator[Technology]:
    signals = {framework: list(each) for framework, each in {**former, **imported}.items()}
    versions: dict[Framework, str | None] = {}
    for each in declared:
        framework = framework_of(each.package, each.family)
        # A manifest often still lists what the code has left behind.
        if framework and framework not in former:
            signals.setdefault(framework, []).append(
                Signal("manifest", each.package, each.manifest)
            )
            versions.setdefault(framework, each.version)
    for framework in sorted(signals, key=lambda each: each.name.lower()):
        yield Technology(
            framework.name,
            _few(signals[framework]),
            framework.category,
            versions.get(framework),
            framework.rivalry,
            framework.family,
        )


def _few(signals: Sequence[Signal]) -> tuple[Signal, ...]:
    by_type = grouped(dict.fromkeys(signals), lambda signal: signal.type)
    return tuple(signal for each in by_type.values() for signal in each[:_SIGNALS_KEPT])


def _described(found: CorrelatedTechnology) -> dict[str, Any]:
    return {
        "name": found.name,
        "category": found.technology.category,
        "version": found.technology.version,
        "confidence": found.level.lower(),
        "score": found.score,
        "sources": list(found.sources),
        "reasoning": found.reasoning,
    }
