"""The parts of a Python project, each with its own imports, version and environment."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice, pairwise

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.environments import Environment, environment_in
from aigi_analyzers.grouping import grouped
from aigi_analyzers.regexes import regex
from aigi_analyzers.typecheck.project.versions import DECLARING, Version, declared_version

_MANIFESTS = ("pyproject.toml", "setup.cfg", "requirements.txt", "Pipfile", ".python-version")
# It starts with fixed text, and so is sought many times faster.
_IMPORT = regex(r"import\b[ \t]*(\([^()]*\)|(?:\\\n|[^\n;#])*)")
_FROM = regex(r"(?:^|[:;])\s*(?:lazy\s+)?(?:from\s+([\w.]+)\s+)?$")
_IMPORTED = regex(r"#.*|([\w.]+|\*)(?:\s+as\s+(\w+))?")
_ADDS_TO_PATH = regex(r"sys\.path\.(?:insert|append)\(.*")
_WORD = regex(r"[\w-]+")
_LONGEST_FROM = 300
# Any file may get types from these without importing them.
_AMBIENT = ("conftest", "__builtins__")


class Part(Struct, frozen=True):
    """A package, or a service, of a project."""

    folder: str
    roots: tuple[str, ...]
    version: Version | None
    environment: Environment | None


class Layout:
    def __init__(self, checkout: Checkout, texts: Mapping[str, str]) -> None:
        self._checkout, self.texts = checkout, texts
        self.imports = cache(lambda name: imports_in(texts[name]))
        self._environment_in = cache(lambda e: environment_in(checkout.root / e, checkout.root))
        self._part_at = cache(self._find_part)

    def part_of(self, name: str) -> Part:
        """A file that puts a folder on `sys.path` has chosen among namesakes."""
        part = self._part_at(next(filter(self._is_a_part, folders_above(name)), ""))
        is_choosing = "sys.path" in self.texts.get(name, "")
        for top, root in self._roots_taken(name, part) if is_choosing else ():
            if (chosen := self._put_on_path(name, top)) and chosen != root:
                return replace(part, roots=tuple(dict.fromkeys((chosen, *part.roots))))
        return part

    def importers(self, names: Iterable[str]) -> set[str]:
        """With the files themselves, all whose types might depend on them. Names alone decide."""
        return _reached(names, self._known_as, self._by_word)

    def imported(self, names: Iterable[str]) -> set[str]:
        return _reached(names, self._words, self._by_stem) & self.texts.keys()

    def is_shadowed(self, name: str, part: Part) -> bool:
        """Whether one of its imports could mean another module than the one that ty takes."""
        above = list(folders_above(name))
        for top, root in self._roots_taken(name, part):
            if root in above:
                nearer = above[: above.index(root)]
                rivals = [e for e in nearer if f"{e}/__init__.py" not in self.texts]
            else:
                # Nothing says that this root is on the search path, unless it is the `src`.
                rivals = above[:1] if root.endswith("src") else [*self._homes[top]]
                rivals = [e for e in rivals if e != root and not self._is_within_package(e, root)]
            has_rival = any(self.has_module(each, top) for each in rivals)
            if has_rival and root != self._put_on_path(name, top):
                return True
        return False

    def _put_on_path(self, name: str, top: str) -> str | None:
        """The one home of a module that a file names as it adds to `sys.path`."""
        words = _WORD.findall(" ".join(_ADDS_TO_PATH.findall(self.texts[name])))
        named = [each for each in self._homes[top] if posixpath.basename(each) in words]
        return named[0] if len(named) == 1 else None

    def _roots_taken(self, name: str, part: Part) -> Iterator[tuple[str, str]]:
        """Each top-level module that it imports, with the root in which ty finds it."""
        for top in sorted({dotted.partition(".")[0] for _, dotted in self.imports(name)} - {""}):
            yield from islice(((top, e) for e in part.roots if self.has_module(e, top)), 1)

    def _is_within_package(self, folder: str, root: str) -> bool:
        is_inner = folder.startswith(f"{root}/")
        return is_inner or f"{posixpath.dirname(folder)}/__init__.py" in self.texts

    def has_module(self, folder: str, name: str) -> bool:
        path = posixpath.join(folder, name)
        return f"{path}.py" in self.texts or path in self._folders

    def _is_a_part(self, folder: str) -> bool:
        """A package may have a module called `setup`."""
        paths = (posixpath.join(folder, each) for each in _MANIFESTS)
        if posixpath.join(folder, "__init__.py") in self.texts:
            own = ("pyproject.toml", "requirements.txt")
            return any(posixpath.join(folder, each) in self._checkout.names for each in own)
        return (
            any(each in self._checkout.names for each in paths)
            or posixpath.join(folder, "setup.py") in self.texts
            or self._environment_in(folder) is not None
        )

    def _find_part(self, folder: str) -> Part:
        around = list(folders_above(posixpath.join(folder, "_")))
        # The members of a workspace import each other.
        members = (e for e in self._folders if f"{e}/pyproject.toml" in self._checkout.names)
        homes = [folder, *self._homes_of_packages(folder), "", *sorted(members)]
        roots = (path for each in homes for path in (each, posixpath.join(each, "src")))
        return Part(
            folder,
            tuple(dict.fromkeys(e for e in roots if e in self._folders or e in around)),
            next(filter(None, map(self._version_in, around)), None),
            next(filter(None, map(self._environment_in, around)), None),
        )

    def _homes_of_packages(self, folder: str) -> list[str]:
        """Such as `lib` or `python`, which a build setting or `PYTHONPATH` would name."""
        homes = (posixpath.join(folder, each) for each in ("lib", "python", "backend", "server"))
        return [e for e in homes if e in self._folders and f"{e}/__init__.py" not in self.texts]

    def _version_in(self, folder: str) -> Version | None:
        paths = {name: posixpath.join(folder, name) for name in DECLARING}
        return declared_version(lambda name: self._checkout.text(paths[name]))

    def _known_as(self, name: str) -> list[str]:
        """`shop/utils` where an import leads through `shop`, and `utils` where it starts there."""
        module = name.rpartition(".")[0].removesuffix("/__init__")
        folder, _, stem = module.rpartition("/")
        words = ["/".join(module.split("/")[-2:]), stem]
        # `import types` does not mean a package's own `types.py`.
        return words[:1] if stem in sys.stdlib_module_names and self._is_no_root(folder) else words

    def _is_no_root(self, folder: str) -> bool:
        is_package = f"{folder}/__init__.py" in self.texts and posixpath.basename(folder) != "src"
        return is_package and f"{folder}/pyproject.toml" not in self._checkout.names

    def _words(self, name: str) -> set[str]:
        """What the files that it may import are `_known_as`."""
        folders = name.split("/")[:-1]
        words = {*folders, *map("/".join, pairwise(folders)), *_AMBIENT, *self._known_as(name)[:1]}
        for _, dotted in self.imports(name):
            level = len(dotted) - len(dotted.lstrip("."))
            home = folders[: max(0, len(folders) + 1 - level)] if level else []
            steps = [*home, *dotted[level:].split(".")]
            words.update(steps[:1], map("/".join, pairwise(steps)))
        return words

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for name in self.texts for folder in folders_above(name)}

    @cached_property
    def _homes(self) -> dict[str, set[str]]:
        """For each name, the folders that hold a module called so."""
        found = defaultdict(set)
        for path in (*self._folders, *self.texts):
            home, _, stem = path.removesuffix(".py").rpartition("/")
            found[stem].add(home)
        return found

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        return grouped((key, name) for name in self.texts for key in self._words(name))

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        return grouped((key, name) for name in self.texts for key in self._known_as(name))


def imports_in(text: str) -> list[tuple[str, str]]:
    """Each local name with what it stands for. Most files are never parsed, so this reads text."""
    found = []
    for match in _IMPORT.finditer(text):
        start = max(0, match.start() - _LONGEST_FROM)
        head = _FROM.search(text[start : match.start()].replace("\\\n", " ").rpartition("\n")[2])
        for name, alias in _IMPORTED.findall(match[1]) if head else ():
            if name and head and (module := head[1]):
                joint = "" if module.endswith(".") else "."
                found.append((alias or name, f"{module}{joint}{name}"))
            elif name:
                found.append((alias or name, name))
    return found


def folders_above(name: str) -> Iterator[str]:
    """The nearest first, and the root last."""
    while name:
        yield (name := name.rpartition("/")[0])


def _reached(
    start: Iterable[str], keys: Callable[[str], Iterable[str]], files: Mapping[str, list[str]]
) -> set[str]:
    found, followed = set(start), set[str]()
    pending = list(found)
    while pending:
        for key in set(keys(pending.pop())) - followed:
            followed.add(key)
            pending += (new := [each for each in files.get(key, ()) if each not in found])
            found.update(new)
    return found
