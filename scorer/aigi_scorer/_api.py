"""The commands, as functions. Each imports its machinery when called, so that import stays quick.

`settings` has the keys of the settings file, and stands in for the project's own.
"""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from aigi_scorer._results import LayerResult, Report

AnyPath = str | PathLike[str]


def score_texts(files: Mapping[str, str], *, settings: Mapping[str, Any] | None = None) -> Report:
    """Score files given by name, as one line of `batch` is. Nothing is read from disk."""
    from aigi_scorer.reports.document import report_of
    from aigi_scorer.scoring.checking import check_texts, files_from
    from aigi_scorer.settings import settings_from

    return Report(report_of(check_texts([files_from(files)], settings_from(settings or {}))[0]))


def score_paths(
    paths: AnyPath | Iterable[AnyPath], *, settings: Mapping[str, Any] | None = None
) -> Report:
    """Score files, folders or markdown, as `check` does."""
    from aigi_scorer.reports.document import report_of
    from aigi_scorer.scoring.checking import check_paths

    return Report(report_of(check_paths(_listed(paths), settings)))


def score_layer(
    folder: AnyPath = ".",
    *,
    layer: str | None = None,
    files: AnyPath | Iterable[AnyPath] = (),
    settings: Mapping[str, Any] | None = None,
) -> LayerResult:
    """Score a layer of an aiGI run and write its scores file, as `layer` does."""
    from aigi_scorer.reports.publishing import publish_layer

    return LayerResult(publish_layer(Path(folder), layer, _listed(files), settings))


def explain(rule: str | None = None) -> str:
    """What a rule finds and why, with examples; with no rule, the list of them."""
    from aigi_scorer.reports.rules import explained

    return explained(rule)


def _listed(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(each) for each in paths]
