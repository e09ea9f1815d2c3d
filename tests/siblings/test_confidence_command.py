import json

import pytest

FACTORS = {
    "reasoning": 0.8,
    "sources": 0.6,
    "consistency": 0.7,
    "completeness": 0.5,
    "uncertainty": 0.4,
}
REQUEST = {"task_type": "research", "factors": FACTORS}
HISTORY = ("--history", "runs.db")


@pytest.fixture
def confidence(run):
    def confidence(given, *words):
        text = given if isinstance(given, str) else json.dumps(given)
        return run("confidence", "-", "--format", "json", *words, stdin=text)

    return confidence


def test_the_result(confidence):
    result = confidence(REQUEST, "--model-bias", 0.2).json
    assert (result["raw"], result["calibrated"], result["action"]) == (0.615, 0.492, "reject")
    assert (result["interval"], result["flags"]) == ([0.442, 0.542], [])
    assert result["factors"]["sources"] == {"score": 0.6, "weight": 0.35, "contribution": 34.1}
    assert [weak["factor"] for weak in result["weakest"]] == ["uncertainty", "completeness"]
    assert result["metadata"]["timestamp"] == "2023-11-14T22:13:20Z"
    assert result["metadata"]["model_version"].startswith("aigi-scorer ")


def test_the_text(run):
    text = run("confidence", "-", stdin=json.dumps(REQUEST)).out
    assert text.startswith("Iterate: confidence 0.615")
    assert "To improve:\n  uncertainty: " in text


def test_a_markdown_file_is_one_text(run, write, confidence):
    text = "[The report](https://example.test) may be wrong."
    write({"answer.md": text})
    assert (
        run("confidence", "answer.md", "--format", "json").json == confidence({"text": text}).json
    )


def test_a_spreadsheet_with_one_bad_row(confidence):
    header = ";".join([*FACTORS, "Safety task"])
    outcome = confidence(f"{header}\n0,8;0,6;0,7;0,5;0,4;WAHR\n85;0,6;0,7;0,5;0,4;\n")
    good, bad = outcome.json
    assert (good["raw"], outcome.code) == (0.63, 2)
    assert bad["error"].startswith("line 3: the factor reasoning must be from 0 to 1, not 85")
    assert bad["error"] in outcome.err


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "the list is empty"),
        ({"text": " "}, "nothing to rate"),
        ({"text": 7}, "text must be a string"),
        ({"factors": [0.5]}, "factors: expected an object"),
        ({"factors": {"reasoning": 0.5}}, "no value for sources, consistency"),
        ({"factors": {**FACTORS, "style": 1}}, "style is not one of"),
        ({"factors": {**FACTORS, "sources": float("nan")}}, "sources must be from 0 to 1"),
        ({"factors": {**FACTORS, "sources": True}}, "sources must be a number"),
        ({**REQUEST, "historical_accuracy": 65}, "if it is a percentage, write 0.65"),
        ({**REQUEST, "safety_task": "maybe"}, "safety_task must be true or false"),
        ({**REQUEST, "model_bias": -0.05}, "model_bias must be from 0 to 1"),
    ],
)
def test_bad_input(confidence, given, cause):
    outcome = confidence(given)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err


def test_a_misspelt_key_and_a_repeated_id_are_flagged(confidence):
    first, second = confidence([{**REQUEST, "id": 1, "saftey": True}, {**REQUEST, "id": 1}]).json
    assert first["flags"][0]["message"].endswith("ignored: saftey")
    assert second["flags"][0]["message"].startswith("row 1 has this id too")


def test_history_reveals_gaming_across_runs(confidence):
    requests = [{"factors": dict.fromkeys(FACTORS, value)} for value in (0.855, 0.86, 0.865)]
    actions = [confidence(request, *HISTORY).json["action"] for request in requests]
    assert actions == ["accept", "accept", "review"]


def test_rate_then_record_by_id_then_fit(run, confidence):
    confidence([{**REQUEST, "id": f"r{n}"} for n in range(20)], *HISTORY)
    marks = "id,correct\n" + "".join(f"r{n},{'yes' if n else 'no'}\n" for n in range(20))
    (standing,) = confidence(marks, *HISTORY, "--outcomes").json["tasks"]
    assert (standing["task"], standing["accuracy"]) == ("research", 0.95)
    assert standing["drift"]["status"] == "detected"

    confidence(marks, *HISTORY, "--outcomes")
    assert run("confidence", *HISTORY, "--fit").out.startswith("research: 20 outcomes, 95% right")
    assert confidence(REQUEST, *HISTORY).json["calibrated"] == pytest.approx(0.92, abs=0.01)
    assert confidence({"factors": FACTORS}, *HISTORY).json["calibrated"] == 0.64


def test_bad_outcomes_are_named_and_the_rest_recorded(confidence):
    marks = "id,stated,correct\na,0.9,1\na,0.9,0\nb,0.9,\nc,,1\nd,90,1\n"
    outcome = confidence(marks, *HISTORY, "--outcomes")
    assert (outcome.code, outcome.json["recorded"]) == (2, 1)
    assert outcome.json["errors"] == [
        "line 3: duplicate id a; line 2 is the one used",
        "line 4: no value for correct: say true or false",
        "line 5: no rating is kept under the id c: give raw or stated",
        "line 6: stated must be from 0 to 1, not 90; if it is a percentage, write 0.9",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [((), "give a FILE"), (("-", "--outcomes"), "need --history"), (HISTORY, "no outcome")],
)
def test_wrong_usage(run, words, cause):
    outcome = run("confidence", *words)
    assert outcome.code == 2
    assert cause in outcome.err


def test_stated_confidence_counts_once_it_is_fitted(run, confidence):
    answer = {"text": "The answer is B.", "task": "quiz", "stated": 1.0, "model": "small"}
    assert "stated_unused" in [flag["name"] for flag in confidence(answer).json["flags"]]
    marked = [{**answer, "correct": n < 30} for n in range(100)]
    fit = run("confidence", "-", *HISTORY, "--outcomes", "--fit", stdin=json.dumps(marked))
    assert "fitted to 100 (raw, stated); held-out calibration error 0.00" in fit.out
    result = confidence(answer, *HISTORY).json
    assert result["calibrated"] == pytest.approx(0.3, abs=0.01)
    assert not {"heuristic", "stated_unused"} & {flag["name"] for flag in result["flags"]}


def test_evidence_about_code(confidence):
    names = "checks_run names_resolved tag_agreement whole_code questions_answered".split()
    result = confidence({"code_evidence": dict.fromkeys(names, 1) | {"tag_agreement": 0}}).json
    assert (result["raw"], result["metadata"]["factors_from"]) == (0.7, "code")
