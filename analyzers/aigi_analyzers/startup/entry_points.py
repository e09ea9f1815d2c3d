"""Start commands that name a file, a module or an object that the project lacks."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from aigi_analyzers.configuration.document import finding_at, quoted
from aigi_analyzers.linking.file_tree import FileTree, folders_above, joined
from aigi_analyzers.manifests import MALFORMED, is_project_file, strings_in, table_at, toml_in
from aigi_analyzers.manifests.node import object_in
from aigi_analyzers.manifests.python import has_commands
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.missing_entry_point import MISSING_ENTRY_POINT
from aigi_analyzers.source import LimitError, Limits
from aigi_analyzers.startup.commands import MAKES_FILES, Start, starts_in
from aigi_analyzers.startup.images import Command, Image, bare_image, image_of
from aigi_analyzers.startup.python_files import lacks_name, module_at

if TYPE_CHECKING:
    from aigi_analyzers.configuration.yaml_tree import Item

MANIFESTS = ("package.json", "pyproject.toml", "Procfile")
_Locate = Callable[[str], list[str]]
"""From a path as a command writes it to where it could be in the project. Empty if unknown."""
_Fault = tuple[int, str | None]
# No library goes by these, so a module that is not in the project is nowhere.
_OWN_MODULES = frozenset(
    "app main src server api bot backend worker run wsgi asgi application cli".split()
)
_NODE_ENDINGS = ("", ".js", ".json", ".node")
_REMAPS = regex(r"package[-_]dir|maturin|scikit.build|meson|force-include|\bsources\b|\bto *=")
_PATTERNS = regex(r"(?i)(?:^|/)_*(?:fixtures?|templates?|test_?data|cookiecutter[^/]*)_*/|\{\{")
_BUILD_SCRIPT = regex(r"build|compile|prestart|prepare|prepack|prepublish|postinstall")
_USUAL_SCRIPT = regex(r"(?:^|/)(?:__main__|main|app|server|run)\.py$")
_MAY_START = (*MANIFESTS, ".replit", ".service", ".toml", ".yml", ".yaml", ".conf")
_MOST_CONTEXTS = 100


class EntryPoints:
    def __init__(self, tree: FileTree) -> None:
        self._tree = tree

    def findings(self, name: str, kind: str | None) -> list[Finding]:
        """For one of the `MANIFESTS`, or a file of that `kind`."""
        readers = {
            "dockerfile": self._of_dockerfile,
            "compose": self._of_compose,
            "package.json": self._of_package,
            "pyproject.toml": self._of_pyproject,
            "Procfile": self._of_procfile,
        }
        read, text = readers.get(kind or posixpath.basename(name)), self._tree.text(name)
        faults: list[_Fault] = []
        if read and text and not _PATTERNS.search(name):
            # A file that is malformed has a finding of its own.
            with suppress(*MALFORMED, LimitError):
                faults += read(name, text)
        return [
            replace(finding_at(MISSING_ENTRY_POINT.name, line, why), will_fail=True, site=line)
            for line, why in dict.fromkeys(faults)
            if why
        ]

    def is_side_entrance(self, name: str) -> bool:
        """A Python file with a `__main__` block that no command runs, beside the usual way in."""
        usual = [each for each in self._tree.names if _USUAL_SCRIPT.search(each)]
        if not usual or name in usual or "__main__" not in (self._tree.text(name) or ""):
            return False
        stem = re.escape(posixpath.basename(name).removesuffix(".py"))
        run = re.compile(rf"(?:python[\d.]*\b|\b(?:run|entrypoint)\b|\./).*\b{stem}\b(?!:)", re.I)
        scripts = (e for e in self._tree.names if has_commands(e) or e.endswith(_MAY_START))
        return not any(run.search(self._tree.text(each) or "") for each in scripts)

    def _of_dockerfile(self, name: str, text: str) -> Iterator[_Fault]:
        image = image_of(text)
        if not self._may_be_built_above(name, image):
            yield from self._of_image(image, self._contexts(name, image))

    def _may_be_built_above(self, dockerfile: str, image: Image) -> bool:
        """Its context is not known, so a file with the name that it starts may be the one."""
        home, command = posixpath.dirname(dockerfile), image.started()
        if not (home and command):
            return False
        files = {posixpath.basename(each.file) for each in starts_in(command.words)}
        there = self._tree.children(home) if home in self._projects else self._file_names
        return not files.isdisjoint(there)

    def _contexts(self, dockerfile: str, image: Image) -> list[str]:
        """The folders that it may be built in: those that hold the most of what it copies."""
        home, file = posixpath.split(dockerfile)
        is_at_home = file == "Dockerfile" and home in self._projects
        folders = {*folders_above(dockerfile), *(() if is_at_home else self._projects)}
        if len(folders) > _MOST_CONTEXTS:
            return []
        sources = [each for each, _ in image.copies if each and each != "."]
        held = {e: sum(self._exists(joined(e, each)) for each in sources) for e in sorted(folders)}
        most = max(held.values())
        best = [each for each, count in held.items() if count == most]
        return [home] if is_at_home and home in best else best

    def _of_image(self, image: Image, contexts: list[str]) -> Iterator[_Fault]:
        def locate(path: str) -> list[str]:
            sources = list(image.sources_of(joined(image.folder, path)))
            known = () if None in sources else filter(None, sources)
            return [joined(context, each) for each in known for context in contexts]

        if image.is_bare and (command := image.started()):
            for start in starts_in(command.words):
                yield command.line, self._lack(start, locate, image.steps)

    def _of_compose(self, name: str, text: str) -> Iterator[_Fault]:
        # Most runs meet no YAML, and PyYAML is slow to import.
        from aigi_analyzers.configuration.yaml_tree import Stream, YamlError

        try:
            documents = Stream(text, Limits()).documents
        except YamlError:
            return
        home = posixpath.dirname(name)
        for document in documents:
            for _, _, service in document["services"].entries():
                if (service["command"] or service["entrypoint"]) and not service["extends"]:
                    yield from self._of_service(service, home)

    def _of_service(self, service: "Item", home: str) -> Iterator[_Fault]:
        build = service["build"]
        context = joined(home, build.text or build["context"].text or ".")
        image = bare_image(service["image"].text)
        if build:
            recipe = self._tree.text(joined(context, build["dockerfile"].text or "Dockerfile"))
            image = image_of(recipe or "", build["target"].text)
        entry, command = (_command_of(service[each]) for each in ("entrypoint", "command"))
        mounts = [_mount(e, home, context) for e in service["volumes"].listed()]
        image = replace(
            image,
            folder=service["working_dir"].text or image.folder,
            copies=(*image.copies, *mounts),
            entry_point=entry or image.entry_point,
            command=command,
        )
        if command or entry:
            yield from self._of_image(image, [context])

    def _of_package(self, name: str, text: str) -> Iterator[_Fault]:
        package, locate = object_in(text) or {}, _beside(name)
        scripts = {key: str(each) for key, each in table_at(package, "scripts").items()}
        steps = " ".join(f"build {e}" for key, e in scripts.items() if _BUILD_SCRIPT.search(key))
        for start in starts_in(scripts.get("start", "")):
            yield _line_of(r'"start"\s*:', text), self._lack(start, locate, steps)
        for file in strings_in(package.get("bin")):
            yield _line_of(r'"bin"\s*:', text), self._lack(Start("", "", file), locate, steps)

    def _of_procfile(self, name: str, text: str) -> Iterator[_Fault]:
        package = object_in(self._tree.text(joined(posixpath.dirname(name), "package.json")))
        steps = "build" * any(map(_BUILD_SCRIPT.search, table_at(package, "scripts")))
        for line, written in enumerate(text.split("\n"), 1):
            if process := re.match(r"[\w-]+:(.*)", written):
                starts = starts_in(process[1])
                yield from ((line, self._lack(each, _beside(name), steps)) for each in starts)

    def _of_pyproject(self, name: str, text: str) -> Iterator[_Fault]:
        document = toml_in(text)
        tables = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
        own = str(table_at(document, "project").get("name", "")).lower().replace("-", "_")
        for keys in tables:
            for target in table_at(document, *keys).values():
                if found := re.match(r"([\w.]+) *: *(\w+)", str(target)):
                    start = Start("", "", module=found[1], attribute=found[2])
                    lack = self._lack_of_module(start, _beside(name), own, text)
                    yield _line_of(f"[\"']{re.escape(found[0])}", text), lack

    def _lack(self, start: Start, locate: _Locate, steps: str) -> str | None:
        """`steps` run before it starts, and may make the file."""
        if start.module:
            is_moved = re.search(r"\b(?:cp|mv|ln|tar|unzip|clone|startproject)\b", steps)
            return None if is_moved else self._lack_of_module(start, locate)
        paths = locate(posixpath.join(start.folder, start.file))
        endings = _NODE_ENDINGS if start.runner == "node" else ("",)
        if not paths or not all(self._is_absent(each, endings) for each in paths):
            return None
        stem = posixpath.splitext(posixpath.basename(start.file))[0]
        if re.search(rf"\b{re.escape(stem)}\b", re.sub(r"chmod .*", "", steps)):
            return None
        if any(self._may_be_built(each, stem, bool(MAKES_FILES.search(steps))) for each in paths):
            return None
        return f"it starts {quoted(start.file)}, which is not in the project"

    def _may_be_built(self, path: str, stem: str, has_build: bool) -> bool:
        """JavaScript may be, unless its folder holds sources and nothing near has its name."""
        folder, suffix = posixpath.dirname(path), posixpath.splitext(path)[1] or ".js"
        beside = self._tree.children(folder)
        if suffix.endswith("js") and any(
            e.startswith(f"{stem}.") and "ts" in e[-3:] for e in beside
        ):
            return True
        if not (has_build and suffix.endswith("js")):
            return False
        is_source = any(e.endswith(suffix) and ".config." not in e for e in beside)
        return not is_source or bool(self._holding((f"{stem}.",), [self._project_of(path)]))

    def _lack_of_module(
        self, start: Start, locate: _Locate, own: str = "", manifest: str = ""
    ) -> str | None:
        path = start.module.replace(".", "/")
        forms = (f"{path}/__init__.py", f"{path}.py")
        placed = [each for form in forms for each in locate(posixpath.join(start.folder, form))]
        # It may be installed, or on a search path, from any folder of its project.
        homes = sorted(set(map(self._project_of, placed)))
        files = [each for each in placed if each in self._tree.names]
        if files := files or self._holding(forms, homes):
            return self._lack_of_object(start, files)
        stems = [each.removesuffix(".py").removesuffix("/__init__") for each in placed]
        is_absent = stems and all(self._is_absent(each, (".py", "")) for each in stems)
        is_elsewhere = _REMAPS.search(manifest) or self._holding((f"{path}.", f"{path}/"), homes)
        if not is_absent or is_elsewhere or not self._is_own(start, own, homes):
            return None
        return f"it starts the module {quoted(start.module)}, which is not in the project"

    def _is_own(self, start: Start, own: str, homes: list[str]) -> bool:
        """Otherwise it may be a library's."""
        top = start.module.partition(".")[0]
        is_served = bool(start.attribute and start.runner) and top == start.module
        is_package = bool(self._holding((f"{top}/__init__.py",), homes))
        return top in (own, *_OWN_MODULES) or is_served or is_package

    def _lack_of_object(self, start: Start, files: list[str]) -> str | None:
        name = start.attribute
        for file in files:
            is_inner = file.endswith("__init__.py") and self._exists(joined(file, f"../{name}.py"))
            module = module_at(file, self._tree) if name and not is_inner else None
            if module is None or not lacks_name(module, name):
                return None
        return f"it starts {quoted(name)}, which {quoted(files[0])} does not define"

    def _exists(self, path: str) -> bool:
        return path in self._tree.names or self._tree.is_folder(path)

    def _is_absent(self, path: str, endings: tuple[str, ...]) -> bool:
        is_there = any(self._exists(path + each) for each in endings)
        return bool(path) and not is_there and self._tree.lacks(path, endings)

    def _holding(self, steps: tuple[str, ...], homes: list[str]) -> list[str]:
        """The files under some folders that have any of these steps in their paths."""
        starts = tuple(f"{each}/".lstrip("/") for each in homes)
        under = (each for each in self._tree.names if each.startswith(starts))
        return sorted(name for name in under if any(f"/{each}" in f"/{name}" for each in steps))

    def _project_of(self, path: str) -> str:
        return next((each for each in folders_above(path) if each in self._projects), "")

    @cached_property
    def _projects(self) -> set[str]:
        marks = set(filter(is_project_file, self._file_names)) - {"__init__.py"}
        paths = (each.rpartition("/") for each in self._tree.names)
        return {folder for folder, _, file in paths if file in marks}

    @cached_property
    def _file_names(self) -> set[str]:
        return {each.rpartition("/")[2] for each in self._tree.names}


def _beside(name: str) -> _Locate:
    return lambda path: [joined(posixpath.dirname(name), path)]


def _command_of(item: "Item") -> Command | None:
    if item.kind == "list":
        return Command(item.line, [each.text for each in item.items])
    # Compose splits a string into words itself, with no shell.
    return Command(item.line, shlex.split(item.text)) if item else None


def _mount(volume: "Item", home: str, context: str) -> tuple[str | None, str]:
    source, _, rest = volume.text.partition(":")
    source, target = (
        source or volume["source"].text,
        rest.partition(":")[0] or volume["target"].text,
    )
    if not source.startswith("."):
        return None, target or source
    return posixpath.relpath(f"/{joined(home, source)}", f"/{context}"), target.rstrip("/") or "/"


def _line_of(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    return text.count("\n", 0, found.start() if found else 0) + 1
