"""The judging that the agents' hooks do. It is loaded only for an edit or a stop."""

import os
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from aigi_scorer.cache.place import store_for
from aigi_scorer.cli._options import jobs_from
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.judging import judged
from aigi_scorer.gating.past import Past
from aigi_scorer.gating.snapshots import listed_in, stamp_of, versions_of
from aigi_scorer.gating.turns import Ruling, Session
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.project import Project, project_of
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.reports import agent_text
from aigi_scorer.reports.check_document import check_document
from aigi_scorer.reports.document import Document
from aigi_scorer.settings import Settings


def review_edit(file: Path, folder: Path, session: Session) -> str:
    repository = Repository.around(Path(os.path.realpath(file.parent)))
    project = project_of(folder)
    if repository and not (project.holds(file) and Repository.around(project.root) == repository):
        project = _whole(repository)
    if not project.holds(file):
        return ""
    pasts = _pasts(project, repository, session) if repository else []
    named = {project.name_of_given(str(file))}
    gate = Gate(limits_complexity=True, pasts=pasts, named=named, is_for_an_agent=True)
    return agent_text.after_edit(_findings(project, gate, folder))


def review_turn(
    repositories: Sequence[Repository], folder: Path, session: Session, *, is_retry: bool | None
) -> tuple[Ruling, str]:
    """With what to say: to the user if we give up, and else to the agent."""
    findings: list[Document] = []
    work = []
    try:
        for repository in repositories:
            project = _whole(repository)
            pasts = _pasts(project, repository, session)
            work.append({e: stamp_of(project.root / e) for e in sorted(pasts[0].changed)})
            if named := _changed(pasts[0], repository):
                gate = Gate(fail_on="medium", pasts=pasts, named=named, is_for_an_agent=True)
                findings += _findings(project, gate, folder)
    except BaseException:
        # Else every later turn would be held against this start, and fail in the same way.
        session.end_turn()
        raise
    blockers = [each for each in findings if agent_text.blocks(each)]
    remarks = [
        each
        for each in findings
        if agent_text.is_remark(each) and session.is_news(agent_text.identity(each))
    ]
    told = [agent_text.identity(each) for each in remarks]
    ruling = session.rule(work, told, blocks=bool(blockers), is_retry=is_retry)
    if ruling == "give up":
        return ruling, agent_text.left_open(blockers)
    return ruling, agent_text.at_stop(blockers, remarks)


def _whole(repository: Repository) -> Project:
    """Its settings are read from the start, so those on disk may be anything."""
    return Project(repository.top, Settings(), has_packages=True)


def _pasts(project: Project, repository: Repository, session: Session) -> list[Past]:
    versions = versions_of(repository, session.start_of(repository), session.store)
    return [Past(each, "the start", project) for each in versions]


def _changed(start: Past, repository: Repository) -> set[str]:
    """Less what `check` would not look at, such as a tool's hidden files."""
    listed = listed_in(repository) if start.changed else set()
    return {e for e in start.changed if e in listed or not os.path.lexists(repository.top / e)}


def _findings(project: Project, gate: Gate, folder: Path) -> list[Document]:
    """Their paths are from the agent's working folder."""
    project = gate.pasts[0].governing(project) if gate.pasts else project
    analyser = Analyser(jobs_from(None), cache=store_for(project), in_detail=False)
    with chdir(folder if folder.is_dir() else project.root):
        result = judged([Path(project.shown("."))], project, gate, analyser)
        findings: list[Document] = check_document(result, in_detail=False)["findings"]
    return findings
