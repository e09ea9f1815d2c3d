import json
from xml.etree import ElementTree

import pytest

HEADER = "agentId,agentType,score\n"
CSV = HEADER + "a,dev,0.9\nb,dev,0.8\n"
ROWS = [
    {"agentId": "a", "agentType": "dev", "score": 0.9},
    {"agentId": "b", "agentType": "dev", "score": 0.8},
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
SAVED_AS = {
    "array": json.dumps(ROWS, indent=2),
    "wrapped": json.dumps({"scores": ROWS}),
    "lines": LINES,
    "fenced": f"```json\n{json.dumps(ROWS)}\n```\n",
    "commented": f"// run 7\n{LINES}",
    "csv": CSV,
    "commas in a heading": "agentId;agentType;score;a, b, c, d, e\na;dev;0,9\nb;dev;0,8\n",
    "fenced csv": f"```csv\n{CSV}```",
    "german": "Lauf 7;;\r\n\r\nAgent ID;Agent Type;Score\r\na;dev;0,9\r\n;;\r\nb;dev;0,80\r\n",
    "quoted commas": HEADER + 'a,dev,"0,9"\nb,dev,"0,8"\n',
    "percent": "score\tagent_type\tagent_id\n90%\tdev\ta\n80 %\tdev\tb\n".encode("utf-16"),
    "full width": HEADER + "a,dev,\uff10\uff0e\uff19\nb,DEV,0.8\n",
}


@pytest.fixture
def aggregate(run):
    return lambda text, *words: run("aggregate", "-", "--format", "json", *words, stdin=text)


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_reads_the_same(aggregate, form):
    result = aggregate(SAVED_AS[form]).json
    assert (result["scores"], result["isValid"]) == (ROWS, True)
    assert result["aggregateScore"] == pytest.approx(0.85)


def test_the_result_keeps_its_keys_and_the_callers_metadata(aggregate):
    row = {**ROWS[0], "timestamp": 1700000000123, "metadata": {"files": ["a.py"]}}
    result = aggregate(json.dumps([row])).json
    assert (result["scores"], result["timestamp"]) == ([row], 1700000000000)
    assert result.keys() >= {"outliers", "confidence", "validationErrors", "byAgentType"}
    assert (
        list(result["statistics"]) == "min max average median stddev count range variance".split()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV + "c,dev,NaN", "line 4 (c): score must be a number, not 'NaN'"),
        (CSV + "c,dev,85", "line 4 (c): score must be from 0 to 1, not 85; if it is a percentage"),
        (CSV + "c,,0.5", "line 4: no agentType"),
        (CSV + "a,dev,0.5", "line 4 (a): duplicate agentId; line 2 is the one used"),
        (CSV + "c,dev,0,5", "line 4: 4 cells under 3 headings; put a decimal comma in quotes"),
        (f"```\n{CSV}c,dev,\n```", "line 5: no score"),
        (LINES + '{"agentId": "c", "age', "line 3: not valid JSON"),
        (json.dumps([*ROWS, 7]), "row 3: expected an object"),
        (LINES + '{"agentId": "c", "agentType": "x", "score": NaN}', "line 3 (c): score must be"),
        (LINES + '{"agentId": "c", "agentType": "x", "score": true}', "line 3 (c): score must be"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_used(aggregate, text, message):
    outcome = aggregate(text)
    (error,) = outcome.json["validationErrors"]
    assert error.startswith(message)
    assert (outcome.code, outcome.json["scores"], outcome.json["isValid"]) == (0, ROWS, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("[]", "the list is empty"),
        ("hello", "not CSV with a header that includes score"),
        ('[\n{"agentId": "a"},\n]', "not valid JSON at line"),
        (HEADER + 'a,"dev,0.9\nb,dev,0.8\n', "line 2: a quote is never closed"),
        ("agentId,score,Score\na,1,0\n", "names the column score twice"),
    ],
)
def test_input_with_nothing_usable(aggregate, text, cause):
    outcome = aggregate(text)
    assert outcome.code == 2
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("text", "gate", "code"),
    [(CSV, 0.85, 0), (CSV, 0.86, 1), (CSV + "c,dev,85", 0.5, 1), ("[]", 0, 1), (CSV, 85, 2)],
)
def test_the_gate_sets_the_exit_code(aggregate, text, gate, code):
    assert aggregate(text, "--gate", gate).code == code


def test_weights_and_statistics(aggregate):
    names = ("geometric-mean", "median-deviation", "trimmed-mean", "statistics:harmonic_mean")
    result = aggregate(CSV, "--weight", "a=3", *(f"--statistic={name}" for name in names)).json
    assert result["weighted"]["contributionMap"] == pytest.approx({"a": 0.675, "b": 0.2})
    expected = [0.72**0.5, 0.05, 0.85, 1.44 / 1.7]
    assert list(result["customStatistics"].values()) == pytest.approx(expected)


def test_the_text_names_what_needs_a_look(run):
    text = run("aggregate", "-", stdin=CSV + "c,dev,0.9\nd,dev,0.85\ne\x1b,qa,0.1\n").out
    assert text.startswith("Aggregate score 0.710 from 5 agents")
    assert "Outliers:\n  e\\x1b (qa) 0.100" in text
    assert "Low performers" in text


def test_history_gives_a_trend_a_forecast_and_a_chart(run, aggregate, tmp_path):
    history = ("--history", "runs.db", "--task", "a<b")
    aggregate(CSV, "--history", "runs.db", "--task", "another")
    for score in (0.9, 0.8, 0.72):
        found = aggregate(f"{HEADER}a,dev,{score}", *history).json["history"]
    assert (found["recordedAs"], found["trend"]["direction"]) == (3, "falling")
    assert found["forecast"]["low"] < 0.63 < found["forecast"]["high"]
    assert found["regressions"][0]["size"] == pytest.approx(0.18)

    shown = run("aggregate", *history, "--chart", "runs.svg", "--gate", 0.85)
    assert shown.code == 1
    assert "█▄▁  0.720 at iteration 3" in shown.out
    chart = ElementTree.parse(tmp_path / "runs.svg")
    points = chart.find("{*}polyline").get("points").split()
    depths = [float(point.split(",")[1]) for point in points]
    assert (depths[1] - depths[0]) / (depths[2] - depths[1]) == pytest.approx(10 / 8, 0.01)
    assert chart.find("{*}title").text.endswith("a<b")


@pytest.mark.parametrize(
    "option",
    [
        "--gate=85",
        "--low=2",
        "--multiplier=-1",
        "--weight=a",
        "--statistic=mode",
        "--statistic=math:pi",
        "--tolerance=inf",
        "--iteration=-1",
        "--chart=missing/runs.svg",
        "--chart=runs.db",
    ],
)
def test_a_refused_option_records_nothing(aggregate, tmp_path, option):
    assert aggregate(CSV, "--history", "runs.db", option).code == 2
    assert not (tmp_path / "runs.db").exists()


def test_a_recorded_iteration_can_be_shown_again(run, aggregate):
    aggregate('agentId,agentType,score,metadata\na,dev,0.5,"{""try"": 1}"', "--history", "runs.db")
    aggregate(CSV, "--history", "runs.db")
    show = ("aggregate", "--history", "runs.db", "--format", "json", "--iteration")
    assert run(*show, 1).json["scores"] == [{**ROWS[0], "score": 0.5, "metadata": {"try": 1}}]
    assert "nothing is recorded for iteration 9" in run(*show, 9).err
