"""The files that imports may lead to, scored or not, and whether a missing one is really absent."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.knowledge.loaders import MAY_NAME_OUTPUT, USUAL_FOLDERS
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.regexes import regex

_BUILT = regex(
    r"(?i)^(?:dist|build|out|target|pkg|gen|node_modules|vendor|\+types|\$types|_+version_*|\..+)$"
    r"|(?:^|[._-])(?:generated|codegen|gen|pb2?|grpc|rc)(?:$|[._-])"
)
# What a user copies, or a tool compiles, to make the file.
_PATTERN = regex(
    r"(?i)(?:[._-]\w+)?[._-](?:example|sample|template|tmpl|tpl|dist|default|in|j2|jinja2?"
    r"|proto|ui|qrc|pyx|pxd|res|re|coffee|elm|pegjs|peggy|y|l)(?:\.\w+)?"
)
_SETTINGS_NAME = regex(r"(?i)(?:conf(?:ig)?|settings|secrets?|credentials|keys?|env|local)$")
_INSTRUCTIONS = regex(r"(?i)(?:^|/)(?:readme|install|setup|deploy|contributing|docs?/).*\.md$")
_ORDER = r"(?i:\b(?:create|copy|cp|rename|mv|touch|supply|provide)\b)[^\n]{0,120}?"


class Target(Struct, frozen=True):
    """Where an import leads in the tree."""

    kind: Literal["file", "folder", "absent", "miscased", "library", "unknown"]
    """A `library` is whatever the project's own files do not answer."""
    path: str = ""
    """The file, or where it was looked for."""
    is_certain: bool = True
    """Otherwise a search path that we cannot see, or a library of that name, may come first."""


UNKNOWN, LIBRARY = Target("unknown"), Target("library")


class FileTree:
    """Without a checkout it holds only the sources, and nothing is known to be absent."""

    def __init__(self, names: Iterable[str], checkout: Checkout | None) -> None:
        self.checkout = checkout
        self.names = frozenset(checkout.names if checkout else ()).union(names)
        self._may_be_made = Memoised(self._has_maker)

    def text(self, name: str) -> str | None:
        return self.checkout.text(name) if self.checkout and name in self.names else None

    def texts(self, kind: re.Pattern[str]) -> list[str]:
        """Those of the files whose paths have the pattern."""
        return [self.text(each) or "" for each in sorted(filter(kind.search, self.names))]

    def is_named_by_settings(self, absent: str) -> bool:
        """A tool that is told of something absent may be what makes it."""
        missing = self.first_missing(absent)
        parent, name = posixpath.split(missing)
        is_distinct = missing != absent and name not in USUAL_FOLDERS
        # Settings name a `lib` or a `utils` for many reasons, so that takes its parent too.
        words = name if is_distinct else f"{posixpath.basename(parent)}/{name}"
        mention = re.compile(rf"(?<![\w-]){re.escape(words)}(?!\w|\.\w)")
        return any(map(mention.search, self._settings))

    @cached_property
    def _settings(self) -> list[str]:
        return self.texts(MAY_NAME_OUTPUT)

    def children(self, folder: str) -> list[str]:
        """The names of its files and folders, in order."""
        return self._children.get(folder, [])

    def is_folder(self, path: str) -> bool:
        return path in self._children

    def first_missing(self, path: str) -> str:
        """The outermost folder on the way to it that is not there, or else the path itself."""
        absent = [each for each in folders_above(path) if each and not self.is_folder(each)]
        return absent[-1] if absent else path

    def in_other_case(self, names: Iterable[str]) -> str | None:
        return next(filter(None, (self._by_lower_case.get(each.lower()) for each in names)), None)

    def lacks(self, stem: str, suffixes: tuple[str, ...] = ("",)) -> bool:
        """Whether a file that is not listed will not be there when the code runs either.

        The first of the `suffixes` is the likeliest.
        """
        return not (self.may_hide(stem, suffixes) or self._may_be_made(stem))

    def may_hide(self, stem: str, suffixes: tuple[str, ...]) -> bool:
        if self.checkout is None or stem.startswith(("../", "/")):
            return True
        hides, (usual, *others) = self.checkout.may_hide, suffixes
        # A project that ignores every `*.js` says nothing of this one.
        any_stem = posixpath.join(posixpath.dirname(stem), "=")
        is_named = any(hides(stem + each) and not hides(any_stem + each) for each in others)
        return is_named or hides(stem) or hides(stem + usual)

    def _has_maker(self, stem: str) -> bool:
        """By a build, or from a pattern. A folder of output that is committed has been made."""
        home = next(each for each in folders_above(stem) if not each or self.is_folder(each))
        steps = stem[len(home) :].strip("/").split("/")
        if any(map(_BUILT.search, steps)):
            return True
        start = posixpath.splitext(steps[0])[0]
        rests = (
            each.removeprefix(start) if each.startswith(start) else f".{each.partition(start)[0]}"
            for each in self.children(home)
            if start and start in each
        )
        has_pattern = any(_PATTERN.fullmatch(each.rstrip("._-")) for each in rests)
        return has_pattern or self._is_left_to_operator(stem)

    def _is_left_to_operator(self, stem: str) -> bool:
        """It is a file of settings, which the instructions tell their reader to write."""
        name = stem_of(stem)
        if not _SETTINGS_NAME.search(name):
            return False
        order = re.compile(rf"{_ORDER}(?<![\w.-]){re.escape(name)}\.(?:[cm]?[jt]s|json|py)\b")
        return any(map(order.search, self.texts(_INSTRUCTIONS)))

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        return _children_among(self.names)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {name.lower(): name for name in sorted(self.names)}


# One run asks for the same tree many times over, and at most for that of one other version.
@lru_cache(maxsize=2)
def _children_among(names: frozenset[str]) -> dict[str, list[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for name in names:
        is_new = True
        while name and is_new:
            name, _, last = name.rpartition("/")
            is_new = name not in found
            found[name].add(last)
    return {folder: sorted(each) for folder, each in found.items()}


def folders_above(path: str) -> Iterator[str]:
    """From the innermost out. The root is the empty name."""
    while path:
        path = path.rpartition("/")[0]
        yield path


@lru_cache(maxsize=16384)
def joined(folder: str, *paths: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, *paths))
    return "" if path == "." else path


def stem_of(name: str) -> str:
    """A file's name, less its folder and every suffix."""
    return posixpath.basename(name).partition(".")[0]
