"""What supplies a package that JavaScript or TypeScript imports."""

import posixpath
import re
from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path

from aigi_analyzers.knowledge.javascript.packages import ECOSYSTEM, VIRTUAL
from aigi_analyzers.linking.file_tree import FileTree, joined
from aigi_analyzers.linking.script_modules import DENO_FILES, package_of
from aigi_analyzers.linking.supplies import Scope, Supplies, Supply
from aigi_analyzers.manifests import Lock, Manifest, installed, node, table_at
from aigi_analyzers.regexes import regex

_TOOL_SETTINGS = regex(
    r"(?:^|/)(?:[^/]*(?:config|webpack|esbuild|rollup|babelrc|gatsby-node|karma)[^/]*\.[cm]?[jt]s"
    r"|\.babelrc[^/]*|babel\.config\.json|\.storybook/main\.\w+|(?:webpack|build)/[^/]*\.[cm]?[jt]s)$"
)
_SPEAKS_OF_ALIASES = regex(r"(?i)alias|moduleNameMapper|externals|remotes|extraNodeModules")
_MANY_PACKAGES = 40
_NAME = r"[@\w][\w@./-]*+"
# A key, or what stands in a key's place.
_ALIAS = regex(
    rf"""(?<![\w@./-])({_NAME})(?:[$(\\][^\s'"]{{0,20}})?["']?\]?\s*+[:=](?!=)"""
    rf"""|(?:find:|\.set\()\s*+["'/]\^?({_NAME})"""
)
_AMBIENT_MODULE = regex(r"""declare\s+module\s+["']([^"'\n]+)""")
_IMPORT_MAP = regex(r"""(?is)type=["']?importmap[^>]{0,200}>([^<]*+)""")
_FILE_NAME = regex(r"[^/]+\.(?:s?css|svg|json|html|wasm)|virtual[-/].*")


class ScriptSupplies(Supplies):
    ecosystem = ECOSYSTEM
    outer_manifests = installed.OUTER_NODE

    def __init__(self, tree: FileTree, root: Path, earlier: Supplies | None) -> None:
        super().__init__(tree, root, earlier)
        self._installed = cache(lambda folder: installed.node_packages(root / folder))

    def of(self, module: str, importer: str, text: str) -> Supply:
        found = super().of(module, importer, text)
        if found.kind in ("declared", "unknown"):
            return found
        is_virtual = _FILE_NAME.fullmatch(module) or any(
            module.startswith(start) and module.endswith(end) for start, end in self._patterns
        )
        return Supply("declared") if is_virtual else found

    def package_of(self, module: str) -> str:
        return package_of(module)

    def has_types(self, package: str, importer: str) -> bool:
        """Whether anything supplies its declarations, which are all that a type needs."""
        types = "@types/" + package.removeprefix("@").replace("/", "__")
        scope = self.scope(home := self._home_of(importer))
        is_brought = types in scope.lock.packages if scope.lock else types in self._brought(home)
        return is_brought or types in scope.declared

    def _is_manifest(self, name: str) -> bool:
        return posixpath.basename(name) in ("package.json", *DENO_FILES)

    def _read_manifest(self, name: str) -> Manifest:
        return node.manifest_of(node.object_in(self._tree.text(name)))

    def _read_lock(self, folder: str) -> Lock | None:
        for name in (joined(folder, each) for each in node.LOCKS):
            if (text := self._tree.text(name)) and (lock := node.lock_in(text, name)):
                self.consulted.add(name)
                return lock
        return None

    def _is_among(self, package: str, names: Collection[str]) -> bool:
        return package in names

    def _is_installed(self, package: str, scope: Scope) -> bool:
        return any(package in self._installed(each) for each in scope.folders)

    def _would_be_seen(self, package: str, scope: Scope) -> bool:
        return scope.lock is not None or any(map(self._installed, scope.folders))

    def _is_arranged(self, package: str, scope: Scope) -> bool:
        names = {package, package.partition("/")[0]}
        is_deno = any(
            joined(e, file) in self._tree.names for e in scope.folders for file in DENO_FILES
        )
        is_own = any(self._manifest(e).name == package for e in self._manifests_around(scope))
        virtual = (each for name in scope.declared for each in VIRTUAL.get(name, ()))
        return is_deno or is_own or not names.isdisjoint([*virtual, *self._aliases])

    def _manifests_around(self, scope: Scope) -> list[str]:
        return [name for each in scope.folders for name in self._manifests_in(each)]

    def _doubt(self, package: str, scope: Scope) -> str:
        if package in self._own_packages:
            return "it is one of the project's own"
        family, slash, _ = package.partition("/")
        # A lock file that is older than the manifest cannot say what the newer packages bring.
        unlocked = scope.declared.keys() - (scope.lock.packages if scope.lock else frozenset())
        if (bringer := self._bringer_of(package, scope.folders[0])) in unlocked:
            return f"`{bringer}` may bring it"
        has_kin = slash and any(each.startswith(f"{family}/") for each in unlocked)
        return "another of its scope may bring it" if has_kin else ""

    def may_be_hoisted(self, package: str, importer: str) -> bool:
        """npm puts what many packages need beside them, and only a lock file says what that is."""
        scope = self.scope(self._home_of(importer))
        is_large = len(scope.declared) >= _MANY_PACKAGES
        return is_large and scope.lock is None and not self.is_well_known(package)

    @cached_property
    def _aliases(self) -> set[str]:
        """The names that a tool's settings or a page's import map give a meaning to."""
        found: set[str] = set()
        for name in self._tree.names:
            if _TOOL_SETTINGS.search(name):
                text = self._tree.text(name) or ""
                keys = _ALIAS.findall(text) if _SPEAKS_OF_ALIASES.search(text) else ()
                found.update("".join(each) for each in keys)
            elif self._is_manifest(name):
                document = node.object_in(self._tree.text(name))
                places = (["alias"], ["browser"], ["_moduleAliases"], ["jest", "moduleNameMapper"])
                keys_there = (key for each in places for key in table_at(document, *each))
                found.update(re.split(r"[$(]", each.lstrip("^"))[0] for each in keys_there)
            elif name.endswith((".html", ".htm")):
                maps = map(node.object_in, _IMPORT_MAP.findall(self._tree.text(name) or ""))
                found.update(key for each in maps for key in table_at(each, "imports"))
        return {package_of(each) or each.rstrip("/") for each in found}

    @cached_property
    def _patterns(self) -> list[tuple[str, str]]:
        """The start and end of each family of modules that a declaration file vouches for."""
        texts = (self._tree.text(e) or "" for e in self._tree.names if e.endswith(".d.ts"))
        declared = {each for text in texts for each in _AMBIENT_MODULE.findall(text)}
        return [
            each.partition("*")[::2] for each in sorted(declared) if "*" in each and each != "*"
        ]
