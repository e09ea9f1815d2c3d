"""Rust: what the front end reads, the classes that it gives, and the faults that are found."""

import re
from pathlib import Path

import pytest

from samples import report

_FAULTS = re.split(r"(?m)^==(.*)\n", (Path(__file__).parent / "rust_faults.txt").read_text("utf-8"))


def faults_in(code):
    document = report(code, "lib.rs")
    assert document["status"] != "incomplete"
    return sorted(
        f"{each['rule']}:{each['severity']}"
        for each in document["findings"]
        if each["dimension"] in ("security", "correctness", "performance")
    )


@pytest.mark.parametrize(
    ("expected", "code"),
    list(zip(_FAULTS[1::2], _FAULTS[2::2], strict=True)),
    ids=[f"{number}{each}" for number, each in enumerate(_FAULTS[1::2])],
)
def test_a_case_gives_its_findings_and_no_others(expected, code):
    assert faults_in(code) == sorted(expected.split())
