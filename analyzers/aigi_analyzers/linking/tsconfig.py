"""What `tsconfig.json` and `jsconfig.json` say about where imports lead."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import Struct

from aigi_analyzers.linking.file_tree import FileTree, folders_above, joined
from aigi_analyzers.manifests import strings_in, table_at
from aigi_analyzers.manifests.node import object_in
from aigi_analyzers.regexes import regex

_CONFIG = regex(r"[tj]sconfig(?:\..+)?\.json")
_MOST_EXTENDED = 16


class PathOptions(Struct, frozen=True):
    """Its folders are from the root. Its targets are as they are written."""

    folder: str
    base_url: str | None
    paths: Mapping[str, Any]
    paths_home: str
    root_dirs: tuple[str, ...]

    def mapped(self, specifier: str) -> tuple[str, list[str]]:
        """The pattern that fits, and the paths that it gives."""
        pattern, targets = best_match(self.paths, specifier)
        home = self.paths_home if self.base_url is None else self.base_url
        return pattern, [_placed(each, home, self.folder) for each in targets]


class TsConfigs:
    def __init__(self, tree: FileTree, in_workspace: Callable[[str], str | None]) -> None:
        """`in_workspace` turns `package/file` into a path, for the project's own packages."""
        self._tree, self._in_workspace = tree, in_workspace
        self._document = cache(lambda name: object_in(tree.text(name)) or {})
        self.within = cache(self._options_in)

    def around(self, folder: str) -> list[list[PathOptions]]:
        """Those of each folder, from the innermost out. Any of one folder's may govern a file."""
        return [found for each in folders_above(f"{folder}/_") if (found := self.within(each))]

    def _options_in(self, folder: str) -> list[PathOptions]:
        files = sorted(filter(_CONFIG.fullmatch, self._tree.children(folder)), key=len)
        names = [joined(folder, each) for each in files]
        referred = (strings_in(self._document(each).get("references")) for each in list(names))
        # A reference to a folder is to another package, which has aliases of its own.
        names += (joined(folder, e) for each in referred for e in each if e.endswith(".json"))
        return [self._options_of(each) for each in dict.fromkeys(names)]

    def _options_of(self, name: str) -> PathOptions:
        folder, given = posixpath.dirname(name), dict[str, tuple[str, Any]]()
        for each in self._lineage(name):
            for key, value in table_at(self._document(each), "compilerOptions").items():
                given.setdefault(key, (posixpath.dirname(each), value))

        def folders(key: str) -> list[str]:
            home, value = given.get(key, ("", None))
            return [_placed(each, home, folder) for each in strings_in(value)]

        home, paths = given.get("paths", ("", None))
        base_url = next(iter(folders("baseUrl")), None)
        return PathOptions(folder, base_url, table_at(paths), home, tuple(folders("rootDirs")))

    def _lineage(self, name: str) -> Iterator[str]:
        """Itself, and what it extends. Each overrides those after it."""
        pending = [name]
        for _ in range(_MOST_EXTENDED):
            if not pending:
                return
            yield (name := pending.pop())
            for written in strings_in(self._document(name).get("extends")):
                is_path = written.startswith(".")
                path = joined(name, "..", written) if is_path else self._in_workspace(written)
                names = (path, f"{path}.json", f"{path}/tsconfig.json") if path else ()
                pending += [each for each in names if each in self._tree.names][:1]


def best_match(patterns: Mapping[str, Any], specifier: str) -> tuple[str, list[str]]:
    """An exact key, or else the one with most before its `*`. Node's maps go by the same rule."""
    if specifier in patterns:
        return specifier, strings_in(patterns[specifier])
    for pattern in sorted(patterns, key=lambda each: (-each.find("*"), -len(each))):
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            middle = specifier[len(start) :].removesuffix(end)
            return pattern, [each.replace("*", middle) for each in strings_in(patterns[pattern])]
    return "", []


def _placed(path: str, home: str, own: str) -> str:
    _, marked, rest = path.rpartition("${configDir}")
    return joined(own, f".{rest}") if marked else joined(home, path.replace("\\", "/"))
