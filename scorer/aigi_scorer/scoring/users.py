"""Which sources import a source, and which only name it in their text."""

import posixpath
import re
from collections.abc import Container, Iterator
from functools import cached_property

from aigi_analyzers.knowledge.loaders import STARTS_PROGRAMS
from aigi_analyzers.semantic.cycles import reachable
from aigi_scorer.scoring.program import Program

# As the end of a dotted name or a path, as a file, or as `module:function`. With the name
# first, it is sought many times faster.
_MENTION = (
    r"""{0}(?:(?:(?<=\w[/.]{0})|(?<=-m {0}))(?:["':]|\.\w+["'\s]|$)"""
    r"""|(?<!\w{0})(?:\.(?:py|[cm]?[jt]sx?)|:\w+)\b)"""
)


class Users:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._naming: dict[tuple[str, str], list[int]] = {}

    def with_importers(self, index: int) -> Iterator[int]:
        """The source, and all that load it, at any remove."""
        return reachable([index], lambda each: self._importers[each])

    def is_named_as_module(self, index: int) -> bool:
        """An import that we have followed, to it or to a namesake, does not count."""
        name = _module_name(self.paths[index])
        namesakes = [n for n, path in enumerate(self.paths) if _module_name(path) == name]
        followed = {index, *(by for each in namesakes for by in self._importers[each])}
        code = {n for n, each in enumerate(self._program.entries) if not each.is_companion}
        # A program's comments list files too, so there the name must end a string.
        is_quoted = self.is_named(name, followed, rf"{_MENTION}(?:(?<=[\"'])|[\w:]*[\"'])")
        return is_quoted or self.is_named(name, followed | code, _MENTION)

    def is_named(self, name: str, apart_from: Container[int], form: str = "{}") -> bool:
        if (name, form) not in self._naming:
            search = re.compile(form.format(re.escape(name)), re.MULTILINE).search
            texts = enumerate(self._texts)
            self._naming[name, form] = [n for n, text in texts if name in text and search(text)]
        return any(each not in apart_from for each in self._naming[name, form])

    @cached_property
    def paths(self) -> list[str]:
        return list(map(self._program.path_of, range(len(self._program.entries))))

    @cached_property
    def _texts(self) -> list[str]:
        """The sources' come first, so that they keep their numbers."""
        names = sorted(filter(STARTS_PROGRAMS.search, self._program.tree.names - set(self.paths)))
        sources = [each.snippet.text for each in self._program.entries]
        return sources + [self._program.tree.text(each) or "" for each in names]

    @cached_property
    def _importers(self) -> list[set[int]]:
        importers: list[set[int]] = [set() for _ in self.paths]
        for index, edges in enumerate(self._program.linked.edges):
            for _, target in edges:
                importers[target].add(index)
        return importers


def _module_name(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0]
    return posixpath.basename(folder) if folder and stem in ("index", "__init__") else stem
