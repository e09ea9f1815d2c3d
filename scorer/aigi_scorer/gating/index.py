"""What a hook must know of the files that a change leaves alone, kept between runs.

A row is good for as long as git gives its file the same blob, so that file is not even opened.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec import Struct, msgpack
from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Member
from aigi_analyzers.linking.imports import ImportList, visibility
from aigi_analyzers.linking.roles import is_test_file, may_be_aside
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import FileFacts
from aigi_analyzers.rules.correctness.syntax_error import SYNTAX_ERROR
from aigi_analyzers.taint.summary import EVERY_REQUEST
from aigi_scorer._grouping import grouped
from aigi_scorer.cache.store import Store
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.inputs.manifests import bears_on_imports
from aigi_scorer.inputs.project import SETTINGS_FILES
from aigi_scorer.pipeline.startup import SETS_GLOBAL
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.provided import loaded_by

_GOVERNING = (*SETTINGS_FILES, ".gitattributes", ".gitignore")
_DECLARES_GLOBALS = regex(r"\bdeclare\s+(?:global|module)\b|\bexport\s+as\s+namespace\b")
_IS_A_MODULE = regex(r"(?m)^(?:import|export)\b")


class Row(Struct, frozen=True, array_like=True, gc=False):
    """Files go by their paths from the project's root."""

    blob: str = ""
    """Empty for a file that git does not have as it stands."""
    is_scored: bool = False
    is_left_out: bool = False
    """It is marked as someone else's, and has not been analysed."""
    imports: tuple[ImportList, ...] = ()
    sees: tuple[str, ...] = ()
    """The files that it imports, or shares a package with."""
    classes: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    supplies: tuple[str, ...] = ()
    """The names that may clear a finding in a file which does not import it."""
    subjects: tuple[str, ...] = ()
    """The names that would clear its own findings."""
    sets: tuple[str, ...] = ()
    """The members that its Python sets, on any object."""
    ambient: tuple[str, ...] = ()
    """Whatever else in it may bear on any file."""
    passages: tuple[int, ...] = ()
    substance: tuple[int, ...] = ()
    """Only of what is surely production code."""
    is_aside: bool = False
    """It is a test, a tool or an example, unless production code imports it."""
    is_broken: bool = False
    is_recipe: bool = False
    uses_store: bool = False
    """It imports a document store, which makes queries of calls elsewhere."""


Rows = dict[str, Row]
Reader = Callable[[Collection[str], bool], Mapping[str, Sequence[Entry]]]
"""The entries of some files and, if so told, of those too that are marked as someone else's."""


def index_of(
    blobs: Mapping[str, str], checkout: Checkout, read: Reader, store: Store, key: str
) -> Rows:
    """A row for each of the `blobs`, by their paths. Only those that have changed are `read`."""
    kept = _recalled(store.get(key))
    rows = {name: row for name, row in kept.items() if row.blob and row.blob == blobs.get(name)}
    if any(map(governs, (blobs.keys() | kept.keys()) - rows.keys())):
        kept, rows = {}, {}
    due, is_anyway = blobs.keys() - rows.keys(), False
    moved = _moved_by(blobs.keys() ^ kept.keys(), kept)
    unsettled, settled = moved & rows.keys(), {e: kept[e] for e in (due & kept.keys()) - moved}
    while due or unsettled:
        entries = read(due, is_anyway)
        rows |= {e: _as_of(blobs[e], row_of(e, entries.get(e, ()))) for e in due}
        rows |= linked({name: rows[name] for name in due | unsettled}, settled, rows, checkout)
        # Whatever is imported may be the project's own, and may import more.
        left_out = {name for name, row in rows.items() if row.is_left_out}
        due = {e for row in rows.values() if left_out for e in left_out.intersection(row.sees)}
        unsettled, is_anyway = set(), True
    if rows != kept:
        store.put(key, _encoded(rows))
    return rows


def _as_of(blob: str, row: Row) -> Row:
    """Two fields are asked only of a changed file, which has no blob."""
    return replace(row, blob=blob, supplies=(), ambient=()) if blob else row


def governs(name: str) -> bool:
    """Whether a file has a say in which files are scored, or in where their imports lead."""
    return posixpath.basename(name) in _GOVERNING or bears_on_imports(name)


def linked(some: Rows, settled: Rows, rows: Rows, checkout: Checkout) -> Rows:
    """`some` may be other versions of files among the `rows`.

    Most edits leave a file's imports alone, and it then sees what its `settled` version does.
    """
    seen: dict[str, Sequence[str]] = {
        name: settled[name].sees
        for name, row in some.items()
        if name in settled and settled[name].imports == row.imports
    }
    if due := {name for name, row in some.items() if row.imports and name not in seen}:
        files = {name: row.imports for name, row in (rows | some).items() if row.imports}
        seen |= visibility(due, files, checkout)
    return {name: replace(row, sees=tuple(seen.get(name, ()))) for name, row in some.items()}


def row_of(name: str, entries: Sequence[Entry]) -> Row:
    facts = [each.facts for each in entries if each.facts]
    code = [each.member() for each in entries if each.facts and each.has_front_end]
    is_aside = any(may_be_aside(each, name) for each in code)
    return Row(
        is_scored=bool(facts),
        is_left_out=any(each.snippet.is_left_out for each in entries),
        imports=_imports(name, code),
        classes=_classes(facts),
        bases=() if any(map(is_test_file, code)) else _bases(facts),
        supplies=_supplies(entries, facts),
        subjects=_subjects(facts),
        sets=_members_set(code),
        ambient=_sorted(each for entry in entries for each in _ambient_in(name, entry)),
        passages=_passages(facts),
        substance=_substance(facts) if code and not is_aside else (),
        is_aside=is_aside,
        is_broken=any(map(_is_broken, facts)),
        is_recipe=any(each.is_recipe for each in entries),
        uses_store=any(map(_uses_store, code)),
    )


def _imports(name: str, code: Sequence[Member]) -> tuple[ImportList, ...]:
    """A file that was not analysed may still be imported."""
    own = (
        ImportList(
            each.source.language,
            tuple(replace(e, line=0) for e in each.facts.dependencies),
            each.facts.namespace,
        )
        for each in code
    )
    language = language_of_path(name) or ""
    return tuple(own) or (ImportList(language),) * (language in FAMILIES)


def _classes(facts: Sequence[FileFacts]) -> tuple[str, ...]:
    return _sorted(each.name.rpartition(".")[2] for own in facts for each in own.symbols.classes)


def _bases(facts: Sequence[FileFacts]) -> tuple[str, ...]:
    bases = (base for own in facts for each in own.symbols.classes for base in each.bases)
    return _sorted(each for name, base in bases for each in (name, *base.path[-1:]))


def _supplies(entries: Sequence[Entry], facts: Sequence[FileFacts]) -> tuple[str, ...]:
    pages = [each.snippet.text for each in entries if each.snippet.language == "html"]
    return _sorted(loaded_by(pages).union(*(e.defines | e.symbols.assigned for e in facts)))


def _subjects(facts: Sequence[FileFacts]) -> tuple[str, ...]:
    return _sorted(each.subject for own in facts for each in own.findings if each.subject)


def _members_set(code: Sequence[Member]) -> tuple[str, ...]:
    python = (each for each in code if each.source.language == "python")
    return _sorted(name for each in python for name in each.facts.symbols.assigned)


def _passages(facts: Sequence[FileFacts]) -> tuple[int, ...]:
    units = (each for own in facts for each in own.units)
    return tuple(sorted({each.shape for unit in units for each in unit.passages}))


def _substance(facts: Sequence[FileFacts]) -> tuple[int, ...]:
    units = (each for own in facts for each in own.units if not each.is_test)
    return tuple(sorted({key for unit in units for key in unit.substance}))


def _is_broken(facts: FileFacts) -> bool:
    return bool(facts.failure) or any(each.rule == SYNTAX_ERROR.name for each in facts.findings)


def _uses_store(member: Member) -> bool:
    stores = knowledge_of(member.source.language).security.document_stores
    return any(each.module in stores for each in member.facts.dependencies)


def _ambient_in(name: str, entry: Entry) -> Iterable[str]:
    text = entry.snippet.text
    yield from entry.facts.provides if entry.facts else ()
    yield from (e for unit in entry.units for e, _ in unit.taint.schemas if e == EVERY_REQUEST)
    yield from SETS_GLOBAL.findall(text) if entry.family == "javascript" else ()
    is_typed = entry.snippet.language == "typescript" and not entry.snippet.is_block
    if is_typed and (
        name.endswith(".d.ts") or _DECLARES_GLOBALS.search(text) or not _IS_A_MODULE.search(text)
    ):
        yield text


def _moved_by(names: Collection[str], rows: Rows) -> set[str]:
    """The files whose imports may lead elsewhere, now that some files have come or gone."""
    if not (names and rows):
        return set()
    folders = {_folder_name(name) for name in names}
    words = {posixpath.basename(name).partition(".")[0] for name in names} | folders
    parts = {part for word in words for part in re.findall(r"[^\W_]+", word)}
    by_import = grouped(
        ((name, e) for name, row in rows.items() for own in row.imports for e in own.dependencies),
        lambda pair: (pair[1].module, pair[1].members),
    )
    found = {name for name, row in rows.items() if row.imports and _folder_name(name) in folders}
    for (module, members), pairs in by_import.items():
        written = re.findall(r"[^\W_]+", " ".join((module, *members)))
        if not (module.strip("./") and parts.isdisjoint(written)):
            found.update(name for name, _ in pairs)
    return found


def _folder_name(name: str) -> str:
    return name.rpartition("/")[0].rpartition("/")[2]


def _sorted(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(words)))


def _recalled(data: bytes | None) -> Rows:
    try:
        return msgpack.decode(data, type=Rows) if data else {}
    except ValueError:
        return {}


def _encoded(rows: Rows) -> bytes:
    try:
        return msgpack.encode(rows)
    except (UnicodeEncodeError, OverflowError):
        return b""
