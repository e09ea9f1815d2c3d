"""Claude Code's PostToolUse hook: tell the model what its edit added or worsened.

It reads the event from standard input. Claude Code shows the model a message only on exit code 2,
so that is the code for findings here, and an error of our own exits 1.

  aigi-scorer init claude
  echo '{"tool_input": {"file_path": "src/api.py"}}' | aigi-scorer claude-hook
"""

import argparse
import os
import sys
from pathlib import Path

from aigi_scorer._decoding import parse_json, read_argument
from aigi_scorer._printing import complain
from aigi_scorer.cache.place import store_for
from aigi_scorer.cli._options import jobs_from
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.judging import judged
from aigi_scorer.gating.past import last_commits
from aigi_scorer.inputs.project import project_of
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.reports.check_document import check_document
from aigi_scorer.reports.summary import hook_text

_ERROR, _FINDINGS = 1, 2
_LONGEST_MESSAGE = 9_000


def run(_arguments: argparse.Namespace) -> int:
    try:
        message = _message(_edited_file())
    except ScorerError as error:
        complain(str(error))
        return _ERROR
    print(message[:_LONGEST_MESSAGE], end="", file=sys.stderr)
    return _FINDINGS if message else 0


def _edited_file() -> Path:
    match parse_json(read_argument("-"), "standard input"):
        case {"tool_input": {"file_path": str(path)} | {"notebook_path": str(path)}}:
            return Path(path)
    raise ScorerError("standard input: no tool_input.file_path")


def _message(path: Path) -> str:
    project = project_of(Path(os.environ.get("CLAUDE_PROJECT_DIR") or "."))
    if not project.holds(path):
        return ""
    named = {project.name_of_given(str(path))}
    gate = Gate(limits_complexity=True, pasts=last_commits(project), named=named)
    analyser = Analyser(jobs_from(None), cache=store_for(project))
    result = judged([Path(project.shown("."))], project, gate, analyser)
    report = check_document(result, in_detail=False)
    return "" if report["gate"]["passed"] else hook_text(report)
