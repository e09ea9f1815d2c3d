"""Names that one file of a project supplies to others, with no import between them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename, dirname

from aigi_analyzers.knowledge.loaders import PAGES
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.semantic.ambient import ANY_NAME
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.program import Program

# A template's tag may have quotes of its own.
_SCRIPT_ADDRESS = regex(
    r"""(?i)<script\b[^<>]{0,400}?\bsrc ?= ?["']?((?:\{[^<>}]{0,300}+|[^"'<>]){1,300})"""
)
_INLINE_SCRIPT = regex(r"(?is)<script\b(?![^<>]*module)[^<>]*>(.*?)(?:</script|\Z)")
_CLASSIC_TAG = regex(r"(?i)<script\b(?![^<>]{0,400}?\btype ?= ?.?module)([^<>]{0,400})")
_SCRIPT_FILE = regex(r"[\w.-]+\.js\b")
_DECLARED = regex(r"(?:\b(?:var|let|const|function) +|\bwindow\.)([\w$]+) *[=(]")
_BRACES = regex(r"([{}])")


def loaded_by(pages: Sequence[str]) -> set[str]:
    """A library that a page loads is mostly known by a word of its address."""
    addresses = " ".join(each for page in pages for each in _SCRIPT_ADDRESS.findall(page))
    return {*re.findall(r"\w+", addresses), *re.findall(r"[a-zA-Z]+", addresses)}


def _declared_by(page: str) -> Iterator[str]:
    """Read as text, because a template's tags may keep its script from being parsed."""
    for script in _INLINE_SCRIPT.findall(page):
        depth = 0
        for part in _BRACES.split(script):
            depth += (part == "{") - (part == "}")
            yield from () if depth else _DECLARED.findall(part)


class Provided:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._folders: dict[str, set[str]] = {}
        self._built_in: set[str] = set()
        for entry in program.entries:
            for name in entry.facts.provides if entry.facts else ():
                if entry.family == "python":
                    self._built_in.add(name)
                else:
                    self._folders.setdefault(name, set()).add(dirname(entry.name or ""))

    @cached_property
    def _loaded(self) -> set[str]:
        return loaded_by(self._program.pages) | self._declared

    @cached_property
    def _declared(self) -> set[str]:
        """At the top level of a page's own scripts, and of the classic ones that it loads."""
        pages = self._program.tree.texts(PAGES)
        tags = (
            each for page in {*pages, *self._program.pages} for each in _CLASSIC_TAG.findall(page)
        )
        files = {name for each in tags for name in _SCRIPT_FILE.findall(each)}
        scripts = (each for each in self._program.entries if basename(each.name or "") in files)
        loaded = (each.facts.defines for each in scripts if each.facts)
        return set[str]().union(*loaded, *map(_declared_by, pages))

    def clears(self, finding: Finding, entry: Entry) -> bool:
        name = finding.subject
        if finding.rule in ("missing-reference", "invalid-configuration"):
            any_of_its_kind = f"{name.partition(' ')[0]} {ANY_NAME}"
            # One below the top may be laid over, or included with, a file in any other folder.
            is_overlay = "/" in (entry.name or "") and name in self._folders
            return is_overlay or self._reaches(name, entry) or self._reaches(any_of_its_kind, entry)
        if finding.rule != "undefined-name":
            return False
        if entry.family == "python":
            return name in self._built_in
        if finding.engine != "rules":
            return name in self._declared
        return name in self._folders or name in self._loaded or self._reaches(ANY_NAME, entry)

    def _reaches(self, name: str, entry: Entry) -> bool:
        """It is provided in the entry's folder, or in one above."""
        folders = self._folders.get(name, ())
        return any(not each or (entry.name or "").startswith(f"{each}/") for each in folders)
