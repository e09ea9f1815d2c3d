"""Python's types across files: which entries are checked, as which files of the project."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import FileFacts, Finding
from aigi_analyzers.source import BLOCK_PREFIX, Limits
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.inputs.snippet import Snippet
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.scoring.entries import Entry, name_of
from aigi_scorer.scoring.project_facts import ProjectFacts

_DEFINED = regex(r"(?m)^[ \t]*(?:async )?(?:def|class) (\w+)")
_PATH = regex(r"(?:(?!\.\./)[^/\\:\0-\x1f\ud800-\udfff]+/)*[^/\\:\0-\x1f\ud800-\udfff]+\.pyi?")
# Said of one file alone, where the project knows better.
_SUPERSEDED = "contradicted-annotation"
# ty goes by these, though nothing imports them.
_READ_UNASKED = (".pyi", "setup.py", "conftest.py")


def python_types(facts: ProjectFacts, entries: Sequence[Entry], analyser: Analyser) -> ProjectFacts:
    checkout = facts.checkout
    if checkout is None or not (wanted := list(filter(_is_checkable, entries))):
        return facts
    from aigi_analyzers.typecheck.patches import Patches
    from aigi_analyzers.typecheck.project import ProjectCheck

    texts = _texts_in(checkout)
    places = dict(_placed(wanted, facts, checkout, texts))
    texts |= {name: entry.snippet.text for name, entry in places.items()}
    check = analyser.type_check
    if check is None or not check.is_of(checkout, texts):
        check = ProjectCheck(checkout, texts, Limits(), analyser.cache)
    checked = check.of([name for name in places if _is_affected(name, checkout)])
    unsure = _revised_in_part(entries, places) | facts.revised
    findings, patches = dict(facts.findings), Patches(texts)
    for name, found in checked.findings.items():
        entry = places[name]
        sure = [each for each in found if unsure.isdisjoint(re.findall(r"\w+", each.message))]
        own = facts.findings_of(entry)
        if not (evaluates := check.evaluates_annotations(name)):
            # With no version declared, only a name that is defined further down gets the doubt.
            later = entry.facts.defines if entry.facts and evaluates is None else None
            own = tuple(
                _put_off(each, entry) if later is None or each.subject in later else each
                for each in own
            )
        if check.allows_older_python(name):
            own = tuple(_unless_dated(each, found) for each in own)
        findings[entry] = tuple(
            replace(each, severity="medium", confidence="low", will_fail=False)
            if patches.may_overturn(each, name)
            else each
            for each in _together(own, sure, entry)
        )
    return replace(facts, findings=findings, evidence=(*facts.evidence, *checked.evidence))


@contextmanager
def types_begun(
    names: Iterable[str], blocks: Sequence[Snippet], checkout: Checkout, analyser: Analyser
) -> Iterator[Analyser]:
    """ty reads the project while the block runs. Use the analyser that it gives from then on."""
    sources = [name for name in names if name.endswith(".py") and _is_affected(name, checkout)]
    texts = _texts_in(checkout) if sources else _standing_alone(blocks, checkout)
    if not (wanted := texts.keys() & (sources or texts)):
        yield analyser
        return
    from aigi_analyzers.typecheck.project import ProjectCheck

    check = ProjectCheck(checkout, texts, Limits(), analyser.cache)
    with ExitStack() as stack:
        begin = cache(lambda: stack.enter_context(check.begun(wanted)))
        yield replace(analyser, type_check=check, begin=begin)
        # So that it cannot begin outside the block.
        begin()


def _standing_alone(blocks: Sequence[Snippet], checkout: Checkout) -> dict[str, str]:
    """The texts that ty will be given if all of them parse, and there is no project to lie over."""
    if not blocks or any(name.endswith((".py", ".pyi")) for name in checkout.names):
        return {}
    hoped = (Entry(each, FileFacts(syntax_valid=True), name_of(each), each.path) for each in blocks)
    places = _placed(list(filter(_is_checkable, hoped)), ProjectFacts(), checkout, {})
    return {name: entry.snippet.text for name, entry in places}


def _is_affected(name: str, checkout: Checkout) -> bool:
    return checkout.extent is None or name in checkout.extent.affected


def _texts_in(checkout: Checkout) -> dict[str, str]:
    near = checkout.names_in_reach
    python = (name for name in checkout.names if name.endswith((".py", ".pyi")))
    names = (name for name in python if name in near or name.endswith(_READ_UNASKED))
    read = ((name, checkout.text(name)) for name in sorted(names) if _PATH.fullmatch(name))
    return {name: text for name, text in read if text is not None}


def _is_checkable(entry: Entry) -> bool:
    snippet, facts = entry.snippet, entry.facts
    is_whole = snippet.form == "whole" and not (snippet.elisions or snippet.truncated)
    # A file that a script writes is for the tree that the script leaves.
    is_written = bool(snippet.name) and language_of_path(snippet.path) == "shell"
    is_source = not is_written if snippet.is_in_answer else (entry.name or "").endswith(".py")
    is_python = snippet.language == "python" and not snippet.path.endswith(".ipynb")
    return is_python and is_whole and is_source and bool(facts and facts.syntax_valid)


def _placed(
    entries: Sequence[Entry], facts: ProjectFacts, checkout: Checkout, texts: dict[str, str]
) -> Iterator[tuple[str, Entry]]:
    """A block that does not replace the file of its name stands beside it."""
    for number, entry in enumerate(entries):
        place = facts.placements.get(entry)
        name = place.path if place else entry.name or ""
        if not entry.snippet.is_block:
            name = checkout.name_of(name)
            yield from [(name, entry)] if _PATH.fullmatch(name) else ()
        elif _PATH.fullmatch(name) and (place.is_whole if place else name not in texts):
            yield name, entry
        else:
            folder = posixpath.dirname(name) if _PATH.fullmatch(name) else ""
            yield posixpath.join(folder, f"{BLOCK_PREFIX}{number}.py"), entry


def _revised_in_part(entries: Sequence[Entry], places: dict[str, Entry]) -> set[str]:
    """What a block defines that ty does not see in its file, which may hold an older version."""
    laid = {
        e for name, e in places.items() if not posixpath.basename(name).startswith(BLOCK_PREFIX)
    }
    blocks = (e for e in entries if e.snippet.is_in_answer and e.family == "python")
    return {name for each in blocks if each not in laid for name in _defined(each.snippet.text)}


def _defined(text: str) -> set[str]:
    return set(_DEFINED.findall(text))


def _put_off(finding: Finding, entry: Entry) -> Finding:
    """An undefined name in an annotation does no harm, unless a decorator may look it up."""
    is_in_annotation = finding.rule == _SUPERSEDED and finding.subject and finding.engine == "ruff"
    if is_in_annotation and entry.units[finding.unit].contract.promise:
        return replace(finding, severity="medium", will_fail=False)
    return finding


def _unless_dated(finding: Finding, on_oldest: Sequence[Finding]) -> Finding:
    """The oldest Python that the project allows may still have a standard module's member."""
    is_of_module = (
        finding.engine == "ty" and finding.rule == "unknown-attribute" and finding.subject
    )
    if not is_of_module or any(each.subject == finding.subject for each in on_oldest):
        return finding
    return replace(finding, is_unproven=True)


def _together(
    own: Sequence[Finding], found: Sequence[Finding], entry: Entry
) -> tuple[Finding, ...]:
    """What the file shows alone stands, unless the project gives a better account of the line."""
    proven = {each.line for each in found if each.will_fail and not each.is_unproven}
    standing = (e for e in own if not (e.is_unproven and e.line in proven))
    failing = {each.line for each in standing if each.will_fail and each.rule != _SUPERSEDED}
    # Code that the loop has joined has other units than its text.
    new = [e for e in found if e.line not in failing and e.unit < len(entry.units)]
    taken = {each.line for each in new}
    is_file = not entry.snippet.is_block
    kept = (
        each
        for each in own
        if not (each.line in taken and (each.rule == _SUPERSEDED or each.engine == "ty"))
        # Only the project shows whether a subclass supplies what `self` lacks.
        and not (is_file and each.engine == "ty" and "`Self@" in each.message)
    )
    return (*kept, *new)
