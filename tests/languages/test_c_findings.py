"""Each fault in C and C++ beside its nearest harmless twin."""

import re
from pathlib import Path

import pytest

from samples import report

_TEXT = (Path(__file__).parent / "fixtures" / "c_findings.txt").read_text(encoding="utf-8")
CASES = re.findall(r"^== (a\.\w+) (.*)\n((?:(?!== ).*\n)*)", _TEXT, re.MULTILINE)
_MARK = re.compile(r"// ! (.*)")


@pytest.mark.parametrize(("name", "_title", "code"), CASES, ids=[each[1] for each in CASES])
def test_the_marked_lines_are_charged_and_no_others(name, _title, code):
    expected = {
        (number, each)
        for number, line in enumerate(code.split("\n"), 1)
        for mark in _MARK.findall(line)
        for each in mark.split(", ")
    }
    found = {
        (each["line"], f"{each['rule']} {each['severity']}" + " fails" * each["will_fail"])
        for each in report(_MARK.sub("", code), name)["findings"]
        if each["confidence"] != "low" and each["dimension"] not in ("coverage", "complexity")
    }
    assert sorted(found) == sorted(expected)
