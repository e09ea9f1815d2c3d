"""Which files Node.js itself loads as ES modules, with no tool to supply CommonJS's names."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from aigi_analyzers.knowledge.javascript.packages import LOADED_BY_NODE, SUPPLY_COMMONJS
from aigi_analyzers.knowledge.layouts import role_by_path
from aigi_analyzers.linking.file_tree import FileTree, folders_above, joined
from aigi_analyzers.manifests import table_at
from aigi_analyzers.manifests.node import manifest_of, object_in
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.correctness.commonjs_in_es_module import FOR_A_TOOL
from aigi_analyzers.semantic.cycles import reachable
from aigi_analyzers.startup.commands import starts_in

_PLAIN = ("node", "nodemon")
_SUFFIXES = ("", ".js", ".ts", "/index.js", "/index.ts")
_FOR_BROWSERS = regex(r"(?:^|/)(?:public|static|assets|www|vendor|templates?|pb_\w+|k6)/")
_TO_COMMONJS = regex(r"""\bformat["':= \[]{1,5}(?:cjs|commonjs)\b""")
_WORD = regex(r"[\w./-]+")
_OF_BUN = ("bun.lock", "bun.lockb", "bunfig.toml", "deno.json", "deno.jsonc")


class EsModules:
    def __init__(self, tree: FileTree, imports: Mapping[str, Sequence[str]]) -> None:
        """`imports` holds what each file imports, as it is written."""
        self._tree, self._imports = tree, imports
        self._packages = {
            posixpath.dirname(name): object_in(tree.text(name)) or {}
            for name in sorted(tree.names)
            if posixpath.basename(name) == "package.json"
        }

    def is_native(self, name: str) -> bool:
        folders = list(folders_above(name))
        packages = [self._packages[each] for each in folders if each in self._packages]
        is_typed = bool(packages) and packages[0].get("type") == "module"
        if not (name.endswith((".mjs", ".mts")) or (is_typed and name.endswith((".js", ".ts")))):
            return False
        if name in self._bundled:
            return False
        if name in self._started:
            return True
        if any(joined(each, file) in self._tree.names for each in folders for file in _OF_BUN):
            return False
        if LOADED_BY_NODE.search(name):
            return True
        is_apart = FOR_A_TOOL.search(name) or _FOR_BROWSERS.search(name)
        return not (is_apart or role_by_path(name) == "test support" or _is_built(packages))

    @cached_property
    def run_by_node(self) -> set[str]:
        """With no loader in between."""
        return self._started_by(_PLAIN)

    @cached_property
    def _started(self) -> set[str]:
        return self._started_by((*_PLAIN, "tsx"))

    def _started_by(self, runners: tuple[str, ...]) -> set[str]:
        """What a package's scripts hand to one of them, and all that this imports by path."""
        pending = [
            found
            for folder, package in self._packages.items()
            for script in table_at(package, "scripts").values()
            if not SUPPLY_COMMONJS.search(str(script))
            for start in starts_in(str(script))
            if start.runner in runners
            for found in files_imported(
                joined(folder, "package.json"), joined(start.folder, start.file), self._tree
            )
        ]
        return self._with_imports(pending)

    @cached_property
    def _bundled(self) -> set[str]:
        """What a build turns into CommonJS, where those names exist."""
        entries: list[str] = []
        for folder, package in self._packages.items():
            scripts = [str(each) for each in table_at(package, "scripts").values()]
            starts = (start for each in scripts for start in starts_in(each))
            files = (joined(folder, each.folder, each.file) for each in starts)
            texts = (self._tree.text(each) or "" for each in files if each in self._tree.names)
            for text in filter(_TO_COMMONJS.search, (*scripts, *texts)):
                entries += (joined(folder, each) for each in _WORD.findall(text))
        return self._with_imports([each for each in entries if each in self._imports])

    def _with_imports(self, entries: list[str]) -> set[str]:
        return set(reachable(entries, self._imported_by))

    def _imported_by(self, name: str) -> Iterator[str]:
        paths = (each for each in self._imports.get(name, ()) if each.startswith("."))
        return (each for path in paths for each in files_imported(name, path, self._tree))


def files_imported(importer: str, module: str, tree: FileTree) -> Iterator[str]:
    """What a path from a file's folder may lead to."""
    path = joined(importer, "..", module)
    names = (*(path + each for each in _SUFFIXES), re.sub(r"js$", "ts", path))
    return (each for each in dict.fromkeys(names) if each in tree.names)


def _is_built(packages: list[dict[str, Any]]) -> bool:
    for package in packages:
        scripts = map(str, table_at(package, "scripts").values())
        if SUPPLY_COMMONJS.search(" ".join((*manifest_of(package).packages, *scripts))):
            return True
    return False
