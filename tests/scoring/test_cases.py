"""Inputs that peer tools got wrong. The answers are model-labelled."""

import json
from pathlib import Path

import pytest

from samples import validate

ROWS = (Path(__file__).parents[1] / "fixtures" / "cases.jsonl").read_bytes().splitlines()
CASES = list(map(json.loads, ROWS))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_case(case, run, write):
    write({case["filename"]: case["content"]})
    report = validate(run("check", case["filename"], "--format", "json").json, "report")
    expect, sources = case["expect"], report["sources"]
    if "functions" in expect:
        found = {f["name"]: f for s in sources for f in s["functions"] if f["name"][0] != "<"}
        assert found.keys() == expect["functions"].keys()
        for name, counts in expect["functions"].items():
            assert {key: found[name][key] for key in counts} == counts
    if "blocks" in expect:
        blocks = [{"language": s["language"], "first_line": s["line"]} for s in sources]
        assert blocks == expect["blocks"]
    if "syntax_valid" in expect:
        assert {s["syntax_valid"] for s in sources if not s["skipped"]} == {expect["syntax_valid"]}
    if "security_findings" in expect:
        is_clean = report["aggregate_scores"]["security"] == 100
        assert is_clean == (expect["security_findings"] == "none")
