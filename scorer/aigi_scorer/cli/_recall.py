"""The reply to a `check` that has been run before, on the same files."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from aigi_scorer.cache.store import Store
from aigi_scorer.cache.survey import survey
from aigi_scorer.cli._reply import IN_COLOUR, Output
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import files_around

_OF_THE_TERMINAL = ("TERM", "COLORTERM", "COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE")
_CHANGE_NO_REPLY = ("run", "jobs")


def key_of(
    arguments: argparse.Namespace, outputs: Sequence[Output], project: Project, store: Store
) -> str | None:
    """None where the reply rests on more than files, or those cannot be taken in."""
    if arguments.since is not None or arguments.baseline:
        return None
    asked = {name: value for name, value in vars(arguments).items() if name not in _CHANGE_NO_REPLY}
    coverage = [arguments.coverage] if arguments.coverage else []
    try:
        return store.key(
            asked,
            Path.cwd(),
            Repository.around(project.root),
            [path and os.path.realpath(path) for _, path in outputs],
            _terminal() if (IN_COLOUR, None) in outputs else None,
            survey([*arguments.paths, *coverage], project),
            files_around(project) if coverage else None,
        )
    except OSError:
        return None


def _terminal() -> object:
    settings = [os.environ.get(name) for name in _OF_THE_TERMINAL]
    return os.get_terminal_size(sys.stdout.fileno()).columns, sys.stdout.encoding, settings
