"""From a folder to its run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.project import Project, project_of
from aigi_scorer.loop.blockers import check_waivers
from aigi_scorer.loop.layers import Layer, layers_in
from aigi_scorer.loop.run import Recalled, Run, Scored
from aigi_scorer.loop.scores_file import Stored
from aigi_scorer.loop.workspace import Workspace
from aigi_scorer.pipeline.analyser import Analyser


def open_project(folder: Path, overrides: Mapping[str, Any] | None) -> tuple[Path, Project]:
    if not os.path.isdir(folder):  # noqa: PTH112
        cause = "a file, not a folder" if os.path.lexists(folder) else "no such folder"
        raise ScorerError(f"{folder}: {cause}")
    # A layer records the root's settings alone, so no others may bear on its scores.
    project = replace(project_of(folder, overrides), has_packages=False)
    check_waivers(project.settings)
    return Path(os.path.realpath(folder)), project


def scored_layer(
    layer: Layer,
    layers: Sequence[Layer],
    project: Project,
    files: Sequence[Path],
    coverage: CoverageReport | None,
    analyser: Analyser,
) -> Scored:
    run = Run(Workspace(project, analyser))
    for earlier in layers:
        if earlier == layer or earlier.number > layer.number:
            break
        run.recall(earlier)
    return run.score(layer, files, coverage)


def rewrites_history(scored: Scored, stored: Stored | None) -> bool:
    """Whether the scores file is the last record of code that has changed since."""
    return bool(stored and stored.record and stored.record.digest != scored.record.digest)


def recalled_layers(folder: Path, project: Project, analyser: Analyser) -> list[Recalled]:
    run = Run(Workspace(project, analyser))
    return [run.recall(layer) for layer in layers_in(folder, project) if layer.is_begun]
