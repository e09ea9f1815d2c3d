"""The classes and functions that ty's messages name, read from the project or its packages.

ty takes a class for what its text declares. Whether that is all, only the text can show.
"""

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice

from msgspec import Struct

from aigi_analyzers.knowledge.python.stubs import CLOSED_BASES, PLAIN_DECORATORS, VALIDATING_BASES
from aigi_analyzers.languages.parsed import within_stack
from aigi_analyzers.languages.python.grammar import parse_tree
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import LimitError, Limits
from aigi_analyzers.typecheck.project.layout import Layout, Part, imports_in

# No file of a project can have such a path.
INSTALLED = "/"
_CLASS = regex(r"class[ \t]+(\w+)(?:\[[^\]]{0,200}\])?[ \t]*(?:\(([^:]{0,400})\))?:")
_OPENING = regex(
    r"setattr\((?<!\wsetattr\()|vars\((?<!\wvars\()"
    r"|__(?<!\w__)(?:getattr|getattribute|dict|init_subclass)__\b"
)
_BOUND = regex(
    r"""(?:def|class|as)[ ](\w+) | ^[ \t]*(?:self\.)?(\w+)[ \t]*: | \b(\w+)[ \t]*=(?!=)
    | (\w+)(?=,[\w., ]{1,80}[ ]=[ ]) | ["'](\w+)["']""",
    re.MULTILINE | re.VERBOSE,
)
_TAKES_EXTRAS = regex(r"""extra["']?\s*[=:]\s*\S*allow""")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")
_WITH_PRIVATE_MEMBERS = ("unittest.", "threading.", "enum.", "typing.NamedTuple")
_MOST_HOPS, _MOST_RELATIVES, _MOST_PACKAGE_FILES = 8, 60, 1_200


class Definition(Struct, frozen=True):
    path: str
    node: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef

    @property
    def package(self) -> str:
        """The installed one that it is in. Empty for the project's own."""
        return self.path.split("/")[1] if self.path.startswith(INSTALLED) else ""


class Ancestry(Struct, frozen=True):
    classes: list[Definition]
    text: str
    """Of them all."""
    is_plain: bool
    """No unknown base, metaclass or decorator has a say in what its objects are."""
    is_validating: bool
    has_stubbed_base: bool
    """One is the standard library's, and has members of its own."""

    @property
    def is_closed(self) -> bool:
        if self.is_validating:
            return self.is_plain and not _TAKES_EXTRAS.search(self.text)
        return self.is_plain and not _OPENING.search(self.text)


class Definitions:
    def __init__(self, layout: Layout, part: Part, limits: Limits) -> None:
        self._layout, self._part, self._limits = layout, part, limits
        self._packages = part.environment and part.environment.packages
        self.read: set[str] = set()
        """The files of which more was looked at than their imports and classes' headers."""
        self._text, self.ancestry = cache(self._read), cache(self._ancestry)
        self._defined, self._installed = cache(self._defined_in), cache(self._classes_of_package)
        self.package_files = cache(self._files_of_package)
        self.package_mentions = cache(self._is_mentioned_in)
        self._names_in = cache(self._bound_in)
        self._imports = cache(lambda path: imports_in(self._text(path) or ""))
        self._lines = cache(lambda path: (self.text(path) or "").split("\n"))

    def text(self, path: str) -> str | None:
        self.read.add(path)
        return self._text(path)

    def classes_named(self, name: str, path: str) -> Iterator[Definition]:
        """Those that a message about the file may mean. ty qualifies a name only if it must."""
        is_bound = self._is_bound(name, path)
        found = self.resolve(self.qualified(name, path), path) if is_bound else self._every(name)
        return (each for each in found if isinstance(each.node, ast.ClassDef))

    def class_at(self, path: str, line: int) -> str:
        """The name of the innermost one around a line."""
        nodes = (each.node for group in self._defined(path).values() for each in group)
        around = (e for e in nodes if e.lineno <= line <= (e.end_lineno or e.lineno))
        classes = [(each.lineno, each.name) for each in around if isinstance(each, ast.ClassDef)]
        return max(classes)[1] if classes else ""

    def own_class_called(self, variable: str) -> list[Definition]:
        """`OrderLine` for `order_line`, if the project has just one."""
        name = variable.title().replace("_", "")
        found = [each for home in self._homes.get(name, ()) for each in self._defined(home)[name]]
        return found if len(found) == 1 else []

    def _every(self, name: str) -> Iterator[Definition]:
        """The cheapest to find come first, since one that is open settles the question."""
        yield from (e for home in self._homes.get(name, ()) for e in self._defined(home)[name])
        for dotted in self._from_outside.get(name, ()):
            yield from self.resolve(dotted)
        tops = {each.partition(".")[0] for group in self._from_outside.values() for each in group}
        homes = (home for top in sorted(tops) for home in self._installed(top).get(name, ()))
        yield from (each for home in homes for each in self._defined(home)[name])

    def heirs(self, base: Definition) -> list[Definition]:
        """The project's own, by the bare names of their bases."""
        found: dict[Definition, None] = {}
        names = [base.node.name]
        for name in names:
            for home, heir in self._heirs.get(name, ()):
                found.update(dict.fromkeys(self._defined(home)[heir]))
                names += [heir] * (heir not in names)
        return [each for each in found if isinstance(each.node, ast.ClassDef) and each != base]

    def members(self, heir: Definition) -> set[str]:
        """All that could be its members, and more."""
        return set().union(*map(self._names_in, self.ancestry(heir).classes))

    def may_have(self, heir: Definition, name: str) -> bool:
        holders = (each for each in self.ancestry(heir).classes if name in self.source(each))
        return any(name in self._names_in(each) for each in holders)

    def _bound_in(self, owner: Definition) -> set[str]:
        return {each[each.lastindex or 0] for each in _BOUND.finditer(self.source(owner))}

    def _is_mentioned_in(self, package: str, name: str) -> bool:
        """As a member of anything: a subclass may have it, or other code set it."""
        use = re.compile(rf"""(?:\.|def |["']){name}\b|\b{name}\s*[:=]""")
        texts = map(self.text, self.package_files(package))
        return any(text and name in text and use.search(text) for text in texts)

    def methods(self, owner: Definition, name: str) -> list[Definition]:
        inner = (each for each in ast.walk(owner.node) if isinstance(each, _FUNCTIONS))
        return [Definition(owner.path, each) for each in inner if each.name == name]

    def is_as_written(self, definition: Definition) -> bool:
        marks = (getattr(each, "func", each) for each in definition.node.decorator_list)
        return all(self._name_of(each, definition.path) in PLAIN_DECORATORS for each in marks)

    def source(self, definition: Definition) -> str:
        node = definition.node
        return "\n".join(self._lines(definition.path)[node.lineno - 1 : node.end_lineno])

    def qualified(self, written: str, path: str) -> str:
        first, dot, rest = written.partition(".")
        return dict(self._imports(path)).get(first, first) + dot + rest

    def resolve(self, dotted: str, path: str = "", hops: int = _MOST_HOPS) -> list[Definition]:
        """What a qualified name stands for, as seen from a file."""
        module, _, name = dotted.rpartition(".")
        if dotted.startswith(".") and not module.strip("."):
            module += "."
        home = self.module(module, path) if module else path
        if not (home and hops):
            return []
        if own := self._defined(home)[name]:
            return own
        for local, origin in self._imports(home):
            wanted = origin.removesuffix("*") + name if local == "*" else origin
            if local in (name, "*") and (found := self.resolve(wanted, home, hops - 1)):
                return found
        return []

    def module(self, dotted: str, path: str = "") -> str | None:
        """The file behind an import."""
        steps = dotted.lstrip(".")
        if level := len(dotted) - len(steps):
            roots = ["/".join(path.split("/")[:-level])]
        elif path.startswith(INSTALLED):
            roots = [INSTALLED]
        else:
            roots = [*self._part.roots, INSTALLED, posixpath.dirname(path)]
        stems = (posixpath.join(root, *steps.split(".")).rstrip("/") for root in roots)
        files = (each for stem in stems for each in (f"{stem}/__init__.py", f"{stem}.py"))
        return next((each for each in files if self._text(each) is not None), None)

    def _read(self, path: str) -> str | None:
        if not path.startswith(INSTALLED):
            return self._layout.texts.get(path)
        with suppress(OSError, ValueError):
            file = self._packages and self._packages / path.lstrip("/")
            if file and file.is_file() and file.stat().st_size <= self._limits.file_bytes:
                return file.read_text("utf-8", "replace")
        return None

    def _is_bound(self, name: str, path: str) -> bool:
        is_imported = any(local == name for local, _ in self._imports(path))
        return "." in name or is_imported or path in self._homes.get(name, ())

    def _defined_in(self, path: str) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = defaultdict(list)
        with suppress(SyntaxError, LimitError, ValueError), within_stack(self._limits):
            for node in _definitions_in(parse_tree(self.text(path) or "", self._limits)):
                found[node.name].append(Definition(path, node))
        return found

    def _name_of(self, node: ast.expr, path: str) -> str:
        generic = node.value if isinstance(node, ast.Subscript) else node
        return self.qualified(ast.unparse(generic), path)

    def _ancestry(self, heir: Definition) -> Ancestry:
        classes, is_plain, is_validating = [heir], True, False
        has_stubbed_base = False
        for each in classes:
            if not isinstance(node := each.node, ast.ClassDef) or len(classes) > _MOST_RELATIVES:
                is_plain = False
                break
            makers = (
                self._name_of(e.value, each.path) for e in node.keywords if e.arg == "metaclass"
            )
            is_plain &= self.is_as_written(each) and set(makers) <= {"abc.ABCMeta"}
            for base in (self._name_of(base, each.path) for base in node.bases):
                is_validating |= base in VALIDATING_BASES
                is_known = base in CLOSED_BASES and (
                    not base.endswith(("Error", "Warning")) or not self._is_bound(base, each.path)
                )
                has_stubbed_base |= is_known and base.startswith(_WITH_PRIVATE_MEMBERS)
                found = [] if is_known else self.resolve(base, each.path)
                is_plain &= is_known or bool(found)
                classes += (e for e in found if e not in classes)
        text = "\n".join(map(self.source, classes))
        return Ancestry(classes, text, is_plain, is_validating, has_stubbed_base)

    def _files_of_package(self, top: str) -> list[str]:
        """None, for a package that is too large to search."""
        if not (self._packages and top.removesuffix(".py").isidentifier()):
            return []
        if top.endswith(".py"):
            return [INSTALLED + top]
        files = list(islice((self._packages / top).rglob("*.py"), _MOST_PACKAGE_FILES))
        paths = (INSTALLED + each.relative_to(self._packages).as_posix() for each in files)
        return sorted(paths) if len(files) < _MOST_PACKAGE_FILES else []

    def _classes_of_package(self, top: str) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.package_files(top):
            for name, _ in _CLASS.findall(self.text(path) or ""):
                found[name].append(path)
        return found

    @cached_property
    def _headers(self) -> list[tuple[str, str, str]]:
        texts = self._layout.texts.items()
        return [(path, *header) for path, text in texts for header in headers_in(text)]

    @cached_property
    def _homes(self) -> dict[str, dict[str, None]]:
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for path, name, _ in self._headers:
            found[name][path] = None
        return found

    @cached_property
    def _heirs(self) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for path, name, bases in self._headers:
            for base in re.findall(r"[\w.]+", re.sub(r"\[[^\]]*\]", "", bases)):
                found[self.qualified(base, path).rpartition(".")[2]].append((path, name))
        return found

    @cached_property
    def _from_outside(self) -> dict[str, dict[str, None]]:
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for path in self._layout.texts:
            for _, dotted in self._layout.imports(path):
                top = dotted.partition(".")[0]
                if top and not any(self._layout.has_module(e, top) for e in self._part.roots):
                    found[dotted.rpartition(".")[2]][dotted] = None
        return found


def headers_in(text: str) -> list[tuple[str, str]]:
    """Each class's name, with its bases."""
    return _CLASS.findall(text)


def _definitions_in(
    holder: ast.AST,
) -> Iterator[ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef]:
    """Classes at any depth, and the functions that are no methods."""
    is_class = isinstance(holder, ast.ClassDef)
    for node in (each for name in _BLOCKS for each in getattr(holder, name, ())):
        if isinstance(node, ast.ClassDef) or (isinstance(node, _FUNCTIONS) and not is_class):
            yield node
        if hasattr(node, "body") or isinstance(node, ast.Match):
            yield from _definitions_in(node)
