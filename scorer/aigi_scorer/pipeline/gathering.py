"""Read and analyse files and folders."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member
from aigi_analyzers.linking.file_tree import stem_of
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.source import Limits, Source
from aigi_scorer._grouping import grouped
from aigi_scorer.cache.store import Store
from aigi_scorer.inputs.files import head_text_of, left_out, oversized_text, read_file, unreadable
from aigi_scorer.inputs.identify import is_answer, is_code, language_of_path
from aigi_scorer.inputs.literals import is_only_data
from aigi_scorer.inputs.project import SETTINGS_FILES, Project
from aigi_scorer.inputs.provenance import AN_INSTALLED_PACKAGE, Provenance, Skip
from aigi_scorer.inputs.snippet import Snippet
from aigi_scorer.inputs.tree import files_under, is_excluded, is_measured, is_source
from aigi_scorer.pipeline.analyser import IN_PROCESS, Analyser
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.entries import Entry, unread_member

Listing = Callable[[Path, Project], list[Path]]
_WORTH_KEEPING = 8192


class File(Struct, frozen=True, eq=False):
    path: Path
    shown: str
    """What the report calls it."""
    found_by: tuple[Provenance, str] | None = None
    """With its path below the folder. None for a file that was named, which is always scored."""
    skip: Skip | None = None
    """What its place shows, before it is read."""
    blocks: Sequence[Snippet] = ()
    """An answer's, if they have been read."""


def with_blocks(file: File, project: Project) -> File:
    """For work on an answer that cannot wait for its entries."""
    if file.skip or not is_answer(file.path.name):
        return file
    limits = project.limits_of(project.name_of(file.path))
    return replace(file, blocks=read_file(file.path, file.shown, limits))


def files_at(
    paths: Sequence[Path],
    project: Project,
    listing: Listing = files_under,
    store: Store | None = None,
) -> tuple[list[File], list[File]]:
    """The files to score, and the markdown of the folders.

    A folder stands for its source files or, if it has none, for its markdown.
    """
    named, found, documents = list[File](), list[File](), list[File]()
    for path in sorted(set(paths)):
        if os.path.isdir(path):  # noqa: PTH112
            real = Path(os.path.realpath(path))
            listed = listing(real, project)
            answers = (each for each in listed if is_answer(each.name))
            markdown = [File(e, (path / e.relative_to(real)).as_posix()) for e in answers]
            found += (sources := sources_under(path, path.as_posix(), project, listed, store))
            named += [] if sources else markdown
            documents += markdown
        elif not is_excluded(name := project.name_of_given(str(path)), project):
            named.append(File(project.root / name, path.as_posix()))
    given = {os.path.realpath(path) for path in paths}
    return [*named, *found], [each for each in documents if str(each.path) not in given]


def sources_under(
    folder: Path,
    shown: str,
    project: Project,
    files: Iterable[Path] | None = None,
    store: Store | None = None,
) -> list[File]:
    """A folder's source files. `files` are all of its files, if they have been listed."""
    folder = Path(os.path.realpath(folder))
    listed = files_under(folder, project) if files is None else files
    names = dict.fromkeys(path.relative_to(folder).as_posix() for path in listed)
    return Folder(folder, shown, names, project).sources(names, store)


class Folder:
    """Its files go by their paths below it."""

    def __init__(self, path: Path, shown: str, names: Collection[str], project: Project) -> None:
        self._path, self._shown, self._project = path, shown, project
        self._provenance = Provenance(path, names, project)

    def file(self, name: str) -> File:
        return File(self._path / name, Path(self._shown, name).as_posix())

    def sources(self, names: Iterable[str], store: Store | None = None) -> list[File]:
        provenance = self._provenance
        found = (
            replace(self.file(name), found_by=(provenance, name), skip=provenance.by_place(name))
            for name in names
        )
        return [each for each in found if _is_wanted(each, self._project, store)]


def _is_wanted(file: File, project: Project, store: Store | None) -> bool:
    """Installed packages hold thousands of data files, which are not worth a search."""
    if file.skip is AN_INSTALLED_PACKAGE:
        return is_code(language_of_path(file.shown))
    is_settings = file.path.name in SETTINGS_FILES
    return is_source(file.path, project, partial(_is_measured, store)) or bool(
        is_settings and project.fault_in(project.name_of(file.path))
    )


def _is_measured(store: Store | None, data: Source, limits: Limits) -> bool:
    """Locks and translations are long, and seldom change. That one is plain data is kept."""
    if store is None or len(data.text) < _WORTH_KEEPING:
        return is_measured(data, limits)
    if store.get(key := store.key("plain data", data, limits)):
        return False
    if not (found := is_measured(data, limits)):
        store.put(key, b".")
    return found


def gather(
    files: Sequence[File],
    project: Project,
    analyser: Analyser = IN_PROCESS,
    known: Sequence[Entry] = (),
) -> list[Entry]:
    """Those that were found in a folder are scored unless someone else wrote them.

    `known` entries are not given again, but what they import is the project's own.
    """
    distinct: dict[tuple[str, str], File] = {}
    real_path = cache(os.path.realpath)
    for file in files:
        folder, name = os.path.split(file.path)
        is_link = os.path.islink(file.path)  # noqa: PTH114
        real = os.path.split(os.path.realpath(file.path)) if is_link else (real_path(folder), name)
        distinct.setdefault(real, file)
    names = {file: project.name_of(file.path) for file in distinct.values()}
    limits = {file.shown: project.limits_of(name) for file, name in names.items()}
    snippets: list[Snippet] = []
    doubted: dict[str, Path] = {}
    for file in distinct.values():
        fault = project.fault_in(names[file])
        read, skip = (
            ([unreadable(file.shown, fault)], None) if fault else _read(file, limits[file.shown])
        )
        doubted |= {file.shown: file.path} if skip and not skip.holds_if_imported else {}
        snippets += read
    entries = analysed(snippets, limits, analyser)
    # Whatever scored code imports is the project's own, whatever it says of itself.
    while imported := imported_among([*known, *entries], doubted):
        again = [p for name in imported for p in read_file(doubted.pop(name), name, limits[name])]
        again = [replace(each, is_third_party=True) for each in again]
        entries = replaced(entries, _whole_files(analysed(again, limits, analyser)))
    return entries


def analysed(
    snippets: Sequence[Snippet], limits: Mapping[str, Limits], analyser: Analyser
) -> list[Entry]:
    """In order. `limits` are by path, since each package of a monorepo has its own."""
    groups = grouped(snippets, lambda snippet: limits[snippet.path])
    entries = {each: iter(analyser.entries(group, each)) for each, group in groups.items()}
    return [next(entries[limits[snippet.path]]) for snippet in snippets]


def replaced(entries: Sequence[Entry], newer: Sequence[Entry]) -> list[Entry]:
    """The files of `newer` take the places of the same files, or else come last."""
    paths = {entry.snippet.path for entry in newer}
    kept = (entry for entry in entries if entry.snippet.path not in paths)
    return in_order_of(entries, [*kept, *newer])


def in_order_of(model: Sequence[Entry], entries: Iterable[Entry]) -> list[Entry]:
    """By the order of the model's files. Those that it lacks come last."""
    order = {path: n for n, path in enumerate(dict.fromkeys(e.snippet.path for e in model))}
    return sorted(entries, key=lambda entry: order.get(entry.snippet.path, len(order)))


def read_anyway(files: Sequence[File], project: Project, analyser: Analyser) -> list[Entry]:
    """Files that are not scored, to be searched for what `is_inexcusable`."""
    return _whole_files(gather(files, project, analyser))


def is_inexcusable(charge: Charge) -> bool:
    """No mark or folder excuses these in a file that is new or changed."""
    is_live = any(each.kind != "other" for each in charge.finding.secrets)
    return bool(charge.debt) and (is_live or charge.finding.severity == "critical")


def _whole_files(entries: Sequence[Entry]) -> list[Entry]:
    """A generated file that is past a limit stays left out, and does not spoil the run."""
    failed = {
        e.snippet.path for e in entries if e.facts and not (e.is_analysed or e.snippet.is_block)
    }
    paths = {entry.snippet.path for entry in entries if entry.facts} - failed
    return [entry for entry in entries if entry.snippet.path in paths]


def _read(file: File, limits: Limits) -> tuple[list[Snippet], Skip | None]:
    skip = file.skip
    snippets = [] if skip else [*file.blocks] or read_file(file.path, file.shown, limits)
    if file.found_by and snippets and not snippets[0].is_block:
        provenance, name = file.found_by
        oversized = oversized_text(file.path, limits) if snippets[0].failed else ""
        text = (oversized or head_text_of(file.path)) if snippets[0].failed else snippets[0].text
        skip = provenance.by_content(name, text)
        if oversized and not skip and is_only_data(name, oversized):
            skip = Skip("only data, and over the limit file_bytes", holds_if_imported=True)
    return [left_out(file.shown, skip.reason)] if skip else snippets, skip


def imported_among(entries: Sequence[Entry], unread: Iterable[str]) -> list[str]:
    """Which of some files, known only by their paths, the entries import."""
    names = sorted(name for name in unread if language_of_path(name) in FAMILIES)
    if not names:
        return []
    members = [entry.member() for entry in entries if entry.is_analysed]
    unknown = [*map(unread_member, names)]
    linked, may_import = Imports([*members, *unknown]), _importer_test(unknown)
    targets = {to for n, m in enumerate(members) if may_import(m) for _, to in linked.edges_of(n)}
    # Go imports a folder, by a path that starts with the module's own name.
    imports = (e.module for m in members if m.source.language == "go" for e in m.facts.dependencies)
    folders = {tuple(each.split("/")[-n:]) for each in imports if "/" in each for n in (1, 2)}
    return [
        name
        for number, name in enumerate(names, len(members))
        if number in targets or (name.endswith(".go") and tuple(name.split("/")[-3:-1]) in folders)
    ]


def _importer_test(files: Sequence[Member]) -> Callable[[Member], bool]:
    """Most sources fail it. With no settings to map names, an import spells out its file's."""
    families = {FAMILIES[each.source.language] for each in files}
    stems = {stem_of(each.source.name or "") for each in files}
    # A folder's own file may go by any name.
    is_any = not stems.isdisjoint(("index", "__init__"))

    def may_import(member: Member) -> bool:
        if member.is_packaged:
            return FAMILIES[member.source.language] in families
        imports = member.facts.dependencies
        written = " ".join(word for each in imports for word in (each.module, *each.members))
        return is_any or any(stem in written for stem in stems)

    return may_import
