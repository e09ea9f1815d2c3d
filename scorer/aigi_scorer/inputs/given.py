"""The project that the paths on a command line are in."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.project import Project, project_of


def project_around(paths: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Project:
    if not paths:
        raise ScorerError("give at least one file or folder to score")
    for path in paths:
        if not os.path.lexists(path):
            raise ScorerError(f"{path}: no such file or folder")
    homes = [os.path.realpath(p if os.path.isdir(p) else p.parent) for p in paths]  # noqa: PTH112
    return project_of(Path(os.path.commonpath(homes)), overrides)
