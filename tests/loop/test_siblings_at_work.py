"""For each sibling module, a result of `layer` that would differ without it."""

import pytest

from aigi_scorer.scoring.frameworks import BY_NAME
from samples import CLEAN, INJECTS, block

UNREAD = "total :: [Int] -> Int\ntotal prices = foldr (+) 0 prices\n"


def responses(*blocks):
    return "".join(f"## Response {number}\n{text}" for number, text in enumerate(blocks, 1))


def test_correlation_charges_one_fault_once(layer):
    found = layer(block(INJECTS))
    (finding,) = (each for each in found["findings"] if each["dimension"] == "security")
    assert finding["engines"] == ["bandit", "data flow"]
    assert found["aggregate_scores"]["security"] == 40


def test_correlation_weighs_an_import_with_a_manifest_above_either(layer):
    found = layer(files={"a.py": INJECTS, "requirements.txt": "Flask==3.0.1\npytest\n"})
    named = {each["name"]: each for each in found["technologies"]["frameworks"]}
    assert (named["Flask"]["confidence"], named["Flask"]["version"]) == ("high", "3.0.1")
    assert named["pytest"]["confidence"] == "low"
    assert len(BY_NAME) >= 25


def test_correlation_shows_a_wrong_tag(layer):
    found = layer(block(CLEAN, tag="javascript"))["technologies"]
    assert [each["name"] for each in found["languages"]] == ["python"]
    assert [each["primary"] for each in found["conflicts"]] == ["python"]


def test_correlation_shows_a_migration(layer, strict):
    layer(files={"a.py": "from flask import Flask\n" + CLEAN})
    (conflict,) = layer(files={"a.py": "from fastapi import FastAPI\n" + CLEAN})["technologies"][
        "conflicts"
    ]
    assert (conflict["resolution"], conflict["primary"]) == ("temporal_context", "FastAPI")


def test_confidence_vetoes_a_layer_that_was_mostly_unread(layer):
    found = layer(block(CLEAN) + block(UNREAD * 20, tag="haskell"))
    assert found["aggregate_scores"]["overall"] > 90
    assert found["confidence"]["responses"]["response_1"]["action"] == "reject"
    assert found["reason"] == "insufficient_evidence"


@pytest.mark.parametrize(("gate", "reason"), [(0.85, "baseline"), (0.8, "excellent")])
def test_aggregation_gates_excellence_and_names_the_outlier(layer, write, gate, reason):
    write({"aigi-scorer.toml": f"trust_gate = {gate}"})
    sound = [block(f"def f{n}(a):\n    return a.x{n} if a else a.y()\n") for n in range(3)]
    found = layer(responses(*sound, block(UNREAD, tag="haskell")))
    assert found["reason"] == reason
    assert (
        found["confidence"]["outliers"] == found["confidence"]["low_performers"] == ["response_4"]
    )


def test_the_confidence_command_rates_code_as_layer_does(layer, run):
    rated = layer(block("    return helper(rows) if rows else other\n"))["confidence"]["aggregate"]
    outcome = run("confidence", "--code", "responses_LS1.md", "--format", "json")
    assert rated == round(outcome.json["calibrated"], 3) < 0.85
