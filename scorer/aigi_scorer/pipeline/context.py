"""The project's files that scored code imports. They are linked to it, and are not scored."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.linking.resolver import resolver_of
from aigi_analyzers.linking.script_modules import SCRIPT_SUFFIXES
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Dependency, FileFacts
from aigi_scorer.inputs.files import read_named_text
from aigi_scorer.inputs.project import Project
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.gathering import analysed
from aigi_scorer.scoring.entries import Entry

MODULE_SUFFIXES = (".py", *SCRIPT_SUFFIXES)
WORD = regex(r"[\w$]+")
# What lies in the files past these is unknown, and so is never missing.
_MOST_FILES = 200
_DEEPEST = 8


class Modules:
    """The Python, JavaScript and TypeScript files of a checkout, by their paths from its root."""

    def __init__(self, checkout: Checkout, project: Project, analyser: Analyser) -> None:
        self.checkout, self._project, self._analyser = checkout, project, analyser
        self._read: dict[str, Entry | None] = {}

    @cached_property
    def names(self) -> list[str]:
        near = self.checkout.names_in_reach
        return sorted(each for each in near if each.endswith(MODULE_SUFFIXES))

    def entries(self, names: Collection[str]) -> dict[str, Entry]:
        """Those that can be analysed. They go by the names that `check` caches them under."""
        fresh = {self._project.shown(e): e for e in sorted(names) if e not in self._read}
        limits = {shown: self._project.limits_of(name) for shown, name in fresh.items()}
        snippets = [
            snippet
            for shown, name in fresh.items()
            if (text := self.checkout.text(name)) is not None
            for snippet in read_named_text(text, shown, limits[shown])
        ]
        self._read |= dict.fromkeys(fresh.values())
        for entry in analysed(snippets, limits, self._analyser):
            if entry.is_analysed and not entry.snippet.is_block:
                name = fresh[entry.snippet.path]
                self._read[name] = replace(entry, name=name)
        return {name: found for name in sorted(names) if (found := self._read[name])}


class Finder:
    def __init__(self, checkout: Checkout) -> None:
        self._resolver = resolver_of(checkout, frozenset())
        self.tree = self._resolver.tree

    def files(self, entry: Entry, path: str, dependency: Dependency) -> Iterator[str]:
        """Those that an import leads to. With no `path`, a relative one leads nowhere."""
        module = dependency.module
        if not path and module.startswith("."):
            return
        if entry.family == "python":
            prefix = module + "." * (not module.endswith("."))
            python = self._resolver.python
            inner = (prefix + each for each in dependency.members if each in python.homes)
            targets = [python.find(each, path) for each in (module, *inner)]
        else:
            is_script = entry.family == "javascript"
            targets = [self._resolver.scripts.find(module, path)] if is_script else []
        yield from (
            e.path for e in targets if e.kind == "file" and e.path.endswith(MODULE_SUFFIXES)
        )

    def is_in_package(self, entry: Entry, path: str, module: str) -> bool:
        """Whether a dotted import starts in one of the tree's packages, wherever it ends."""
        if entry.family != "python" or "." not in module or module.startswith("."):
            return False
        top = self._resolver.python.find(module.partition(".")[0], path)
        return top.path.endswith("/__init__.py")


def context_of(
    scored: Mapping[Entry, str],
    also: Collection[str],
    held: Collection[str],
    modules: Modules,
    checkout: Checkout,
) -> list[Entry]:
    """What the `scored` import, and where those files get the names that the `scored` use.

    `also` are linked whether or not they are imported. `held` are scored whole, and so are not.
    """
    unscored = {name for name in modules.names if name not in held}
    if not also and not _may_import(scored, unscored):
        return []
    finder = Finder(checkout)
    pending = {
        file
        for entry, path in scored.items()
        for dependency in (entry.facts.dependencies if entry.facts else ())
        for file in finder.files(entry, path, dependency)
    }.union(also)
    if pending.isdisjoint(unscored):
        return []
    wanted = {word for entry in scored for word in WORD.findall(entry.snippet.text)}
    found: list[Entry] = []
    for _ in range(_DEEPEST):
        chosen = sorted(pending & unscored, key=lambda name: (name not in also, name))
        read = modules.entries(chosen[: _MOST_FILES - len(found)])
        unscored -= pending
        found += read.values()
        pending = {
            file
            for path, entry in read.items()
            for dependency in _leading_on(entry.facts or FileFacts(), wanted, path in also)
            for file in finder.files(entry, path, dependency)
        }
    return found


def _leading_on(facts: FileFacts, wanted: set[str], is_wanted: bool) -> list[Dependency]:
    """The imports that a wanted name may come through. It gains the names that they have there."""
    symbols = facts.symbols
    own = dict((*symbols.exports, *symbols.variables))
    wanted.update(step for name in own.keys() & wanted for step in own[name].path[:1])
    references = [e for name, e in (*symbols.imports, *own.items()) if name in wanted]
    wanted.update(step for each in references for step in each.path[:1])
    modules = {*symbols.passes_on, *(each.module for each in references)}
    return [each for each in facts.dependencies if is_wanted or each.module in modules]


def _may_import(scored: Collection[Entry], unscored: Collection[str]) -> bool:
    """A whole project leaves out only a few files."""
    if len(unscored) > len(scored):
        return True
    imports = (each for entry in scored if entry.facts for each in entry.facts.dependencies)
    words = set(WORD.findall(" ".join(" ".join((e.module, *e.members)) for e in imports)))
    return any(words.issuperset(_words_for(name)) for name in unscored)


def _words_for(path: str) -> Iterable[str]:
    """Those that an import of it must have. A package may go by any name."""
    stem = posixpath.basename(path).partition(".")[0]
    return () if stem in ("index", "__init__") else WORD.findall(stem)
