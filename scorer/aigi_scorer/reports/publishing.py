"""Score a layer and write its scores file. No file is touched until all is known."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from aigi_scorer.inputs.coverage import read_coverage
from aigi_scorer.loop.opening import open_project, rewrites_history, scored_layer
from aigi_scorer.loop.scores_file import keep_copy, sealed, write_scores
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.layer_document import layer_document
from aigi_scorer.scoring.analyser import IN_PROCESS, Analyser


def publish_layer(
    folder: Path,
    wanted: str | None,
    files: Sequence[Path],
    coverage: Path | None,
    *,
    overrides: Mapping[str, Any] | None = None,
    analyser: Analyser = IN_PROCESS,
) -> Document:
    folder, project = open_project(folder, overrides)
    measured = read_coverage(coverage) if coverage else None
    scored = scored_layer(folder, project, wanted, files, measured, analyser)
    document, path = layer_document(scored), scored.layer.scores
    document |= {
        "path": project.name_of(path),
        "replaced": keep_copy(scored.layer, project, rewrites_history(scored, folder, project)),
    }
    document = sealed(document, scored.record)
    write_scores(path, document)
    return document
