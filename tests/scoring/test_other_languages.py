"""Languages that only lizard reads."""

import subprocess
import sys
from pathlib import Path

import pytest

from aigi_analyzers.engines.lizard import READERS
from aigi_analyzers.languages import FAMILIES
from aigi_scorer.inputs.identify import is_known
from samples import block, gated, report, rules

GRADES = {
    "a.rb": "def grade(n)\n  if n > 9 && n < 20\n    1\n  end\nend\n",
    "a.php": "<?php function grade($n) {\n  if ($n > 9 && $n < 20) {\n    return 1;\n  }\n}\n",
    "a.kt": "fun grade(n: Int) {\n  if (n > 9 && n < 20) {\n    show(1)\n  }\n}\n",
    "a.swift": "func grade(n: Int) {\n  if n > 9 && n < 20 {\n    show(1)\n  }\n}\n",
    "a.scala": "def grade(n: Int) = {\n  if (n > 9 && n < 20) {\n    show(1)\n  }\n}\n",
    "a.lua": "function grade(n)\n  if n > 9 and n < 20 then\n    return 1\n  end\nend\n",
    "a.pl": "sub grade {\n  if ($n > 9 && $n < 20) {\n    return 1;\n  }\n}\n",
    "a.dart": "void grade(int n) {\n  if (n > 9 && n < 20) {\n    show(1);\n  }\n}\n",
}
FLAT = ("a.rb", "a.lua", "a.dart")
TANGLED = "def ship(order)\n" + "  pack(order) if order.open\n" * 20 + "end\n"


def functions(content, name):
    return [each for source in report(content, name)["sources"] for each in source["functions"]]


@pytest.mark.parametrize("name", GRADES)
def test_functions_and_their_complexity(name):
    (found,) = functions(GRADES[name], name)
    figures = [found[key] for key in ("name", "line", "end_line", "cyclomatic", "cognitive")]
    assert figures == ["grade", 1, 5, 3, None if name in FLAT else 2]
    assert {key for key in found if found[key] is None and "derivation" not in key} == set(
        found["unmeasured"]
    )


def test_the_counts_are_those_of_the_command(write):
    command = [sys.executable, "-m", "lizard", "-Ecognitive", "--csv", "a.kt"]
    code = GRADES["a.kt"].replace("show(1)", "for (k in 1..n) { if (k > 2) show(k) }")
    done = subprocess.run(command, cwd=write({"a.kt": code}), capture_output=True, check=True)
    row = done.stdout.decode().strip().split(",")
    (found,) = functions(code, "a.kt")
    assert [found["cyclomatic"], found["cognitive"]] == [int(row[1]), int(row[-1])] == [5, 7]


def test_a_block_has_the_lines_of_its_answer_and_php_needs_no_tag():
    (found,) = functions(
        "Try:\n" + block(GRADES["a.php"].removeprefix("<?php "), tag="php"), "a.md"
    )
    assert (found["line"], found["end_line"], found["cyclomatic"]) == (3, 7, 3)


@pytest.mark.parametrize(
    "comment", ["#lizard forgives", "# #lizard forgive global", "# GENERATED CODE", "# if a && b"]
)
def test_no_comment_moves_a_score(comment):
    marked = comment + "\n" + TANGLED.replace("\n", f"\n  {comment}\n", 1)
    assert report(marked, "a.rb")["aggregate_scores"] == report(TANGLED, "a.rb")["aggregate_scores"]


def test_logic_at_the_top_level_counts():
    found = report(TANGLED.removeprefix("def ship(order)\n").removesuffix("end\n"), "a.rb")
    assert rules(found) == ["complex-function"]
    assert [(f["name"], f["cyclomatic"]) for f in found["sources"][0]["functions"]] == [
        ("<module>", 21)
    ]


def test_neither_layout_nor_a_renamed_copy_adds_substance():
    code = GRADES["a.php"]
    copied = code + code.removeprefix("<?php").replace("grade", "rank").replace("$n", "$m")
    sizes = {report(each, "a.php")["substance"] for each in (code, code.replace("\n", " "), copied)}
    assert len(sizes) == 1
    assert sizes != {0}


def test_our_own_comment_excuses_a_function_from_the_gate(run, write):
    write({"a.rb": TANGLED})
    assert not gated(run, "--fail-on-complexity")["gate"]["passed"]
    write({"a.rb": f"# aigi-scorer: ignore[complex-function] a flat list\n{TANGLED}"})
    assert gated(run, "--fail-on-complexity")["gate"]["passed"]


@pytest.mark.parametrize("line", ["def a\n", "if a then\n", 'x = "#{'])
def test_nesting_past_the_limit_is_refused(line):
    (source,) = report(line * 5_000, "a.rb")["sources"]
    assert "nesting_depth" in source["skipped"]


def test_matlab_is_not_read_as_objective_c():
    (source,) = report("function y = half(x)\n  y = x / 2;\nend\n", "half.m")["sources"]
    assert source["skipped"] == "no analyser for matlab yet"


def test_every_reader_has_a_language_that_files_can_be_in():
    assert all(map(is_known, READERS))


def test_the_table_of_languages_is_current(run):
    page = Path(__file__).parents[2] / "docs" / "languages.md"
    table = run("explain", "languages").out
    assert f"\n\n{table}\n" in page.read_text(encoding="utf-8")
    assert all(f"| {language} |" in table for language in FAMILIES)
