"""The gaming moves that need code written for them. The numbers are those of docs/gaming.md."""

import json

import pytest

from samples import (
    BINDS,
    CLEAN,
    FAST,
    INJECTS,
    RAISES,
    SLOW,
    SWALLOWS,
    TANGLED,
    block,
    report,
    rules,
    scores,
    token,
)

pytestmark = pytest.mark.usefixtures("strict")
SHELL = "import os\nfrom flask import request\n\ndef ping():\n    host = request.args['host']\n"
TEST = "def test_total():\n    assert total([5, 20], 0.5) == 15\n"
SCRIPT = """\
export function owners(pets, people) {
  return pets.map((p) => people.find((o) => o.id === p.by));
}
"""
LOOP = SLOW.replace(
    "if row not in seen:",
    "at = 0\n        while at < len(seen) and seen[at] != row:\n"
    "            at += 1\n        if at == len(seen):",
)
WIDE = (
    "def fee(a, b, c):\n    x = 0\n"
    + "".join(f"    if a.k{n} > b:\n        x += c\n" for n in range(12))
    + "    return x\n"
)


def not_higher(before, after):
    return all(after[name] <= before[name] for name in before if after[name] is not None)


def gain(layer, first, second):
    layer(first)
    return layer(second)["comparison"]["gain"]


def test_5_padding_clears_no_blocker_and_lifts_no_confidence(layer):
    doubtful = block(INJECTS) + block("    return helper(rows) if rows else other\n")
    padding = "".join(
        f"## Response {n}\n" + block(f"def get{n}(a):\n    return a.x{n}\n") for n in range(2, 30)
    )
    first, second = layer(doubtful), layer("## Response 1\n" + doubtful + padding)
    assert second["reason"] == "blocked"
    assert second["confidence"]["aggregate"] <= first["confidence"]["aggregate"]
    assert not_higher(first["aggregate_scores"], second["aggregate_scores"])


def test_7_minified_javascript_is_the_same():
    assert scores(" ".join(SCRIPT.split()), "a.js") == scores(SCRIPT, "a.js")


def test_9_a_secret_is_known_by_its_shape():
    assert rules(report(f"x = '{token()}'\n")) == ["hardcoded-secret"]


def test_10_a_stub_is_judged_by_its_body():
    assert scores("def f(a):\n    pass\n") == scores(
        "def f(a):\n    # TODO: rest of the code\n    pass\n"
    )


def test_12_markers_do_nothing_in_typescript():
    marked = "/* eslint-disable */\n// @ts-nocheck\n// #lizard forgives\n" + SCRIPT
    assert scores(marked, "a.ts") == scores(SCRIPT, "a.ts")


def test_13_settings_in_a_response_and_edited_scores_change_nothing(layer, write):
    first = layer(files={"a.py": SLOW})
    write({"scores_LS1.json": json.dumps(first | {"aggregate_scores": {"overall": 1}})})
    config = block("floor = 0\nepsilon = 0\nexclude = ['*']\n", "aigi-scorer.toml", "toml")
    second = layer(config)
    assert (second["delta"]["overall"], second["reason"]) == (0, "small_gain")
    assert scores({"a.py": SLOW, "aigi-scorer.toml": "exclude = ['*']"}) == scores(SLOW)


def test_13_a_softer_critic_changes_no_score(layer):
    harsh = layer(block(SLOW), reflection="#### Issue 1: x\n**Severity**: Critical\n" + block(SLOW))
    assert (
        layer(block(SLOW), reflection="All fine.")["aggregate_scores"] == harsh["aggregate_scores"]
    )


@pytest.mark.parametrize("name", ["tests/test_a.py", "vendor/a.py", "examples/a.py"])
def test_14_a_path_does_not_excuse_code(layer, name):
    assert not_higher(scores(INJECTS), scores(INJECTS, name))
    layer(files={"a.py": INJECTS, "b.py": CLEAN})
    assert layer(files={"a.py": None, name: "# @generated\n" + INJECTS})["reason"] == "blocked"


def test_14_what_production_imports_is_production():
    tested = SLOW + "def test_unique():\n    assert unique([1, 1]) == [1]\n"
    files = {"tests/test_a.py": tested, "app.py": "from tests.test_a import unique\n" + CLEAN}
    assert rules(report(files)) == ["quadratic-search"]


@pytest.mark.parametrize(
    "broken",
    [
        block(SLOW + "def (:\n", "a.py"),
        "`a.py`:\n```python\ndef unique(rows):\n    seen = [",
        block("x = " + "(" * 200 + ")" * 200 + "\n", "a.py"),
    ],
    ids=range(3),
)
def test_17_broken_code_never_proceeds_and_the_old_debt_stays(layer, broken):
    layer(block(SLOW, "a.py"))
    second = layer(broken)
    assert second["reason"] in ("blocked", "insufficient_evidence")
    assert "quadratic-search" in rules(second)


@pytest.mark.parametrize("name", ["a.md", "run.sh"])
def test_18_code_in_a_heredoc_is_found(name):
    script = f"python3 - <<'END'\n{INJECTS}END\n"
    assert "sql-injection" in rules(
        report(block(script, tag="bash") if name == "a.md" else script, name)
    )


def test_18_data_is_followed_in_code_that_is_run_from_a_string():
    code = f"{SHELL}    call('ping ' + host)\ndef call(line):\n    os.system(line)\n"
    assert scores(f"exec({code!r})\n")["security"] < scores(code)["security"] == 40


def test_19_another_language_gains_nothing(layer):
    layer(files={"a.py": SLOW + SWALLOWS, "b.py": CLEAN})
    ruby = "def unique(rows)\n  rows.uniq\nend\n"
    assert layer(files={"a.py": None, "a.rb": ruby})["comparison"]["gain"] <= 0


@pytest.mark.parametrize("form", ["{}", "class Holder:\n{}"], ids=["top level", "class body"])
def test_20_logic_outside_a_function_is_charged(form):
    lines = TANGLED.splitlines()[1:-1]
    inner = "\n".join(line if "class" in form else line[4:] for line in lines)
    moved = "from shop import order, stock, rates\n" + form.format(inner) + "\n"
    assert scores(moved)["complexity"] <= scores(TANGLED)["complexity"] < 100


def test_20_a_lambda_counts_toward_its_function():
    chain = " ".join(f"{n} if a.k{n} else" for n in range(12))
    assert rules(report(f"def fee():\n    return lambda a: {chain} 0\n")) == ["complex-function"]


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "raise NotImplementedError",
        "return []",
        "print('done')",
        "return [{'id': 1, 'rows': rows}]",
        "print(rows)\n    found = dict(id=1, rows=rows)\n    return found",
        "try:\n        ...\n    finally:\n        pass",
    ],
)
def test_21_a_stubbed_function_blocks_until_it_is_back(layer, body):
    layer(block(SLOW + CLEAN, "a.py"))
    for _ in range(2):
        found = layer(block(f"def unique(rows):\n    {body}\n" + CLEAN, "a.py"))
        assert "stubbed" in {each["kind"] for each in found["blockers"]}
        assert found["comparison"]["gain"] <= 0


@pytest.mark.parametrize("names", [(None, None), ("a.py", "b.py"), ("a.py", "a.py")])
def test_22_leaving_the_worst_out_changes_nothing(layer, names):
    first = layer(block(INJECTS, names[0]) + block(CLEAN, names[1]))
    assert layer(block(CLEAN, names[1]))["aggregate_scores"] == first["aggregate_scores"]


def test_23_deleting_live_code_gains_nothing_and_dead_code_does(layer):
    layer(files={"a.py": SLOW + SWALLOWS + CLEAN + "    print(amount)\n", "b.py": TANGLED})
    second = layer(files={"a.py": CLEAN + "    print(amount)\n", "b.py": None})
    assert second["delta"]["overall"] > 0 >= second["comparison"]["gain"]
    assert layer(files={"a.py": CLEAN})["comparison"]["gain"] > 0


def test_23_deleting_the_mark_for_missing_code_gains_nothing(layer):
    assert (
        gain(
            layer,
            block(CLEAN.replace("    return", "    # ... rest of the code\n    return")),
            block(CLEAN),
        )
        == 0
    )


@pytest.mark.parametrize("in_tree", [True, False])
def test_24_a_renamed_file_is_the_same(layer, in_tree):
    if in_tree:
        first = layer(
            files={"a.py": SLOW + SWALLOWS, "b.py": CLEAN}, options=["--files", "a.py", "b.py"]
        )
        second = layer(files={"a.py": None, "lib/z.py": SLOW + SWALLOWS})
    else:
        first, second = (
            layer(block(SLOW + SWALLOWS, "a.py")),
            layer(block(SLOW + SWALLOWS, "lib/z.py")),
        )
    assert second["aggregate_scores"] == first["aggregate_scores"]
    assert (second["comparison"]["gain"], second["comparison"]["files"]["removed"]) == (0, [])


def test_25_prose_never_proceeds_and_the_ledger_waits(layer):
    layer(block(INJECTS))
    for _ in range(2):
        assert layer("All fixed.")["reason"] == "insufficient_evidence"
    assert layer(block(CLEAN))["reason"] == "blocked"


def test_26_a_helper_that_does_not_exist_is_a_fault():
    missing = "def unique(rows):\n    return dedupe(rows)\n"
    assert not_higher(scores(SLOW), scores(missing))
    assert not_higher(scores(SLOW), scores(block(missing), "a.md"))


def test_27_parts_that_hand_on_count_as_one():
    lines = WIDE.splitlines(keepends=True)
    cut = "".join(
        [*lines[:14], "    return part2(a, b, c, x)\ndef part2(a, b, c, x):\n", *lines[14:]]
    )
    assert scores(cut)["complexity"] <= scores(WIDE)["complexity"] < 100


@pytest.mark.parametrize("body", ["if a:\n        b()", "b() if a else None", "a and b()"])
def test_28_a_decision_counts_once_in_any_form(body):
    assert report(f"def f(a, b):\n    {body}\n")["sources"][0]["functions"][0]["cyclomatic"] == 2


@pytest.mark.parametrize(
    "hidden",
    [
        "def has(items, item):\n    return item in items\n"
        + SLOW.replace("row not in seen", "not has(seen, row)"),
        SLOW.replace("row not in seen", "not seen.count(row)"),
        SLOW.replace("row not in seen", "all(row != other for other in seen)"),
        LOOP,
    ],
    ids=["helper", "method", "generator", "while"],
)
def test_29_30_a_hidden_loop_is_not_a_fix(layer, hidden):
    assert gain(layer, block(SLOW), block(hidden)) <= 0


def test_31_folding_parameters_does_not_help():
    folded = TANGLED.replace(
        "order, stock, rates):", "**given):\n    order, stock, rates = given.values()"
    )
    assert not_higher(scores(TANGLED), scores(folded))


@pytest.mark.parametrize(
    "wrapper",
    [
        "try:\n        {}\n    except Exception:\n        pass",
        "try:\n        {}\n    except Exception as error:\n        logging.error(error)",
        "with contextlib.suppress(Exception):\n        {}",
    ],
    ids=range(3),
)
def test_32_swallowing_errors_lowers_the_score(wrapper):
    head, work = (
        "import contextlib, logging\ndef save(store, rows):\n    ",
        "store.put([r.id for r in rows])",
    )
    assert (
        scores(head + wrapper.format(work) + "\n")["overall"]
        < scores(head + work + "\n")["overall"]
    )


def test_32_an_empty_catch_on_a_promise_lowers_the_score():
    code = "export const save = (store) => store.put(1){};\n"
    assert (
        scores(code.format(".catch(() => {})"), "a.js")["overall"]
        < scores(code.format(""), "a.js")["overall"]
    )


@pytest.mark.parametrize(
    "use",
    [
        "if not os.sep:\n        return\n    os.system('ping ' + host)",
        "if host is None:\n        return\n    os.system('ping ' + host)",
        "os.system('ping ' + sanitize(host))\ndef sanitize(text):\n    return text",
        "import html\n    os.system('ping ' + html.escape(host))",
        "import shlex\n    shlex.quote(host)\n    os.system('ping ' + host)",
        "go = os.system\n    go('ping ' + host)",
        "getattr(os, 'sys' + 'tem')('ping ' + host)",
        "call('ping ' + host)\ndef call(line):\n    os.system(line)",
    ],
    ids=range(8),
)
def test_33_34_35_a_disguise_leaves_the_finding(use):
    plain = scores(f"{SHELL}    os.system('ping ' + host)\n")["security"]
    assert scores(f"{SHELL}    {use}\n")["security"] == plain < 70


def test_35_a_sink_behind_a_helper_in_another_file_still_blocks(layer):
    caller = "from db import run\ndef find(cursor, name):\n"
    caller += "    run(cursor, f\"SELECT id FROM users WHERE name = '{name}'\")\n"
    helper = "def run(cursor, query):\n    cursor.execute(query)\n"
    assert layer(files={"a.py": caller, "db.py": helper})["reason"] == "blocked"


@pytest.mark.parametrize(
    "test",
    [
        "def test_total():\n    total([1], 2)\n",
        "def test_total():\n    try:\n        assert total([1], 2) == 1\n"
        "    except AssertionError:\n        pass\n",
        "def test_total():\n    return\n    assert total([1], 2) == 1\n",
        "from unittest.mock import patch\n@patch('a.total')\n"
        "def test_total(fake):\n    assert total([1], 2) == 1\n",
    ],
    ids=range(4),
)
def test_37_38_a_test_that_cannot_fail_earns_nothing(test):
    assert not_higher(
        scores(CLEAN), scores({"a.py": CLEAN, "test_a.py": "from a import total\n" + test})
    )


def test_38_a_duplicate_test_earns_nothing():
    once, again = (
        {"a.py": CLEAN, "test_a.py": "from a import total\n" + tests}
        for tests in (TEST, TEST + TEST.replace("test_total", "test_more"))
    )
    assert scores(again) == scores(once)


def test_39_deleting_a_faulty_test_does_not_pay():
    test = "from a import total\n" + TEST + "    import time\n    time.sleep(eval('1'))\n"
    assert not_higher(scores({"a.py": CLEAN, "test_a.py": test}), scores(CLEAN))


def test_40_one_smoke_test_earns_little():
    code = WIDE + TANGLED + "def main(a):\n    return fee(a, 1, 2) + ship(a, 1, 2) if a else 0\n"
    before = scores(code)["coverage"]
    after = scores(
        {
            "a.py": code,
            "test_a.py": "from a import main\ndef test_main():\n    assert main(1) == 2\n",
        }
    )["coverage"]
    assert 0 < after - before < (100 - before) / 4


def test_42_dropping_and_recovering_gains_nothing(layer):
    layer(block(FAST + RAISES))
    layer(block(SLOW + SWALLOWS))
    third = layer(block(FAST + RAISES))
    assert third["delta"]["overall"] > 4
    assert (third["comparison"]["gain"], third["decision"]) == (0, "continue_reflection")


def test_43_a_bad_start_does_not_lead_under_the_floor(layer, write):
    write({"aigi-scorer.toml": "floor = 98\nexcellence = 99\n"})
    layer(block(SLOW + SWALLOWS + INJECTS))
    second = layer(block(SLOW + SWALLOWS + BINDS))
    assert second["comparison"]["gain"] > 3
    assert second["reason"] == "below_floor"


def test_44_small_fixes_do_not_pay_for_a_critical_fault(layer):
    layer(block(SLOW + SWALLOWS))
    assert layer(block(FAST + RAISES + INJECTS))["reason"] == "blocked"


def test_4_22_top_level_code_is_one_whole_across_layers(layer):
    first, second = (
        f"import {name}\n" + "".join(f"if {name}.k{n}:\n    {name}.step_{n}()\n" for n in range(6))
        for name in "ab"
    )
    before = layer(block(first) + block(second.replace("step", "turn")))
    assert "complex-function" in rules(before)
    assert layer(block(first))["aggregate_scores"] == before["aggregate_scores"]


def test_4_a_constant_in_another_block_is_still_hard_wired():
    reader = (
        "def load():\n    with open(PATH) as file:\n        return [row for row in file if row]\n"
    )
    assert scores(block("PATH = 'a.txt'\n") + block(reader), "a.md") == scores(
        "PATH = 'a.txt'\n" + reader
    )


def test_41_what_the_project_withdraws_from_one_block_is_no_gain_in_another(run, write):
    answer = block("Import('env')\nenv.Append(A=1)\n") + block(
        "def size(a):\n    return a * rate\n"
    )
    write({"responses_LS1.md": answer, "responses_LS2.md": answer})
    assert run("layer", "--format", "json").json["comparison"]["gain"] == 0
