"""GitHub's workflows and composite actions: their jobs, and whether they hold together."""

import re
from collections.abc import Iterator

from aigi_analyzers.configuration.containers import privileged, unpinned_item
from aigi_analyzers.configuration.document import Document, finding_at, quoted
from aigi_analyzers.configuration.github_steps import Steps, unpinned_action
from aigi_analyzers.configuration.references import dangling, misspelt, rings
from aigi_analyzers.configuration.yaml_tree import Item, Visits
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding

_OF_WORKFLOW = frozenset("name run-name on permissions env defaults concurrency jobs".split())
_OF_JOB = frozenset(
    """name permissions needs if runs-on environment concurrency outputs env defaults steps uses
    with secrets timeout-minutes strategy continue-on-error container services""".split()
)
_OF_STEP = frozenset(
    "id if name uses run working-directory shell with env continue-on-error timeout-minutes".split()
)
_COMMENTED_OUT = {
    key: regex(rf"""(?m)(?:^|^on:)[ \t]*+#[ \t#]*+["']?(?:{words})\b["']?(?::|$)""")
    for key, words in (
        ("on", r"on|(?:- )?(?:push|pull_request\w*|schedule|release|issue\w+|workflow_\w+)"),
        ("jobs", "jobs|runs-on"),
    )
}


def check(root: Item, document: Document) -> Iterator[Finding]:
    visits, steps = Visits(), Steps(root, document)
    yield from _all_rights(root)
    for job in filter(visits.is_first, _jobs(root)):
        listed = _steps(job, visits)
        yield from _all_rights(job)
        yield from _containers(job, visits)
        yield from unpinned_action(job["uses"], document)
        yield from steps.check(listed, job)
        if not document.is_excerpt:
            yield from (finding for each in listed for finding in _ill_formed_step(each, document))
    if _is_whole(root, document) and not _is_switched_off(root, document):
        yield from _ill_formed(root, document)


def _jobs(root: Item) -> list[Item]:
    """An excerpt may begin at any level: with jobs, with one job, or with steps."""
    if root["runs"] or root["steps"]:
        return [root["runs"] or root]
    if root.kind == "list" or root["run"] or root["uses"]:
        return [Item("map", members={"steps": (root.line, root)})]
    return [job for _, _, job in (root["jobs"] or root).entries() if job.kind == "map"]


def _steps(job: Item, visits: Visits) -> list[Item]:
    """With those of each `parallel` group in the group's place."""
    groups = (visits.listed(step["parallel"]) or [step] for step in visits.listed(job["steps"]))
    return [step for group in groups for step in group]


def _is_whole(root: Item, document: Document) -> bool:
    if document.kind != "workflow" or document.is_excerpt or root.kind != "map":
        return False
    is_saved = not document.is_block and ".github/workflows/" in (document.source.name or "")
    return is_saved or bool(root["jobs"] and (root["on"] or root["name"]))


def _all_rights(holder: Item) -> Iterator[Finding]:
    if (rights := holder["permissions"]).text == "write-all":
        yield finding_at("broad-permissions", rights.line, "the job's token may change everything")


def _containers(job: Item, visits: Visits) -> Iterator[Finding]:
    services = job["services"].entries() if visits.is_first(job["services"]) else ()
    for container in (job["container"], *(each for _, _, each in services)):
        yield from unpinned_item(container)
        if re.search(r"--privileged(?!=false)", container["options"].text[:2_000]):
            yield privileged("--privileged", container["options"].line)


def _ill_formed_step(step: Item, document: Document) -> Iterator[Finding]:
    yield from misspelt(step, _OF_STEP, document)
    if reason := _fault_in(step, document):
        yield document.refusal("invalid-configuration", step.line, reason)


def _fault_in(step: Item, document: Document) -> str | None:
    if step["uses"]:
        return "a step has both `run` and `uses`" if step["run"] else None
    if step["run"]:
        lacks_shell = document.kind == "action" and not step["shell"]
        return "a step of an action must name its `shell`" if lacks_shell else None
    is_idle = 0 < len(step.members) <= len(_OF_STEP) and _OF_STEP.issuperset(step.members)
    return "a step has neither `run` nor `uses`" if is_idle else None


def _is_switched_off(root: Item, document: Document) -> bool:
    """To comment out its triggers, or its jobs, is how people keep a workflow from running."""
    text = document.source.text
    return any(not root[key] and mark.search(text) for key, mark in _COMMENTED_OUT.items())


def _ill_formed(root: Item, document: Document) -> Iterator[Finding]:
    visits, jobs = Visits(), root["jobs"]
    yield from misspelt(root, _OF_WORKFLOW, document)
    yield from _lacking(root, ("on", "jobs"), "the workflow", root.line, document)
    needs = {name: visits.listed(job["needs"]) for name, _, job in jobs.entries()}
    for name, line, job in jobs.entries():
        yield from dangling(needs[name], jobs, "job", document)
        yield from misspelt(job, _OF_JOB, document) if visits.is_first(job) else ()
        if not job["uses"]:
            yield from _lacking(
                job, ("runs-on", "steps"), f"the job {quoted(name)}", line, document
            )
    yield from rings(needs, document)


def _lacking(
    holder: Item, keys: tuple[str, ...], what: str, line: int, document: Document
) -> Iterator[Finding]:
    for key in (each for each in keys if not holder[each]):
        yield document.refusal("invalid-configuration", line, f"{what} has no `{key}`")
