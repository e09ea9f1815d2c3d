"""Set up an integration in this project. What is there is kept, and running it again is safe.

TARGET is one of:

  roo, kilo    the aiGI scorer mode calls `layer` and obeys it
  claude       a scorer agent, and a check after each edit
  pre-commit   the hook, for pre-commit or prek
  github       a workflow that reports on each pull request

  aigi-scorer init roo --dry-run
  aigi-scorer init claude
"""

import argparse
import re
from difflib import unified_diff
from pathlib import Path

from aigi_scorer._printing import printable
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.project import Project, project_of
from aigi_scorer.inputs.tree import top_of
from aigi_scorer.setup import agents, pipelines
from aigi_scorer.setup.changes import Change, apply
from aigi_scorer.setup.origin import Origin

_AGENTS = {"roo": agents.roo, "kilo": agents.kilo, "claude": agents.claude}
_PIPELINES = {"pre-commit": pipelines.pre_commit, "github": pipelines.github}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", choices=(*_AGENTS, *_PIPELINES), metavar="TARGET", help="one of those above")
    add("--dry-run", action="store_true", help="show the changes, and make none")
    add("--repo", metavar="URL", help="pre-commit and github: install from this git repository")
    add("--rev", metavar="REV", help="at this tag or commit")


def run(arguments: argparse.Namespace) -> int:
    if bool(arguments.repo) != bool(arguments.rev):
        raise ScorerError("--repo and --rev go together")
    if re.match(r"(?:git\+)?https?://[^/]*@", arguments.repo or ""):
        raise ScorerError("--repo is written to a file that you commit: leave out the credentials")
    project = project_of(Path())
    if arguments.target in _AGENTS:
        changes = list(_AGENTS[arguments.target](project))
    else:
        # Both tools read their files from the top of the repository.
        project = Project(top_of(project), project.settings)
        origin = Origin(arguments.repo, arguments.rev) if arguments.repo else None
        changes = list(_PIPELINES[arguments.target](project, origin))
    for change in changes:
        if change.new == change.old:
            print(f"Unchanged: {change.name}")
        elif arguments.dry_run:
            _show(change)
        else:
            apply(change, project)
            print(f"{'Created' if change.old is None else 'Updated'} {change.name}")
    if arguments.target == "pre-commit" and not arguments.dry_run:
        tool = "prek" if changes[0].name == "prek.toml" else "pre-commit"
        print(f"If you have not yet: {tool} install")
    return 0


def _show(change: Change) -> None:
    old, new = (change.old or "").splitlines(), change.new.splitlines()
    for line in unified_diff(old, new, change.name, change.name, lineterm=""):
        print(printable(line.expandtabs(4)))
