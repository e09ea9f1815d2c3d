"""Sources that are measured on only some dimensions, and what they do to the rest."""

from itertools import product

import pytest

from aigi_analyzers.scales import DIMENSIONS
from samples import CLEAN, SLOW, TANGLED, block, report, rules, scores

BRANCHES = "".join(f"  cost += {n} if order.weight > {n}\n" for n in range(14))
RUBY = f"def ship(order)\n  cost = 0\n{BRANCHES}  cost\nend\n"
PLAIN_RUBY = "def half(number)\n  number > 0 ? number / 2 : 0\nend\n"
LEAK = "db:\n  password: fern-Gate-7731\n"
COMPANIONS = {
    "install": block("sudo apt-get update\npip install requests\nnpm ci && npm test\n", tag="bash"),
    "data": block("port: 80\nhost: db\n", tag="yaml"),
    "secret": block(LEAK, tag="yaml"),
    "dockerfile": block('FROM alpine:3.20\nUSER app\nCMD ["app"]\n', tag="dockerfile"),
}


def measured(document):
    return [name for name in DIMENSIONS if document["aggregate_scores"][name] is not None]


def test_what_no_source_measures_is_null_with_its_reason():
    found = report(RUBY, "ship.rb")
    (source,), (file,) = found["sources"], found["files"]
    assert (measured(found), rules(found)) == (["complexity"], ["complex-function"])
    assert found["aggregate_scores"]["overall"] == found["aggregate_scores"]["complexity"] < 100
    for holder in (found, file, source):
        assert all("ruby" in holder["unmeasured"][name] for name in DIMENSIONS[1:])
    assert (source["skipped"], source["syntax_valid"]) == (None, None)


def test_points_are_those_of_the_measured_dimensions():
    found = report(RUBY, "ship.rb")
    lost = 100 - found["aggregate_scores"]["overall"]
    assert found["findings"][0]["points"] == pytest.approx(lost, abs=0.1)


def test_a_dimension_with_no_weight_still_gives_an_overall():
    found = report(RUBY, "ship.rb", weights={"complexity": 0})["aggregate_scores"]
    assert found["overall"] == found["complexity"]


def test_a_source_dilutes_only_the_dimensions_that_it_measures():
    sums = (f"a {one} b {two} c {three} d" for one, two, three in product("+-*/%", repeat=3))
    bulk = "".join(f"def f(a)\n  return 0 if {each}\nend\n" for each in sums)
    alone, beside = scores(SLOW + TANGLED), scores({"a.py": SLOW + TANGLED, "b.rb": bulk})
    assert beside["complexity"] > alone["complexity"]
    assert [beside[name] for name in DIMENSIONS[1:]] == [alone[name] for name in DIMENSIONS[1:]]


@pytest.mark.parametrize("companion", COMPANIONS)
@pytest.mark.parametrize(("code", "tag"), [(SLOW + TANGLED, "python"), (RUBY, "ruby")])
def test_a_companion_lifts_neither_a_score_nor_the_confidence(layer, companion, code, tag):
    alone = layer(block(code, tag=tag))
    beside = layer(block(code, tag=tag) + "## Response 2\n" + COMPANIONS[companion])
    assert beside["confidence"]["aggregate"] == alone["confidence"]["aggregate"]
    assert beside["substance"] == alone["substance"]
    before, after = alone["aggregate_scores"], beside["aggregate_scores"]
    assert all(after[name] == before[name] for name in DIMENSIONS[:3])
    assert after["overall"] <= before["overall"]


def test_trivial_code_in_a_deeper_language_lifts_nothing():
    padded = scores({"ship.rb": RUBY, "a.py": "LIMIT = 3\n"})
    assert padded["security"] == 100
    assert padded["overall"] == scores(RUBY, "ship.rb")["overall"]


def test_a_secret_is_charged_in_any_language_and_blocks(layer):
    found = layer(files={"a.rb": f'API_TOKEN = "fern-Gate-7731"\n{PLAIN_RUBY}'})
    assert (measured(found), rules(found)) == (["complexity", "security"], ["hardcoded-secret"])
    assert [each["kind"] for each in found["blockers"]] == ["hardcoded-secret"]


def test_a_layer_says_what_it_could_not_measure(layer):
    found = layer(block(RUBY, tag="ruby"))
    (response,) = found["detailed_metrics"].values()
    assert response["complexity"]["cyclomatic"] == 15
    nulls = [n for d in DIMENSIONS for n, figure in response[d].items() if figure is None]
    assert {*nulls, *DIMENSIONS[1:]} == response["unmeasured"].keys()
    assert {"cognitive", "max_nesting", "vulnerability_score", "syntax_validity"} < set(nulls)
    assert list(found["thresholds_met"].values()) == [True, None, None]
    assert found["reason"] == "insufficient_evidence"
    assert "Not measured: coverage, performance, correctness, security" in layer.printed


def test_confidence_falls_with_code_that_is_only_counted(layer):
    alone = layer(block(CLEAN))["confidence"]["aggregate"]
    assert layer(block(CLEAN) + block(RUBY, tag="ruby"))["confidence"]["aggregate"] < alone


def test_gain_is_on_the_dimensions_of_both_layers(layer):
    layer(files={"ship.rb": RUBY})
    simpler = RUBY.replace(BRANCHES, BRANCHES.replace(" if order.weight >", " * order.weight /"))
    comparison = layer(files={"ship.rb": simpler, "a.py": SLOW})["comparison"]
    assert comparison["gain"] == round(100 - comparison["before"]["complexity"], 2) > 0
    assert comparison["after"]["performance"] is None


def test_the_same_function_in_a_shallower_language_gains_nothing(layer, strict):
    layer(files={"a.py": TANGLED, "b.py": CLEAN})
    nested = (
        "def ship(order, stock, rates)\n" + "  if order.a.b(stock, rates)\n" * 6 + "  end\n" * 7
    )
    assert layer(files={"a.py": None, "a.rb": nested})["comparison"]["gain"] <= 0


@pytest.mark.parametrize("name", "text json markdown html sarif github gitlab junit badge".split())
def test_every_format_copes(run, write, name):
    write({"ship.rb": RUBY, "app.yml": LEAK})
    outcome = run("check", "--format", name, "--fail-under", 50)
    assert (outcome.code, outcome.err) == (1, "")
    assert "None" not in outcome.out
