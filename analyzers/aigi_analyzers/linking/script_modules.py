"""The file behind a JavaScript or TypeScript import, as Node, `tsc` or a bundler would find it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from msgspec.structs import replace

from aigi_analyzers.knowledge.javascript.packages import ALIASES, ECOSYSTEM
from aigi_analyzers.linking.file_tree import (
    LIBRARY,
    UNKNOWN,
    FileTree,
    Target,
    folders_above,
    joined,
)
from aigi_analyzers.linking.tsconfig import TsConfigs, best_match
from aigi_analyzers.manifests import strings_in, table_at
from aigi_analyzers.manifests.node import manifest_of, object_in
from aigi_analyzers.regexes import regex

_TYPED, _PLAIN = (".ts", ".tsx", ".mts", ".cts"), (".js", ".jsx", ".mjs", ".cjs")
SCRIPT_SUFFIXES = (*_TYPED, *_PLAIN)
# What else may follow a name that is imported without it: a type of file, or a platform.
_OTHER_ENDING = regex(
    r"(?:\.(?:d|ios|android|native|web|browser|node|server|client)\.[cm]?[jt]sx?"
    r"|\.(?:json5?|vue|svelte|node|wasm|mdx|coffee|es6)|(?:@[\d.]+x)\.\w+|\.d\.\w+\.ts)"
)
_PACKAGE = regex(r"(?:@\w[\w.-]*+/)?[a-zA-Z\d][\w.-]*+(?=/|$)")
_OUTPUT = regex(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|src|types)/)?")
DENO_FILES = ("deno.json", "deno.jsonc", "import_map.json")
_SERVED = regex(r"(?:^|/)(?:static|public|wwwroot)/")
_QUERY = regex(r"(?<=.)[?#]")
# A URL, a bundler's loader or virtual module, a pattern, or a path on the server.
_NO_FILE = regex(r"^/|[:!*{\\]")
_ENTRIES = frozenset({"main", "module", "exports"})
_ROOT_ALIASES = ("@/", "~/")


def package_of(specifier: str) -> str:
    """Empty if no package could be called so."""
    found = _PACKAGE.match(specifier)
    return found[0] if found else ""


class ScriptModules:
    def __init__(self, tree: FileTree) -> None:
        self._tree, self._configs = tree, TsConfigs(tree, self._path_in_workspace)
        self.document = cache(lambda name: object_in(tree.text(name)))
        self._find, self._aliases = cache(self._found_from), cache(self._aliases_in)
        self._file_at, self._configured = cache(self._first_named), cache(self._configured_at)
        self._by_settings = cache(self._found_by_settings)

    def find(self, written: str, importer: str) -> Target:
        suffixes = SCRIPT_SUFFIXES if importer.endswith(_TYPED) else (*_PLAIN, *_TYPED)
        return self._find(written, posixpath.dirname(importer), suffixes)

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """The folders of the project's own packages, by their names."""
        found = defaultdict(list)
        for name in sorted(e for e in self._tree.names if posixpath.basename(e) == "package.json"):
            found[manifest_of(self.document(name)).name].append(posixpath.dirname(name))
        found.pop("", None)
        return found

    def _found_from(self, written: str, folder: str, suffixes: tuple[str, ...]) -> Target:
        specifier = _QUERY.split(written)[0]
        if not specifier or _NO_FILE.search(specifier):
            return UNKNOWN
        if specifier.partition("/")[0] in (".", ".."):
            is_folder = specifier.endswith(("/", "."))
            paths = self._in_root_dirs(joined(folder, specifier), folder)
            found = self._first(paths, suffixes, is_folder=is_folder)
            return UNKNOWN if found.kind == "absent" and self._is_served(found.path) else found
        known = self._by_settings(specifier, self._configured(folder), suffixes)
        return known or self._by_convention(specifier, folder, suffixes)

    def _configured_at(self, folder: str) -> str:
        """The nearest folder with settings. To all below it, a bare name means the same."""
        has_own = self._is_package(folder) or self._configs.within(folder) or self._aliases(folder)
        return folder if has_own or not folder else self._configured(folder.rpartition("/")[0])

    def _found_by_settings(
        self, specifier: str, folder: str, suffixes: tuple[str, ...]
    ) -> Target | None:
        answers = []
        for answer in self._by_alias(specifier, folder, suffixes):
            if answer.kind == "file":
                return answer
            answers.append(answer)
        if specifier.partition("/")[0] in ECOSYSTEM.standard:
            return LIBRARY
        if (member := self._in_workspace(specifier, folder, suffixes)) is not None:
            return member
        return UNKNOWN if UNKNOWN in answers else next(iter(answers), None)

    def _is_served(self, path: str) -> bool:
        """A web framework gathers the static files of all its parts under one URL."""
        return _SERVED.search(path) is not None and _SERVED.split(path)[-1] in self._served

    @cached_property
    def _served(self) -> set[str]:
        return {_SERVED.split(each)[-1] for each in self._tree.names if _SERVED.search(each)}

    def _in_root_dirs(self, path: str, folder: str) -> list[str]:
        """`rootDirs` lays several folders over each other."""
        groups = (e.root_dirs for each in self._configs.around(folder)[:1] for e in each)
        others = (
            joined(other, path[len(own) :].lstrip("/"))
            for group in groups
            for own in group
            if not own or path.startswith(f"{own}/")
            for other in group
        )
        return [path, *others]

    def _by_alias(self, specifier: str, folder: str, suffixes: tuple[str, ...]) -> Iterator[Target]:
        """What each setting that speaks of it makes of it. One that is absent may be a library."""
        is_alias = not package_of(specifier)
        packages = (e for e in folders_above(f"{folder}/_") if self._is_package(e))
        package = next(packages, "")
        for depth, group in enumerate(self._configs.around(folder)):
            # The settings of an outer package may still find a file, and prove none absent.
            governs = not depth and len(group[0].folder) >= len(package)
            for options in group:
                pattern, paths = options.mapped(specifier)
                found = self._first(paths, suffixes)
                if found.kind == "file" or (pattern not in ("", "*") and governs):
                    yield replace(found, is_certain=is_alias or found.kind == "file")
                elif any(map(self._has_other_form, paths)):
                    yield UNKNOWN
                if options.base_url is not None and governs:
                    yield from self._under(options.base_url, specifier, suffixes)
        for above in folders_above(f"{folder}/_"):
            if paths := self._mapped_in(above, specifier):
                yield self._first(paths, suffixes)
                return

    def _is_package(self, folder: str) -> bool:
        return joined(folder, "package.json") in self._tree.names

    def _under(self, base: str, specifier: str, suffixes: tuple[str, ...]) -> Iterator[Target]:
        top, slash, _ = specifier.partition("/")
        if top in ECOSYSTEM.standard and not slash:
            return
        found = self._first([joined(base, specifier)], suffixes)
        if found.kind == "file":
            # `import "prisma"` beside a folder of that name is as likely to mean the library.
            yield replace(found, is_certain=bool(slash))
        elif self._has_other_form(joined(base, specifier)):
            yield UNKNOWN
        elif slash and self._tree.is_folder(joined(base, top)):
            yield replace(found, is_certain=False)

    def _mapped_in(self, folder: str, specifier: str) -> list[str]:
        targets = best_match(self._aliases(folder), specifier)[1]
        # What is not a path is a package or a URL, and so outside the tree.
        paths = (e if each.startswith(".") else "/" for each in targets for e in _sources_of(each))
        return [joined(folder, each) for each in paths]

    def _aliases_in(self, folder: str) -> dict[str, Any]:
        """Those of a folder's `package.json`, import map or framework."""
        children = self._tree.children(folder)
        patterns: dict[str, Any] = {}
        for mark in filter(ALIASES.__contains__, (each.rpartition(".")[0] for each in children)):
            for alias, homes in ALIASES[mark].items():
                patterns[alias] = [f"./{each}" for each in homes]
                patterns[f"{alias}/*"] = [f"./{each}/*" for each in homes]
        for file in (each for each in ("package.json", *DENO_FILES) if each in children):
            for key, value in table_at(self.document(joined(folder, file)), "imports").items():
                is_prefix = key.endswith("/") and isinstance(value, str)
                patterns |= {f"{key}*": f"{value}*"} if is_prefix else {key: value}
        return patterns

    def _in_workspace(
        self, specifier: str, folder: str, suffixes: tuple[str, ...]
    ) -> Target | None:
        name = package_of(specifier)
        homes = self.packages.get(name, ())
        if not homes:
            return None
        manifests = (joined(each, "package.json") for each in folders_above(f"{folder}/_"))
        asked = (manifest_of(self.document(each)).packages.get(name) for each in manifests)
        wanted = next((each for each in asked if each is not None), None)
        is_linked = (wanted or "").startswith(("workspace:", "file:", "link:", "portal:", "*"))
        if not (is_linked or self._is_member(homes[0])):
            # A version is asked of the registry, and a package can import itself by its name.
            return UNKNOWN if wanted is None and "" not in homes else None
        if len(homes) > 1:
            return UNKNOWN
        found = self._in_package(homes[0], specifier[len(name) :], suffixes)
        is_meant = is_linked or found.kind == "file" or self._answers(homes[0], wanted)
        return found if is_meant else None

    def _answers(self, home: str, wanted: str | None) -> bool:
        """A member of another version than is asked for only shares a library's name."""
        if wanted is None:
            return True
        document = table_at(self.document(joined(home, "package.json")))
        if "version" not in document:
            return str(document.get("name")).startswith("@") or not _ENTRIES.isdisjoint(document)
        version = str(document["version"])
        return wanted.lstrip("^~>=v").partition(".")[0] == version.partition(".")[0]

    def _is_member(self, home: str) -> bool:
        return any(
            "pnpm-workspace.yaml" in self._tree.children(each)
            or "workspaces" in (self.document(joined(each, "package.json")) or ())
            for each in folders_above(home)
        )

    def _path_in_workspace(self, specifier: str) -> str | None:
        name = package_of(specifier)
        homes = self.packages.get(name)
        return joined(homes[0], f".{specifier[len(name) :]}") if homes else None

    def _in_package(self, home: str, subpath: str, suffixes: tuple[str, ...]) -> Target:
        document = self.document(joined(home, "package.json")) or {}
        if exports := document.get("exports"):
            is_map = any(key.startswith(".") for key in table_at(exports))
            targets = best_match(exports if is_map else {".": exports}, f".{subpath}")[1]
            if not targets:
                # Older resolvers do not heed the map.
                found = self._first([joined(home, f".{subpath}")], suffixes)
                return UNKNOWN if found.kind == "file" else found
        elif subpath:
            targets = [f".{subpath}"]
        else:
            targets = [*strings_in([document.get(e) for e in ("module", "main", "types")]), "index"]
        paths = [joined(home, each) for target in targets for each in _sources_of(target)]
        found = self._first(paths, suffixes, follows_main=False)
        # Its build may put any file beside its manifest.
        is_built = "build" in table_at(document, "scripts") and not exports
        return UNKNOWN if is_built and found.kind == "absent" and subpath.count("/") == 1 else found

    def _by_convention(self, specifier: str, folder: str, suffixes: tuple[str, ...]) -> Target:
        """Only a bundler's script can define it. Most make it the package's folder, or `src`."""
        is_alias = specifier.startswith(_ROOT_ALIASES)
        path = specifier[2:] if is_alias else specifier
        for above in folders_above(f"{folder}/_") if is_alias or "/" in path else ():
            for home in (joined(above, "src"), above):
                if file := self._file_at(joined(home, path), suffixes):
                    return Target("file", file) if is_alias else UNKNOWN
        return LIBRARY if package_of(specifier) else UNKNOWN

    def _first(
        self,
        paths: Sequence[str],
        suffixes: tuple[str, ...],
        *,
        is_folder: bool = False,
        follows_main: bool = True,
    ) -> Target:
        stems = [joined(each, "index") if is_folder else each for each in paths]
        for stem in stems:
            if file := self._file_at(stem, suffixes):
                return Target("file", file)
        for path in paths if follows_main else ():
            if self._is_package(path):
                return self._in_package(path, "", suffixes)
        if not stems or any(map(self._has_other_form, stems)):
            return UNKNOWN
        hidden = (*suffixes[:1], *SCRIPT_SUFFIXES, ".json", ".d.ts")
        for stem in stems:
            index = [joined(stem, "index")] if self._tree.is_folder(stem) else []
            if not all(self._tree.lacks(e, hidden) for e in (stem, _stem_of(stem), *index)):
                return UNKNOWN
        other = self._tree.in_other_case(e for stem in stems for e in _names_for(stem, suffixes))
        return Target("absent", stems[0]) if other is None else Target("miscased", other)

    def _first_named(self, path: str, suffixes: tuple[str, ...]) -> str | None:
        return next((each for each in _names_for(path, suffixes) if each in self._tree.names), None)

    def _has_other_form(self, path: str) -> bool:
        for each in (_stem_of(path), posixpath.splitext(path)[0], joined(path, "index")):
            folder, _, stem = each.rpartition("/")
            rests = (e[len(stem) :] for e in self._tree.children(folder) if e.startswith(stem))
            endings = [rest for rest in rests if _OTHER_ENDING.fullmatch(rest)]
            # `a.css` is not answered by `a.json`, but `a.png` is by `a@2x.png`.
            is_other_type = each != _stem_of(path) and path.startswith(f"{each}.")
            if any(not is_other_type or rest.startswith(("@", ".d.")) for rest in endings):
                return True
        return False


def _names_for(path: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    """TypeScript names a file by what it compiles to, so `a.js` may be `a.ts`."""
    stem = _stem_of(path)
    compiled = [stem + each for each in (*_TYPED, ".jsx")] if path.endswith(_PLAIN) else []
    yield from (*compiled[:4], path) if suffixes[0] in _TYPED else (path,)
    yield from compiled
    yield from (path + each for each in suffixes)
    yield from (joined(path, f"index{each}") for each in suffixes)


def _stem_of(path: str) -> str:
    return posixpath.splitext(path)[0] if path.endswith(SCRIPT_SUFFIXES) else path


def _sources_of(target: str) -> list[str]:
    """A manifest names what a build puts out, which mostly mirrors `src`."""
    source = _OUTPUT.sub("src/", target)
    return [target] if source == target else [target, _stem_of(source).removesuffix(".d")]
