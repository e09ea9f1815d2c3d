"""A cold start is mostly imports and waiting for the engines. These tests count both."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import ruff
import ty

from aigi_analyzers.engines.process import program
from aigi_scorer._version import SCORING_VERSION, __version__
from aigi_scorer.pipeline.checking import check_paths
from aigi_scorer.scoring.frameworks import technologies_named
from aigi_scorer.scoring.technologies import technologies_of
from samples import CLEAN, block

# The process's own command, which does not return.
LISTS_MODULES = """
import os, sys
from aigi_scorer.cli.main import main
os._exit = lambda code: print(*sys.modules, file=sys.stderr)
main()
"""
UNAWAITED = "async def load():\n    return 1\n\nasync def total():\n    return load().real\n"


def test_the_version_names_the_scoring_version(run):
    assert (
        run("--version").out == f"aigi-scorer {__version__} (scoring version {SCORING_VERSION})\n"
    )


def test_a_text_report_loads_nothing_that_only_json_needs(write):
    folder = write({"answer.md": f"- Save this:\n\n{block(CLEAN)}"})
    command = [sys.executable, "-c", LISTS_MODULES, "check", "--jobs", "1", "answer.md"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    assert "Scored 1 source (python)" in done.stdout
    loaded = set(done.stderr.split())
    assert "aigi_analyzers.summary" in loaded
    unused = {
        "aigi_analyzers.big_o.summarising",
        "aigi_scorer.correlation",
        "markdown_it",
    }
    assert not loaded & unused


@pytest.mark.parametrize("is_virtual", [True, False])
def test_the_engines_are_those_that_their_packages_installed(monkeypatch, is_virtual):
    if not is_virtual:
        monkeypatch.setattr(sys, "executable", "/usr/bin/python3")
    assert (program("ruff"), program("ty")) == (ruff.find_ruff_bin(), ty.find_ty_bin())


def test_ty_is_begun_before_scoring_is_loaded(write):
    folder = write({"a.py": CLEAN})
    command = [sys.executable, "-c", LISTS_MODULES, "check", "--no-cache", "a.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    place = done.stderr.split().index
    assert place("aigi_analyzers.engines.ty") < place("aigi_scorer.scoring.scorecard")


@pytest.fixture
def engines(monkeypatch):
    """Each one that is started, in order."""
    started, begin = [], subprocess.Popen.__init__

    def noted(self, command, **options):
        if (name := Path(command[0]).stem) in ("ruff", "ty"):
            started.append("ty on the project" if "@checked" in command else name)
        begin(self, command, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", noted)
    return started


def test_ty_reads_an_answer_as_a_project_while_it_is_analysed(run, write, engines):
    write({"answer.md": block(CLEAN) + block(UNAWAITED)})
    assert "missing-await" in run("check", "answer.md").out
    assert engines[0] == "ty on the project"
    assert engines.count("ty on the project") == 1


def test_a_block_that_does_not_parse_costs_the_others_nothing(run, write, engines):
    write({"answer.md": block("def f(x):\n    return x +* 1\n") + block(UNAWAITED)})
    findings = json.loads(run("check", "answer.md", "--format", "json").out)["findings"]
    assert {each["rule"] for each in findings} >= {"syntax-error", "missing-await"}
    assert engines.count("ty on the project") == 2


def test_technologies_have_the_same_names_with_or_without_their_evidence(write, files):
    card = check_paths([write(files | {"app/tables.py": "import pandas, sqlalchemy, torch\n"})])
    named, weighed = (e(card.entries, card.declared) for e in (technologies_named, technologies_of))
    assert [each["name"] for each in named["frameworks"]][:2] == ["Flask", "pandas"]
    for kind, found in named.items():
        assert found == [{"name": each["name"]} for each in weighed[kind]]
