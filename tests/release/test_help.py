import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest

from aigi_scorer.cli.main import _COMMANDS, _parser
from samples import CLEAN, SLOW, block

SCORES = [{"agentId": "a1", "agentType": "backend", "score": 0.92}]
SIGNAL = {"type": "javascript_global", "value": "window.React", "source": "https://app.acme.test"}
TECHNOLOGIES = {"frontend": [{"name": "React", "signals": [SIGNAL]}]}
PROJECT = {
    "src/api.py": CLEAN,
    "tests/test_api.py": "from src.api import total\n\ndef test():\n    assert total([1], 1)\n",
    "answer.md": block(SLOW),
    **{f"{at}responses_LS{n}.md": block(CLEAN) for at in ("", "docs/") for n in (1, 2)},
    "samples.jsonl": json.dumps({"id": 1, "files": {"a.py": SLOW}}),
    "scores.json": json.dumps(SCORES),
    "scores.csv": "agentId,agentType,score\na1,backend,0.9\n",
    "outcomes.csv": "correct,raw\n" + "true,0.8\nfalse,0.4\n" * 6,
    "answer.json": json.dumps({"text": "The cache may be stale, because its key has no version."}),
    "signals.json": json.dumps({"company": "Acme", "inferred_technologies": TECHNOLOGIES}),
}
AUTHOR = ("-c", "user.name=test", "-c", "user.email=test@example.com")


@pytest.fixture
def project(write, monkeypatch):
    folder = write(PROJECT)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for words in ("init -q", "add .", "commit -qm first", "branch origin/main"):
        subprocess.run(["git", *AUTHOR, *words.split()], cwd=folder, check=True)


@pytest.mark.parametrize("command", ["", *_COMMANDS])
def test_the_examples_run(run, project, command):
    examples = re.findall(r"(?m)^  ((?:echo .*)?aigi-scorer .*)", run(*command.split(), "-h").out)
    assert any(f"aigi-scorer {command}" in example for example in examples)
    for example in examples:
        if re.search("[<>|]|mcp", example):
            done = subprocess.run(["sh", "-c", example], input="", capture_output=True, text=True)
            code, err = done.returncode, done.stderr
        else:
            outcome = run(*shlex.split(example)[1:])
            code, err = outcome.code, outcome.err
        assert (code in ((0, 1) if "--gate" in example else (0,)), err) == (True, ""), example


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_option_is_explained(command):
    options = _parser([command])._subparsers._group_actions[0].choices[command]._actions
    assert [option.dest for option in options if not option.help] == []


def test_a_scores_file_names_the_version_of_every_pinned_package(layer):
    text = (Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8")
    pins = [each for each in tomllib.loads(text)["project"]["dependencies"] if "==" in each]
    names = [pin.partition("==")[0] for pin in pins]
    assert layer(block(CLEAN))["tool"]["engines"] == {name: version(name) for name in names}
