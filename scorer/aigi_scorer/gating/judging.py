"""From some paths to the gate's verdict. `check`, the hooks and the API all come this way."""

from collections.abc import Callable, Container, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_scorer.gating.gate import Gate
from aigi_scorer.inputs.coverage import CoverageReport
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.test_results import Results
from aigi_scorer.inputs.tree import files_under, is_excluded
from aigi_scorer.inputs.working_tree import surveyed, working_tree
from aigi_scorer.matching.revisions import latest_versions
from aigi_scorer.pipeline.analyser import IN_PROCESS, Analyser
from aigi_scorer.pipeline.failing_tests import files_of_failures
from aigi_scorer.pipeline.gathering import (
    File,
    files_at,
    gather,
    with_blocks,
)
from aigi_scorer.pipeline.python_types import types_begun

if TYPE_CHECKING:
    from aigi_scorer.gating.sorting import Gated


def judged(
    paths: Sequence[Path],
    project: Project,
    gate: Gate,
    analyser: Analyser = IN_PROCESS,
    coverage: CoverageReport | None = None,
    passed_over: Container[Path] = (),
    results: Results | None = None,
) -> "Gated":
    def listing(folder: Path, _: Project) -> list[Path]:
        """A hook may be given a file that is hidden or ignored."""
        named = (project.root / e for e in sorted(gate.named or ()) if not is_excluded(e, project))
        given = (e for e in named if e.is_relative_to(folder) and e.is_file() and project.holds(e))
        found = (each for each in files_under(folder, project) if each not in passed_over)
        return list(dict.fromkeys([*found, *given]))

    checkout = working_tree(project)
    if gate.is_hook:
        from aigi_scorer.gating.impact import impact_of

        if impact := impact_of(gate, project, checkout, analyser, passed_over):
            part = replace(checkout, extent=impact.extent)
            result = _judged(paths, impact.files, impact.documents, project, part, gate, analyser)
            if impact.is_harmless(result):
                return result
    files, documents = files_at(paths, project, listing, analyser.cache)
    files = [with_blocks(each, project) for each in files]
    return _judged(paths, files, documents, project, checkout, gate, analyser, coverage, results)


def _judged(
    paths: Sequence[Path],
    files: list[File],
    documents: Sequence[File],
    project: Project,
    checkout: Checkout,
    gate: Gate,
    analyser: Analyser,
    coverage: CoverageReport | None = None,
    results: Results | None = None,
) -> "Gated":
    names = [project.name_of(each.path) for each in files]
    is_disturbed = any(past.has_other_surroundings(project) for past in gate.pasts[:1])
    failed = (e for e in files_of_failures(results, checkout) if e not in names)
    files += [File(project.root / name, project.shown(name)) for name in failed]
    checkout = (
        replace(checkout, earlier=gate.pasts[0].checkout(checkout)) if gate.pasts else checkout
    )
    if not (gate.is_of_a_change or gate.baseline or gate.writes_baseline):
        checkout = surveyed(checkout, paths)
    if gate.is_hook and not (is_disturbed or gate.in_full) and all(map(gate.is_unchanged, names)):
        files = []
    own = (project.name_of(each.path) for each in files if not each.skip)
    blocks = [block for each in files for block in each.blocks]
    with types_begun(own, blocks, checkout, analyser) as analyser:
        entries = latest_versions(gather(files, project, _loading_scoring(analyser)))
    from aigi_scorer.gating.verdict import verdict_on

    return verdict_on(
        entries, paths, files, documents, project, checkout, gate, analyser, coverage, results
    )


def _loading_scoring(analyser: Analyser) -> Analyser:
    """It is not needed yet, but takes about as long to load as ty takes to start."""

    def begin() -> Callable[[], None]:
        rest = analyser.begin()
        import_module("aigi_scorer.gating.verdict")
        return rest

    return replace(analyser, begin=begin)
