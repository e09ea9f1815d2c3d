"""What stops a project from starting, and shows only with its other files."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.configuration import kind_of
from aigi_analyzers.linking.file_tree import FileTree
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import FileFacts, Finding
from aigi_analyzers.rules.correctness.commonjs_in_es_module import commonjs_in_es_module
from aigi_analyzers.rules.security.debug_mode import debug_mode
from aigi_analyzers.startup.controllers import misnamed
from aigi_analyzers.startup.django_urls import mismatched_views
from aigi_analyzers.startup.entry_points import MANIFESTS, EntryPoints
from aigi_analyzers.startup.es_modules import EsModules
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.snippet import Snippet
from aigi_scorer.inputs.tree import is_excluded
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.scoring.entries import Entry, source_of
from aigi_scorer.scoring.project_facts import ProjectFacts

SETS_GLOBAL = regex(
    r"global(?<!\wglobal)(?:This)?(?: as any\))?\.(require|__dirname|__filename) *\??\??="
)
_OF_A_MANIFEST = FileFacts(
    is_empty=False, measured=("correctness",), why_unmeasured="it is configuration, not a program"
)
_NOT_OURS = regex(r"(?:^|/)(?:node_modules|vendor|third[_-]party|site-packages|dist|build)/")


def startup(facts: ProjectFacts, entries: Sequence[Entry], _: Analyser) -> ProjectFacts:
    if (checkout := facts.checkout) is None:
        return facts
    files = {
        entry: checkout.name_of(entry.name)
        for entry in entries
        if entry.name
        and entry.is_analysed
        and not (entry.snippet.is_block or entry.places or entry.superseded)
    }
    # With a part of a file among the blocks, the checkout is not what will be run.
    if not facts.revised:
        laid = ((e, place) for e, place in facts.placements.items() if e.is_analysed)
        files |= {e: place.path for e, place in laid if place.is_whole and place.is_located}
    tree = FileTree((), checkout)
    findings, starts = dict(_as_loaded(files, facts, tree)), EntryPoints(tree)
    for entry, name in files.items():
        if entry.is_companion:
            found = starts.findings(name, kind_of(source_of(entry.snippet, name)))
        else:
            is_urls = name.endswith("urls.py") and "django" in entry.snippet.text
            found = list(mismatched_views(name, tree)) if is_urls else []
        if found:
            findings[entry] = (*facts.findings_of(entry), *found)
        own = findings.get(entry, facts.findings_of(entry))
        if any(e.rule == debug_mode.name for e in own) and starts.is_side_entrance(name):
            findings[entry] = tuple(
                replace(e, confidence="medium") if e.rule == debug_mode.name else e for e in own
            )
    whole = {name: entry for entry, name in files.items()}
    for name, finding in misnamed({name: e.facts for name, e in whole.items() if e.facts}, tree):
        entry = whole[name]
        findings[entry] = (*findings.get(entry, facts.findings_of(entry)), finding)
    return replace(facts, findings={**facts.findings, **findings})


def _as_loaded(
    files: dict[Entry, str], facts: ProjectFacts, tree: FileTree
) -> Iterator[tuple[Entry, tuple[Finding, ...]]]:
    """Each file's uses of CommonJS stand or fall by how the project loads it."""
    scripts = {e: e.facts for e in files if e.facts and e.family == "javascript"}
    if not any(each.if_es_module for each in scripts.values()):
        return
    imports = {files[e]: [each.module for each in own.dependencies] for e, own in scripts.items()}
    modules = EsModules(tree, imports)
    supplied = {name for each in scripts for name in SETS_GLOBAL.findall(each.snippet.text)}
    for entry, own in scripts.items():
        if own.if_es_module:
            uses = own.if_es_module if modules.is_native(files[entry]) else ()
            others = (e for e in facts.findings_of(entry) if e.rule != commonjs_in_es_module.name)
            is_run = files[entry] in modules.run_by_node
            kept = (replace(e, is_evident=is_run) for e in uses if e.subject not in supplied)
            yield entry, (*others, *kept)


def unstartable(
    paths: Sequence[Path], project: Project, checkout: Checkout, entries: Sequence[Entry]
) -> list[Entry]:
    """A manifest is data, and is scored only when its start command is at fault."""
    asked, scored = [each.resolve() for each in paths], {each.snippet.path for each in entries}
    starts = EntryPoints(FileTree((), checkout))
    return [
        _scored(project.shown(name), checkout.text(name))
        for name in sorted(e for e in checkout.names if posixpath.basename(e) in MANIFESTS)
        if any(map((project.root / name).is_relative_to, asked))
        and not (
            project.shown(name) in scored or is_excluded(name, project) or _NOT_OURS.search(name)
        )
        and starts.findings(name, None)
    ]


def with_manifests(entries: Sequence[Entry], checkout: Checkout) -> list[Entry]:
    """One that was named, or read from an earlier commit, was only searched for secrets."""
    starts = EntryPoints(FileTree((), checkout))

    def scored(entry: Entry) -> Entry:
        path = entry.snippet.path
        is_scored = "correctness" in entry.measured
        if is_scored or entry.snippet.is_block or posixpath.basename(path) not in MANIFESTS:
            return entry
        if not starts.findings(name := checkout.name_of(path), None):
            return entry
        if entry.facts:
            return replace(entry, facts=replace(entry.facts, measured=("correctness", "security")))
        return _scored(path, checkout.text(name))

    return list(map(scored, entries))


def _scored(path: str, text: str | None) -> Entry:
    snippet = Snippet(path, 1, language_of_path(path) or "text", text or "")
    return Entry(snippet, _OF_A_MANIFEST, path, path)
