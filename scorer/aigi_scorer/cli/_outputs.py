"""A report may replace an earlier report, and never a file that the command reads."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from aigi_analyzers.regexes import regex
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.files import head_of
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.identify import CONFIGURATION, is_answer, language_of_path
from aigi_scorer.inputs.manifests import is_manifest
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import files_under, is_source

_GOVERNING = (".gitignore", ".gitattributes")
# How each of our formats starts, for those whose names could be an input's.
_A_REPORT = regex(
    rb"""(?x)\s*\Z | \[\]\s*\Z | \#\#\ aigi-scorer | <!doctype\ html>\s*<!--\ Generated\ by\ aigi-
    | \{\s*"schema_version":\ \d+,\s*"(?:status|layers|best)" | \{\s*"\$schema":\ "[^"]*sarif
    | \[\s*\{\s*"description":.*\s*"check_name" | <\?xml.*\s*<testsuites.*\s*<testsuite\ name="aigi-
    | <svg.*\s*<title>aigi\ score"""
)


def refuse_inputs(outputs: Sequence[Path], inputs: Iterable[Path | None], project: Project) -> None:
    """`inputs` are the files and folders that the command was given."""
    given = [each for each in inputs if each]
    targets = [Path(os.path.realpath(each)) for each in outputs]
    for output, target in zip(outputs, targets, strict=True):
        if targets.count(target) > 1 and (target.is_file() or not os.path.lexists(output)):
            raise ScorerError(f"{output} is named for two reports: give each its own file")
        if target.is_file() and _is_input(target, given, project):
            raise ScorerError(f"{output} is an input of this command: write the report elsewhere")


def _is_input(target: Path, given: Sequence[Path], project: Project) -> bool:
    baseline = project.root / project.settings.baseline
    if any(each.exists() and each.samefile(target) for each in (*given, baseline)):
        return True
    if _A_REPORT.match(head_of(target)) and not target.name.endswith(".py"):
        return False
    is_governing = target.name in _GOVERNING or is_manifest(target.name) or target.suffix == ".toml"
    if is_governing and project.holds(target):
        return True
    folders = (each.resolve() for each in given if each.is_dir())
    within = (each for each in folders if target.is_relative_to(each))
    return any(target in files_under(each, project) for each in within) and _is_read(
        target, project
    )


def _is_read(file: Path, project: Project) -> bool:
    language = language_of_path(file.name)
    if is_source(file, project) or language in set(CONFIGURATION) - {"json", "xml"}:
        return True
    if not (language in CONFIGURATION or is_answer(file.name)):
        return False
    # Some other tool's report may stand under such a name, and that is not committed.
    repository = Repository.around(file.parent)
    listing = repository and repository.listing(file)
    return is_answer(file.name) or bool(listing and listing.tracked)
