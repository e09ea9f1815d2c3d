"""Source files that nobody in the project wrote."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.attributes import Attributes
from aigi_scorer.inputs.files import head_text_of
from aigi_scorer.inputs.identify import is_program_language, language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import INSTALLED

_TOOL_OUTPUT = regex(
    r"[.-](?:min|bundle|pkgd)\.[cm]?js$|(?:^|/)[\dA-F]{32}\.cache\.js$"
    r"|_pb2(?:_grpc)?\.pyi?$|(?:^|/)(?:\.pnp\.[\w.]+|(?:versioneer|get-pip)\.py)$"
)
# A project's own code is meant to use these, so an import of one shows nothing.
_BINDINGS = regex(
    r"\.pb(?:\.gw)?\.(?:go|cc|h)$|\.(?:[Dd]esigner|g|g\.i)\.cs$|\.(?:g|freezed)\.dart$"
    r"|(?:^|/)(?:zz_generated[^/]*\.go|(?:moc|qrc)_\w+\.cpp)$"
)
_TOOL_SCRIPT = regex(r"(?:^|/)(?:(?:gradlew|mvnw)(?:\.bat|\.cmd)?|ltmain\.sh|install-sh|depcomp)$")
_COMPILED = regex(r"\.(?:[cm]?jsx?|d\.ts)$")
# Paths that one tool makes, and that nobody would choose for their own code.
_OF_A_TOOL = regex(
    r"(?:^|/)(?:(?:htmlcov|lcov-report|__generated__|CMakeFiles|cmake-build-\w+|\.ipynb_checkpoints"
    r"|\.(?:next|nuxt|svelte-kit|angular|docusaurus|terraform|tox|gradle|history)|\.husky/_"
    r"|\.mvn/wrapper|\.yarn/(?:releases|plugins|sdks|unplugged)|\.obsidian/plugins"
    r"|\.(?:react-email|open-next|wrangler|vercel/output|vite/deps)"
    r"|staticfiles/(?:admin|rest_framework|debug_toolbar)"
    r"|target/(?:(?:debug|release)/(?:build|deps)|generated-[\w-]+)|build/(?:lib|bdist)\.[^/]+)/"
    r"|(?:obj|bin)/(?:Debug|Release)/.*\.cs$)"
)
_WEB = r".*\.(?:[cm]?js|d\.[cm]?ts|html|css)"
# Where a tool writes, each with a file that stands beside that folder if the tool is in use.
_OUTPUTS = (
    (rf"dist/{_WEB}|build/static/.*", r"package\.json"),
    (rf"out/{_WEB}", r"next\.config\.\w+|tsconfig\.json"),
    (r"build/lib/.*\.pyi?", r"setup\.py|pyproject\.toml"),
    (r"build/(?:generated|intermediates|tmp|reports|classes)/.*", r"build\.gradle(?:\.kts)?"),
    (r"target/(?:debug|release|doc|package|site|classes)/.*", r"Cargo\.toml|pom\.xml"),
    (r"obj/.*\.cs", r".*\.csproj"),
)
_BUILD_FOLDERS = ("dist", "build", "out", "target", "obj", "coverage", "_build", "staticfiles")
_LEFT_BY_A_BUILD = regex(
    r"CACHEDIR\.TAG|CMakeCache\.txt|build\.ninja|\.buildinfo|.*\.tsbuildinfo|block-navigation\.js"
    r"|staticfiles\.json"
)
_VENDOR_FOLDER = regex(r"_?vendor(?:ed|s)?|third[_-]?party|Pods")
_AMONG_ASSETS = regex(
    r"(?:^|/)(?:libs?|_?static|assets|public|wwwroot|js|plugins|externals?)/.*\.[cm]?js$"
)
_SERVED_LIBRARIES = regex(
    r"(?:.*/)?(?:static|assets|public|wwwroot)/(?:[^/]+/)*?(?:libs?|vendors?|plugins|externals?)"
    r"(?=/.*\.js$)"
)
_SERVED_VENDOR = regex(
    r"(?:.*/)?(?:static|assets|public|wwwroot|js|javascripts?)/(?:[^/]+/)*?"
    r"(?:vendor|third[_-]?party|ext)(?=/.*\.[cm]?js$)"
)
_RESTORED = regex(r"(?:.*/)?(?=wwwroot/lib/[^/]+/)")
_PYTHON_LIBRARIES = regex(r"_?(?:libs?|ext|externals?)/.*\.py$")
_OWN_PACKAGE = regex(r"(?!tests?/)(?:src/)?\w+/__init__\.py")
_LEAST_DOWNLOADS = 3
_PASTED_PACKAGE = regex(
    r"(?:[^/]+/)+?libs?/[^/]+(?=/.*\.[cm]?js$)"
    r"|(?:.*/)?(?:static|assets|public|wwwroot)/(?:[^/]+/)*([^/]+)(?=/\1[^/]*\.js$)"
)
_STATES_OWNER = regex(r"(?i)(?:licen[cs]e|copying|authors)(?:\.\w+)?|package\.json")
_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod")
# Go keeps each module that it vendors under its address.
_VENDORED_MODULE = regex(r"(?:^|/)vendor/[\w-]+(?:\.[\w-]+)+/.*\.go$")
_LEFT_BY_VENDORING = regex(
    r"modules\.txt|vendor\.txt|autoload\.php|Manifest\.lock|\.cargo-checksum\.json|\.git/?"
    r"|.*\.(?:dist-info/|gemspec)|README\.chromium|\.?bower\.json"
    r"|(?:.*[.-])?(?:LICEN[CS]E|COPYING|UNLICENSE)(?:[.-][^/]*)?|(?i:licen[cs]e(?:\.md|\.txt)?)"
)


class Skip(Struct, frozen=True):
    reason: str
    holds_if_imported: bool = False
    """Else an author could have made the evidence up, and code that is used is the project's."""


AN_INSTALLED_PACKAGE = Skip("an installed package", holds_if_imported=True)


class Provenance:
    """Of the files of one folder. The names above it are no reason: it was asked for."""

    def __init__(self, folder: Path, names: Collection[str], project: Project) -> None:
        self._folder, self._names = folder, names
        self._attributes = Attributes(project)
        self._listed = cache(self._files_in)

    def by_place(self, name: str) -> Skip | None:
        """`name` is the path below the folder. The file itself is not read."""
        if (stated := self._stated("linguist-generated", name)) is not None:
            return Skip("linguist-generated in .gitattributes", True) if stated else None
        stem, steps = _COMPILED.sub("", name), name.split("/")
        if not set(steps[:-1]).isdisjoint(INSTALLED) or self._is_in_environment(steps):
            return AN_INSTALLED_PACKAGE
        if _BINDINGS.search(name) or _TOOL_SCRIPT.search(name):
            return Skip("generated by a tool", True)
        if _TOOL_OUTPUT.search(name):
            return Skip("generated or minified")
        if stem != name and (f"{stem}.ts" in self._names or f"{stem}.tsx" in self._names):
            return Skip("generated from the TypeScript beside it", True)
        if _VENDORED_MODULE.search(name):
            return Skip("vendored", True)
        if (
            self._is_vendored(name, steps)
            or self._is_served_for_others(name)
            or self._is_among_downloads(name)
            or self._is_pasted(name)
            or self._is_restored(name)
        ):
            return Skip("vendored")
        is_built = _OF_A_TOOL.search(name) or self._is_built(steps)
        return Skip("generated by a build") if is_built else None

    def by_content(self, name: str, text: str) -> Skip | None:
        # A cached run asks only about places, and these patterns are slow to compile.
        from aigi_scorer.inputs import headers

        if self._stated("linguist-generated", name) is False:
            return None
        if headers.has_generators_mark(text):
            # Go's packages of generated code are there to be imported.
            return Skip("marked as generated", name.endswith(".go"))
        if name.endswith((".js", ".mjs", ".cjs", ".html")) and headers.is_minified(text):
            return Skip("minified")
        if name.endswith((".js", ".mjs", ".cjs")) and headers.is_bundle(text):
            return Skip("generated by a build")
        if name.endswith((".html", ".htm")) and headers.is_saved_page(text):
            return Skip("a saved web page")
        if self._is_submodule(name) and headers.is_library_module(text):
            return Skip("vendored")
        if name.endswith(".js") and self._is_stranger(headers.holder_of_library(text), name):
            return Skip("vendored")
        if _PYTHON_LIBRARIES.match(name) and self._is_unnamed(headers.licensor_of(text)):
            return Skip("vendored")
        is_copy = headers.is_published(text) if _is_set_apart(name) else _is_copy(name, text)
        notices = is_copy and headers.notices_in(text)
        if not notices or (self._own_notices is None and _is_copy(name, text)):
            return None
        return Skip("vendored") if notices - (self._own_notices or set()) else None

    def rests_on(self, name: str) -> object:
        """All that decides, apart from the texts of the folder's files."""
        return self.by_place(name), self._stated("linguist-generated", name)

    def _stated(self, attribute: str, name: str) -> bool | None:
        return self._attributes.value(attribute, self._folder, name)

    def _is_stranger(self, holder: set[str], name: str) -> bool:
        """The project has a licence, and names this holder neither there nor in its other code."""
        statements = [e for e in self._names if _STATES_OWNER.fullmatch(e)] if holder else []
        if set(statements) <= {"package.json"}:
            return False
        code = (e for e in self._names if e != name and is_program_language(language_of_path(e)))
        heads = (head_text_of(self._folder / each).lower() for each in (*statements, *code))
        return not any(all(word in head for word in holder) for head in heads)

    def _is_unnamed(self, holder: set[str]) -> bool:
        """The program's own package stands outside `lib`, and nothing there names this holder."""
        heads = self._heads_outside_libraries if holder else []
        return bool(heads) and not any(all(word in each for word in holder) for each in heads)

    @cached_property
    def _heads_outside_libraries(self) -> list[str]:
        names = [each for each in self._names if not _PYTHON_LIBRARIES.match(each)]
        own = (e for e in names if e.endswith(".py") or _STATES_OWNER.fullmatch(e))
        has_package = any(map(_OWN_PACKAGE.fullmatch, names))
        return [head_text_of(self._folder / each).lower() for each in own] if has_package else []

    def _is_submodule(self, name: str) -> bool:
        """A package states its own release in a file such as `__init__.py`, and not in these."""
        folder, _, file = name.rpartition("/")
        is_plain = file.endswith(".py") and not file.startswith("__")
        is_namesake = file == f"{folder.rpartition('/')[2]}.py" and "/" not in folder
        return is_plain and not is_namesake and f"{folder}/__init__.py" in self._names

    def _is_in_environment(self, steps: list[str]) -> bool:
        tools = (depth for depth, step in enumerate(steps[:-1]) if step in ("bin", "Scripts"))
        return any("pyvenv.cfg" in self._listed(*steps[:depth]) for depth in tools if depth)

    def _is_vendored(self, name: str, steps: list[str]) -> bool:
        """Projects set `linguist-vendored` on their own code too, to tidy their statistics."""
        if not (depths := _vendor_folders(steps)):
            return False
        if (stated := self._stated("linguist-vendored", name)) is not None:
            return stated
        if f"{steps[-1].removesuffix('.js')}.min.js" in self._listed(*steps[:-1]):
            return True
        within = (self._listed(*steps[:end]) for end in range(depths[0] + 1, len(steps)))
        return any(_LEFT_BY_VENDORING.fullmatch(each) for files in within for each in files)

    def _is_served_for_others(self, name: str) -> bool:
        """With pages in it, the folder is a part of the site, as for a market's vendors."""
        folder = _SERVED_VENDOR.match(name)
        if not folder or self._stated("linguist-vendored", name) is False:
            return False
        return not any(each.endswith(".html") for each in self._listed(*folder[0].split("/")))

    def _is_among_downloads(self, name: str) -> bool:
        """Minified files that have no source beside them were not built here."""
        folder = _SERVED_LIBRARIES.match(name)
        if not folder or self._stated("linguist-vendored", name) is False:
            return False
        files = self._listed(*folder[0].split("/"))
        sources = {each.replace(".min.js", ".js") for each in files if each.endswith(".min.js")}
        scripts = sum(each.endswith(".js") for each in files)
        return len(sources - files) >= max(_LEAST_DOWNLOADS, scripts / 2)

    def _is_pasted(self, name: str) -> bool:
        """A package's scripts and its licence. The project's own would have a manifest too."""
        folder = _PASTED_PACKAGE.match(name)
        if not folder or self._stated("linguist-vendored", name) is False:
            return False
        files = self._listed(*folder[0].split("/"))
        return files.isdisjoint(_MANIFESTS) and any(map(_LEFT_BY_VENDORING.fullmatch, files))

    def _is_restored(self, name: str) -> bool:
        """LibMan downloads each library of an ASP.NET project into a folder of its own."""
        home = _RESTORED.match(name)
        if not home or self._stated("linguist-vendored", name) is False:
            return False
        return "libman.json" in self._listed(*home[0].split("/"))

    def _is_built(self, steps: list[str]) -> bool:
        return any(
            f"{steps[-1]}.map" in self._listed(*steps[:-1])
            or any(map(_LEFT_BY_A_BUILD.fullmatch, self._listed(*steps[: depth + 1])))
            or any(self._makers(steps, depth))
            for depth, step in enumerate(steps[:-1])
            if step in _BUILD_FOLDERS
        )

    def _makers(self, steps: list[str], depth: int) -> Iterator[str]:
        for output, manifest in _OUTPUTS:
            if re.fullmatch(output, "/".join(steps[depth:])):
                yield from (e for e in self._listed(*steps[:depth]) if re.fullmatch(manifest, e))

    @cached_property
    def _own_notices(self) -> set[str] | None:
        """A project may put its copyright in every file. None if it has no code but the copies."""
        from aigi_scorer.inputs.headers import notices_in

        # A library's style sheet has the same banner as its script.
        code = (name for name in self._names if is_program_language(language_of_path(name)))
        outside = (name for name in code if not _is_set_apart(name))
        heads = ((name, head_text_of(self._folder / name)) for name in outside)
        own = [head for name, head in heads if not _is_copy(name, head)]
        return {notice for head in own for notice in notices_in(head)} if own else None

    def _files_in(self, *steps: str) -> frozenset[str]:
        """A folder's name ends in a slash."""
        with suppress(OSError), os.scandir(self._folder.joinpath(*steps)) as children:
            return frozenset(each.name + "/" * each.is_dir() for each in children)
        return frozenset()


def _vendor_folders(steps: list[str]) -> list[int]:
    return [depth for depth, step in enumerate(steps[:-1]) if _VENDOR_FOLDER.fullmatch(step)]


def _is_set_apart(name: str) -> bool:
    return bool(_vendor_folders(name.split("/")) or _SERVED_LIBRARIES.match(name))


def _is_copy(name: str, text: str) -> bool:
    """A library that was downloaded to be served with the site's own scripts."""
    from aigi_scorer.inputs.headers import is_release, is_shared_widely

    if _AMONG_ASSETS.search(name):
        return is_release(text)
    return name.endswith(".js") and is_shared_widely(text)
