"""An import of a package's own module by its bare name, where nothing can make that work."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from aigi_analyzers.linking import Member
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.manifests.python import has_commands
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.regexes import regex

_EXTENDS = regex(r"(?i)sys\.path|addsitedir|python_?path|package[_-]dir|--app-dir|--chdir|chdir ?=")
_SETTINGS = (".py", ".toml", ".cfg", ".ini", ".yml", ".yaml", ".env", ".envrc", ".pth", ".json")
_IS_SCRIPT = regex(r"""__name__ ?== ?["']__main__|import streamlit""")


class DroppedPrefixes:
    def __init__(self, members: Sequence[Member], imports: Imports) -> None:
        self._members, self._imports, self._tree = members, imports, imports.tree
        self._may_be_searched = Memoised(self._is_put_on_path)

    def in_full(self, index: int, module: str) -> str | None:
        """What `models` should have been, such as `shop.models`. None unless it surely fails."""
        path = self._imports.paths[index]
        if not (found := self._imports.python.package_holding(module, path)):
            return None
        home, package = found
        imports = self._members[index].facts.dependencies
        # A file with a relative import cannot be run from its own folder.
        is_relative = any(each.module.startswith(".") for each in imports)
        top = package.partition(".")[0]
        is_dotted = any(each.module.partition(".")[0] == top for each in imports)
        is_member = is_relative or is_dotted or index in self._imported_by_package
        is_run_within = self._has_script(home, but=path if is_relative else "")
        if not is_member or is_run_within or self._may_be_searched(home):
            return None
        return f"{package}.{module}"

    @cached_property
    def _imported_by_package(self) -> set[int]:
        return {target for each in self._imports.edges for by, target in each if "." in by.module}

    def _has_script(self, home: str, but: str) -> bool:
        """One with a `#!` line, or that imports neighbours by bare names, is run by its path."""
        children = self._tree.children(home)
        stems = "|".join(re.escape(each.removesuffix(".py")) for each in children)
        bare = re.compile(rf"(?m)^[ \t]*(?:from|import) (?:{stems})\b")
        names = (posixpath.join(home, each) for each in children if each.endswith(".py"))
        texts = (self._tree.text(each) or "" for each in names if each != but)
        return any(e.startswith("#!") or (_IS_SCRIPT.search(e) and bare.search(e)) for e in texts)

    def _is_put_on_path(self, home: str) -> bool:
        """By a file within it, or one that names it as a folder."""
        last = re.escape(posixpath.basename(home))
        named = re.compile(rf"""(?:["'/=:]|(?i:path|dir)\b.{{0,80}} ){last}/?(?![\w./-])""")
        return any(
            name.startswith(f"{home}/") or named.search(text) for name, text in self._extending
        )

    @cached_property
    def _extending(self) -> list[tuple[str, str]]:
        names = (e for e in sorted(self._tree.names) if e.endswith(_SETTINGS) or has_commands(e))
        texts = ((name, self._tree.text(name) or "") for name in names)
        return [(name, text) for name, text in texts if _EXTENDS.search(text)]
