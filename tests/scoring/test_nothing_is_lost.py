"""No command replaces what it reads, or what it could not write again."""

import json
import stat
from pathlib import Path

import pytest

from samples import CLEAN, FAST, INJECTS, SLOW, block, checked

LCOV = "SF:{}\nDA:2,1\nend_of_record\n"
INDEX = "export function half(n) {\n  return n / 2;\n}\n"
INPUTS = {
    "a.py": SLOW,
    "made.py": "# @generated\n" + SLOW,
    "aigi-scorer.toml": "floor = 60\n",
    "package.json": '{"name": "a"}',
    "app.yml": "port: 80\n",
    ".gitignore": "out/\n",
    "run.info": LCOV.format("a.py"),
    "known.json": '{"aigi_scorer_baseline": 1, "findings": []}',
    "aigi-scorer-baseline.json": '{"aigi_scorer_baseline": 1, "findings": []}',
    "answer.md": "Only prose.",
}


@pytest.mark.parametrize("name", INPUTS)
def test_a_report_never_replaces_an_input(run, write, name):
    (write(INPUTS) / "link").symlink_to(name)
    words = ("check", "--coverage", "run.info", "--baseline", "known.json")
    for options in (("--output", name), ("--report", "json=link")):
        outcome = run(*words, *options)
        assert (outcome.code, "is an input" in outcome.err) == (2, True)
    assert Path(name).read_text() == INPUTS[name]


def test_each_report_replaces_its_like_and_keeps_its_mode(run, write):
    write({"a.py": SLOW})
    files = {"html": "a.html", "markdown": "a.md", "json": "a.json", "junit": "a.xml", "text": "a"}
    words = ["check", *(f"--report={name}={file}" for name, file in files.items())]
    run(*words)
    for file in files.values():
        Path(file).chmod(0o600)
    assert run(*words).code == 0
    assert {stat.S_IMODE(Path(file).stat().st_mode) for file in files.values()} == {0o600}
    assert run("check", "--output", "b", "--report", "json=b").code == 2


@pytest.mark.parametrize("name", ["responses_LS1.md", "scores_LS1.json", "a.py"])
def test_nor_does_a_history(layer, run, name):
    layer(block(SLOW), {"a.py": CLEAN})
    before = Path(name).read_bytes()
    assert (run("history", "--output", name).code, Path(name).read_bytes()) == (2, before)


def test_a_second_layer_of_a_bare_run_keeps_the_first(run, write):
    write({"a.py": SLOW})
    run("layer")
    Path("scores_LS1.json").chmod(0o600)
    first = Path("scores_LS1.json").read_bytes()
    write({"a.py": FAST})
    assert "kept as scores_LS1.json.bak" in run("layer").out
    run("layer")
    (copy,) = Path().glob("*.bak*")
    assert (copy.read_bytes(), stat.S_IMODE(copy.stat().st_mode)) == (first, 0o600)


def test_a_baseline_forgets_data_that_has_been_put_right(run, write):
    write({"a.py": INJECTS, "b.json": "{,}"})
    run("check", "--update-baseline")
    write({"b.json": "{}"})
    run("check", "--update-baseline")
    rows = json.loads(Path("aigi-scorer-baseline.json").read_bytes())["findings"]
    assert {row["path"] for row in rows} == {"a.py"}


@pytest.mark.parametrize("written", ["src/index.js", "/ci/repo/packages/a/src/index.js"])
def test_a_coverage_report_is_of_its_own_package(run, write, monkeypatch, written):
    write({f"{home}src/index.js": INDEX for home in ("", "packages/a/", "packages/b/")})
    report = write({"packages/a/coverage/lcov.info": LCOV.format(written), ".git/HEAD": ""})
    report /= "packages/a/coverage/lcov.info"

    def measured(*paths):
        return checked(run, *paths, "--coverage", report)["coverage"]["measured"]

    assert measured() == measured("packages/a") == ["packages/a/src/index.js"]
    assert measured("packages/b") == measured("src") == []
    monkeypatch.chdir("packages/b")
    assert measured() == []


def test_a_report_that_fits_two_packages_measures_neither(run, write):
    write({f"{home}/src/index.js": INDEX for home in "ab"})
    write({"lcov.info": LCOV.format("src/index.js"), ".git/HEAD": ""})
    assert "fits several" in run("check", "b", "--coverage", "lcov.info").out


def test_fail_under_is_not_met_by_scoring_nothing(run, write):
    write({"a.py": "# @generated\n" + INJECTS})
    outcome = run("check", "--fail-under", "70")
    assert (run("check").code, outcome.code, "nothing was scored" in outcome.out) == (0, 1, True)
