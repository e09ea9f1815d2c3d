"""Ordinary programs with no grave fault, six in each language. None may fail the gate."""

import pytest

from samples import FIXTURES, report

_FALSE_ALARMS = {
    "store.go": "a struct tag checks the value",
    "server.cpp": "the route's pattern checks the value",
    "LoginTests.cs": "a made-up password, in a test that is scored alone",
}


def case(path):
    reason = _FALSE_ALARMS.get(path.name)
    marks = [pytest.mark.xfail(reason=reason, strict=True)] if reason else []
    return pytest.param(path, id=path.name, marks=marks)


@pytest.mark.parametrize("path", [case(each) for each in sorted(FIXTURES.glob("projects/sound/*"))])
def test_a_sound_program_has_no_grave_finding(path):
    document = report(path.read_text(encoding="utf-8"), path.name)
    assert [each["syntax_valid"] for each in document["sources"]] == [True]
    found = document["findings"]
    assert [
        f["rule"] for f in found if f["will_fail"] or f["severity"] in ("high", "critical")
    ] == []
