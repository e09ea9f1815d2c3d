"""From paths or texts to a scorecard."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from aigi_analyzers.checkout import Checkout
from aigi_scorer._decoding import normalise
from aigi_scorer._grouping import grouped
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.files import read_file, read_named_text
from aigi_scorer.inputs.go_packages import whole_packages
from aigi_scorer.inputs.identify import is_code, language_of_path
from aigi_scorer.inputs.manifests import bears_on_imports, declared_in, declared_near
from aigi_scorer.inputs.project import Project, project_around, project_of
from aigi_scorer.inputs.working_tree import surveyed, working_tree
from aigi_scorer.matching.revisions import latest_versions
from aigi_scorer.pipeline.analyser import IN_PROCESS, Analyser
from aigi_scorer.pipeline.dispatch import entries_of_each
from aigi_scorer.pipeline.gathering import files_at, gather
from aigi_scorer.pipeline.project_checks import project_facts
from aigi_scorer.pipeline.startup import with_manifests
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.project_facts import ProjectFacts
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.settings import Settings


def check_paths(paths: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Scorecard:
    project = project_around(paths, overrides)
    entries = latest_versions(gather(files_at(paths, project)[0], project))
    return card_of(entries, project, checkout=surveyed(working_tree(project), paths))


def card_of(
    entries: Sequence[Entry],
    project: Project,
    coverage: CoverageReport | None = None,
    deleted: Sequence[str] = (),
    *,
    follows_tests: bool = True,
    checkout: Checkout | None = None,
    analyser: Analyser = IN_PROCESS,
    amend: Callable[[ProjectFacts, Sequence[Entry]], ProjectFacts] = lambda facts, _: facts,
) -> Scorecard:
    """`checkout` is the version of the project that the entries are of, if not the one on disk."""
    checkout = checkout or working_tree(project)
    entries = with_manifests(entries, checkout)
    from_root = checkout.name_of
    declared = declared_near((from_root(e.snippet.path) for e in entries if e.facts), project)
    files = (e.name for e in entries if e.name and e.facts and not e.snippet.is_block)
    return Scorecard(
        entries,
        project.settings,
        declared,
        deleted,
        from_root=from_root,
        scopes=project.scopes,
        coverage=coverage,
        follows_tests=follows_tests,
        whole_packages=whole_packages(files, deleted, from_root, project),
        project=amend(project_facts(entries, checkout, project, analyser), entries),
    )


def check_texts(jobs: Sequence[Mapping[str, str]], settings: Settings) -> list[Scorecard]:
    """Each job is some files by name. No job affects another, and none can change a setting."""
    return list(cards_of_texts(jobs, settings))


def cards_of_texts(jobs: Sequence[Mapping[str, str]], settings: Settings) -> Iterator[Scorecard]:
    """All are analysed at once, and each is scored when it is asked for."""
    texts = [{name: normalise(files[name]) for name in sorted(files)} for files in jobs]
    groups = [
        [p for name, text in files.items() for p in read_named_text(text, name, settings.limits)]
        for files in texts
    ]
    for files, entries in zip(texts, entries_of_each(groups, settings.limits), strict=True):
        declared = [each for name, text in files.items() for each in declared_in(text, name)]
        yield Scorecard(latest_versions(entries), settings, declared)


def check_each(paths: Sequence[Path], settings: Settings, analyser: Analyser) -> list[Scorecard]:
    """Rival answers, each within the project around it, and all under one set of settings."""
    folders = {path for path in paths if os.path.isdir(path)}  # noqa: PTH112
    files = {path.as_posix(): path for path in paths if path not in folders}
    snippets = [s for name, path in files.items() for s in read_file(path, name, settings.limits)]
    entries = grouped(analyser.entries(snippets, settings.limits), lambda e: e.snippet.path)
    root_of = cache(lambda folder: project_of(folder, {}).root)
    homes = grouped(dict.fromkeys(paths), lambda e: root_of(e if e in folders else e.parent))
    cards: dict[Path, Scorecard] = {}
    for root, rivals in homes.items():
        checkout = working_tree(project := Project(root, settings))
        # A folder of samples is no project, and is not worth a type check for each.
        rest = checkout.names - {checkout.name_of(str(each)) for each in rivals}
        is_bare = not any(is_code(language_of_path(e)) or bears_on_imports(e) for e in rest)
        for path in rivals:
            if path in folders:
                found = gather(files_at([path], project)[0], project, analyser)
            else:
                found = entries.get(path.as_posix(), [])
            cards[path] = (
                Scorecard(latest_versions(found), settings)
                if is_bare
                else card_of(latest_versions(found), project, checkout=checkout, analyser=analyser)
            )
    return [cards[path] for path in paths]


def files_from(given: object) -> Mapping[str, str]:
    if not isinstance(given, Mapping):
        raise ScorerError("files must be an object that maps each file's name to its text")
    for name, text in given.items():
        if not isinstance(name, str) or not name:
            raise ScorerError("files: every file needs a name")
        if not isinstance(text, str):
            raise ScorerError(f"files: the content of {name} must be a string")
    return given
