"""The file behind a Python import."""

import posixpath
import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from aigi_analyzers.knowledge.layouts import role_by_path
from aigi_analyzers.knowledge.python.packages import ECOSYSTEM
from aigi_analyzers.linking.file_tree import (
    LIBRARY,
    UNKNOWN,
    FileTree,
    Target,
    folders_above,
    joined,
)
from aigi_analyzers.manifests.python import describes_project
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.regexes import regex

_MODULE_FILE = regex(r"(.+?)(?:\.(?:py[iwxc]?|ipynb)|(?:\.[\w-]+)?\.(?:so|pyd))")
_MAKES_MODULES = regex(r"__path__\s*(?:\+?=|\.\w+\()|sys\.(?:modules|meta_path)|declare_names")
_OWN_INIT = regex(r"(?<=\w)\.__init__$|(?<=\.)__init__$")
_SUFFIXES = (".py", ".so", ".pyd")
_NATIVE = (".c", ".cc", ".cpp", ".cu", ".rs", ".pyx", ".f90", ".i")
_BUILD_FILES = ("pyproject.toml", "setup.py", "Cargo.toml", "CMakeLists.txt", "meson.build")
_BUILD_WORDS = (
    r"\b\w++\.py\b",
    r"""(?i:extension|module)\(\s*+(?:name ?= ?)?["']?(?:\w++\.)*+(\w+)""",
    r"""name = ["'](?:\w++\.)*+(\w+)""",
)
_OVERLAY = regex(r"(?:^|/)(?:patches|overrides|overlays?)/\w")
_PACKAGING = regex(r"^(?:setup\.py|pyproject\.toml)$")
_GRAFT = regex(r"""["']\w++(?:\.\w++)++["'] ?[:=] ?["']([\w/-]++)["']""")
_SOURCE_FOLDERS = ("src", "lib")
# Or a folder of thousands of programs, each with its `utils`, would take quadratic time.
_MOST_HOMES = 64


class _Listing(NamedTuple):
    files: dict[str, str]
    packages: set[str]
    modules: set[str]
    stubs: set[str]
    """The folders that hold no module but stubs, at any depth."""
    homes: dict[str, list[str]]
    """For each name, the folders that hold a module or a folder of modules called so."""


@lru_cache(maxsize=2)
def _listing_of(names: frozenset[str]) -> _Listing:
    listing = _Listing({}, set(), set(), set(), {})
    found = {name: each[1] for name in names if (each := _MODULE_FILE.fullmatch(name))}
    # The last one wins: a package over a module, and source over a stub or an extension.
    for name in sorted(found, key=lambda e: (e.endswith(".py"), "__init__." in e, e)):
        folder, _, stem = (module := found[name]).rpartition("/")
        if stem == "__init__":
            listing.packages.add(module := folder)
        listing.files[module] = name
        while module and module not in listing.modules:
            listing.modules.add(module)
            module, _, last = module.rpartition("/")
            listing.homes.setdefault(last, []).append(module)
    if stubs := {name for name in found if name.endswith(".pyi")}:
        listing.stubs.update(each for name in stubs for each in folders_above(name))
        listing.stubs.difference_update(e for n in found.keys() - stubs for e in folders_above(n))
    return listing


class PythonModules:
    """A module goes by its path with no suffix. Its home is the folder on the search path."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self._files, self._packages, self._modules, self._stubs, self.homes = _listing_of(
            tree.names
        )
        self._find, self._is_project = Memoised(self._found_from), Memoised(self._has_manifest)
        self._roots_around = Memoised(self._roots_from)

    def find(self, written: str, importer: str) -> Target:
        written = _OWN_INIT.sub("", written)
        found = self._find(written, posixpath.dirname(importer))
        # A file that imports its own name wraps the library of that name.
        is_wrapper = found.path == importer and f"/{importer}".endswith(f"/{written}.py")
        return LIBRARY if is_wrapper and written.isidentifier() else found

    def _found_from(self, written: str, folder: str) -> Target:
        path = written.lstrip(".").replace(".", "/")
        if levels := len(written) - len(written.lstrip(".")):
            home = joined(folder, "../" * (levels - 1))
            found = self._at(joined(home, path))
            return found or (UNKNOWN if self._is_moved(folder, home) else self._absent(home, path))
        top, dot, _ = written.partition(".")
        near = [each for each in self._roots_around(folder) if joined(each, top) in self._modules]
        far = [each for each in self.homes.get(top, ())[:_MOST_HOMES] if each not in near]
        if top in ECOSYSTEM.standard:
            # Only a module at the top of the project can be taken to hide the standard one.
            outside = (
                e for e in near if e not in self._packages or e in folders_above(f"{folder}/")
            )
            near, far = list(filter(self._is_top, outside)), []
        if (near or far) and all(joined(each, top) in self._stubs for each in (*near, *far)):
            # They describe a package that comes from elsewhere, and may leave any of it out.
            return UNKNOWN
        # An absolute import starts outside every package: `json` is not `flask/json`.
        rooted = [found for e in near if self._is_root(e) and (found := self._at(joined(e, path)))]
        # A module anywhere on the search path comes before a folder with no `__init__.py`.
        if files := [each for each in rooted if each.kind == "file"]:
            # Tests mirror the program's packages, and their runner chooses the search path.
            is_mirror = len(files) > 1 and role_by_path(files[0].path) == "test support"
            return replace(files[0], is_certain=not is_mirror)
        if rooted:
            rivals = (joined(each, path) for each in far if self._is_root(each))
            is_hidden = any(each in (self._files if dot else self._packages) for each in rivals)
            return UNKNOWN if is_hidden else replace(rooted[0], is_certain=bool(dot))
        others = [(e, found) for e in (*near, *far) if (found := self._at(joined(e, path)))]
        if others:
            return self._one_of(others, near, is_dotted=bool(dot))
        if top in ECOSYSTEM.standard:
            return LIBRARY
        if homes := [each for each in (*near, *far) if self._is_root(each) or each in near]:
            is_own = joined(homes[0], top) in self._packages and self._is_root(homes[0])
            is_own &= homes[0] in near or self._is_project(homes[0].removesuffix("/src"))
            absent = [self._absent(each, path) for each in homes]
            return UNKNOWN if UNKNOWN in absent else replace(absent[0], is_certain=is_own)
        return LIBRARY

    def _is_moved(self, folder: str, home: str) -> bool:
        """It is copied over an installed package, or the build gives it another parent."""
        is_overlay = bool(_OVERLAY.search(folder)) and folder not in self._packages
        left = set(folders_above(f"{folder}/")).difference(folders_above(f"{home}/"))
        return is_overlay or not left.isdisjoint(self._grafts)

    @cached_property
    def _grafts(self) -> set[str]:
        """The folders that `package_dir` makes subpackages of."""
        texts = (e for e in self._tree.texts(_PACKAGING) if re.search("package[_-]dir", e))
        return {folder for text in texts for folder in _GRAFT.findall(text)}

    def _one_of(
        self, found: list[tuple[str, Target]], near: list[str], *, is_dotted: bool
    ) -> Target:
        """`import redis` does not surely mean `adapters/redis.py` in some other folder."""
        rooted = [target for home, target in found if self._is_root(home)]
        if len(rooted) == 1:
            is_packaged = rooted[0].path.endswith("/__init__.py")
            home = next(home for home, target in found if target is rooted[0])
            is_member = is_packaged and self._is_project(home.removesuffix("/src"))
            return replace(rooted[0], is_certain=(is_dotted and len(found) == 1) or is_member)
        if is_dotted and not rooted and found[0][0] in near:
            # A script in a package has that folder on its search path.
            return replace(found[0][1], is_certain=False)
        return UNKNOWN if rooted or found[0][0] in near else LIBRARY

    def package_holding(self, written: str, importer: str) -> tuple[str, str] | None:
        """The folder and dotted name of a package around the importer that alone has a module."""
        top = written.partition(".")[0]
        homes = self.homes.get(top, ())
        home = next((each for each in folders_above(importer) if each in homes), None)
        if home is None or any(map(self._is_root, homes[:_MOST_HOMES])):
            return None
        found = self._at(joined(home, written.replace(".", "/")))
        root = next(filter(self._is_root, folders_above(home)))
        is_other = found and found.path != importer
        return (home, home[len(root) :].strip("/").replace("/", ".")) if is_other else None

    def may_be_hidden(self, top: str, importer: str) -> bool:
        """Whether a top-level module that is not listed may be the project's own all the same."""
        homes = (each for above in folders_above(importer) for each in self._roots_at(above))
        root = self._tree.checkout.root.name if self._tree.checkout else ""
        is_root = top == root and "" in self._modules | self._packages
        return (
            is_root
            or self._is_built(top)
            or not all(self._tree.lacks(joined(e, top), _SUFFIXES) for e in homes)
        )

    def _is_built(self, name: str) -> bool:
        """An extension that a build file names, or the file that it writes the version to."""
        is_version = "version" in name and f"{name}.py" in self._build_words
        return is_version or (self._has_native_code and name in self._build_words)

    @cached_property
    def _has_native_code(self) -> bool:
        return any(each.endswith(_NATIVE) for each in self._tree.names)

    @cached_property
    def _build_words(self) -> set[str]:
        names = (each for each in self._tree.names if posixpath.basename(each) in _BUILD_FILES)
        text = "\n".join(self._tree.text(each) or "" for each in names)
        return {word for pattern in _BUILD_WORDS for word in re.findall(pattern, text)}

    def _roots_from(self, folder: str) -> list[str]:
        return [e for above in folders_above(f"{folder}/_") for e in self._roots_at(above)]

    def _roots_at(self, folder: str) -> list[str]:
        inner = (joined(folder, each) for each in _SOURCE_FOLDERS)
        return [folder, *(each for each in inner if each in self._modules)]

    def _is_top(self, folder: str) -> bool:
        is_plain = posixpath.basename(folder) in ("", "src") and folder not in self._packages
        return is_plain or self._is_project(folder)

    def _is_root(self, folder: str) -> bool:
        return not folder or folder not in self._packages or self._is_project(folder)

    def _has_manifest(self, folder: str) -> bool:
        names = (joined(folder, each) for each in self._tree.children(folder))
        return any(describes_project(each, self._tree.text) for each in names)

    def _at(self, module: str) -> Target | None:
        if module in self._files:
            return Target("file", self._files[module])
        return Target("folder", module) if module in self._modules or not module else None

    def _absent(self, home: str, path: str) -> Target:
        module = home
        for step in path.split("/"):
            file = self._files.get(module, "")
            is_compiled = bool(file) and not file.endswith(".py")
            if is_compiled or _MAKES_MODULES.search(self._tree.text(file) or ""):
                return UNKNOWN
            if (module := joined(module, step)) not in self._modules:
                break
        wanted = joined(home, path)
        # A folder of data can be imported too.
        if self._tree.is_folder(wanted) or not self._tree.lacks(wanted, _SUFFIXES):
            return UNKNOWN
        is_extension = any(wanted + each in self._tree.names for each in _NATIVE)
        if is_extension or self._is_built(posixpath.basename(wanted)):
            return UNKNOWN
        other = self._tree.in_other_case([f"{wanted}.py", f"{wanted}/__init__.py"])
        return Target("absent", wanted) if other is None else Target("miscased", other)


def is_invented(module: str) -> bool:
    """Whether it starts as a standard module does, and no version of Python has it."""
    package, *steps = module.split(".")
    if package not in ECOSYSTEM.standard:
        return False
    for depth, step in enumerate(steps):
        known = ECOSYSTEM.submodules.get(package)
        if step.startswith("_") or (known is None and depth) or "*" in (known or ()):
            return False
        if step not in (known or ()):
            return True
        package += f".{step}"
    return False
