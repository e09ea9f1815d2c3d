"""Sources that take their steps together still stand alone."""

from aigi_analyzers import summary
from aigi_analyzers.analysis import analyse
from aigi_analyzers.source import Limits, Source

_SOURCES = [
    Source("export const run = (request) => eval(request.query.code);\n", "javascript", "a.js"),
    Source("export function add(a, b) { return a + b; }\n", "javascript", "b.js"),
    Source("export function stop(n) { return n; n += 1; }\n", "javascript", "c.js"),
]


def test_the_facts_are_those_of_each_source_alone():
    alone = [analyse([each], Limits())[0] for each in _SOURCES]
    assert analyse(_SOURCES, Limits()) == alone
    assert alone[0].units[1].taint.uses
    assert alone[2].findings


def test_a_source_that_fails_halfway_stops_no_other(monkeypatch):
    first, _, last = analyse(_SOURCES, Limits())
    sound = summary.contract_of

    def contract_of(unit, code):
        return 1 / 0 if unit.name == "add" else sound(unit, code)

    monkeypatch.setattr(summary, "contract_of", contract_of)
    before, failed, after = analyse(_SOURCES, Limits())
    assert failed.failure == "the analysis failed (ZeroDivisionError)"
    assert (before, after) == (first, last)
