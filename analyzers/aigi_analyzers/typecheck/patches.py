"""What a project does to its modules, classes and functions once they are defined.

No engine follows this, so a claim that such code could overturn is only shown.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from aigi_analyzers.knowledge.layouts import role_by_path
from aigi_analyzers.knowledge.loaders import ENTRY_POINTS
from aigi_analyzers.knowledge.python.packages import ECOSYSTEM
from aigi_analyzers.knowledge.python.stubs import GIVEN_BY_TOOLS
from aigi_analyzers.linking import naming_of
from aigi_analyzers.linking.file_tree import folders_above, joined
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.source import BLOCK_PREFIX
from aigi_analyzers.typecheck.project.layout import imports_in

_STORES = (
    regex(r"(?m)^[ \t]*+([\w.]++)[ \t]*+=(?!=)"),
    regex(r"""\bsetattr\(\s*+([\w.]++),\s*+["'](\w++)["']"""),
    regex(r"""(?m)^[ \t]*+(\w++)(?:\.__dict__)?\[["'](\w++)["']\][ \t]*+=(?!=)"""),
)
_LOADS_MODULES = regex(r"\b(?:import_module|module_from_spec|load_module|__import__)\(")
_DECLARED = regex(r"(?m)^(?:def |class )?(\w++)[ \t]*+[:=(]")
_CLASS_BODY = regex(r"(?m)^class \w++\(.*+\n((?:[ \t].*+\n|\r?\n)*+)")
_FIELD = regex(r"(?m)^(?: {4}|\t)(\w++)(?::[^=\n]*+| ?)= ?(.*+)")
_CALLED = regex(r"\b(\w++)\(")
_OWN_FIELD = regex(r"\b(?:self|cls)\.(\w++)\.(\w++)")
_RUNS_FILES = regex(r"\bexec(?:file)?\(|\binit_globals=")
_SETTING = regex(r"(?m)^[A-Z][A-Z_\d]++ ?[+|]?=")
_PROGRAM = regex(r"(?m)^(?:(?:async )?def |class |if __name__|print\()")
_ACTS = regex(r"(?m)^(?:@|class |if __name__|for |while |[\w.]++\()")
_IMPORTED = regex(r"(?m)^(?:from|import) (\w*)")
# Databricks, SCons and Snakemake.
_RUN_BY_A_TOOL = regex(r"(?m)\A# Databricks notebook|^Import\(|\bsnakemake\.(?:in|out)put\b")
_TRANSLATES, _BINDS_IT = regex(r"\b_\("), regex(r"(?m)^(?:_ =|def _\()|\b(?:as|import) _\b")
_BUILTINS = frozenset({"builtins", "__builtins__", "__builtin__"})
_DEFAULTS = frozenset({"__defaults__", "__kwdefaults__"})
_MAKERS = frozenset({"__new__", "__init__", "__call__", "__code__"})


class Patches:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    def may_overturn(self, finding: Finding, name: str) -> bool:
        """`name` is the file that it was found in."""
        match finding.rule:
            case "undefined-name":
                is_given = self._is_injected(finding, name) or self._is_from_a_tool(finding, name)
                return is_given or self._is_fragment(name) or self._is_submodule(finding, name)
            case "wrong-arguments":
                callees = _CALLED.findall(self._line(finding, name))
                return any(self._is_patched(each, finding.message) for each in callees)
            case "unknown-attribute" if finding.subject:
                return self._is_added(finding.subject.rpartition(".")[2], finding.message)
            case "unknown-attribute":
                return any(
                    f"`{member}`" in finding.message and len(self._fields.get(field, ())) > 1
                    for field, member in _OWN_FIELD.findall(self._line(finding, name))
                )
        return False

    def _line(self, finding: Finding, name: str) -> str:
        lines = self._texts[name].split("\n", finding.line)
        return "".join(lines[finding.line - 1 : finding.line])

    def _is_injected(self, finding: Finding, name: str) -> bool:
        stubs = (self._texts.get(joined(e, "__builtins__.pyi"), "") for e in folders_above(name))
        owners = self._owners.get(finding.subject, set())
        if owners & _BUILTINS or any(finding.subject in _DECLARED.findall(e) for e in stubs):
            return True
        if name.endswith(GIVEN_BY_TOOLS.get(finding.subject, ())):
            return True
        if finding.subject == "_" and self._installs_translation:
            return True
        # Others can set a module's global only once it has loaded.
        if not (finding.unit and owners):
            return False
        is_announced = finding.subject in _DECLARED.findall(self._texts[name])
        stem = posixpath.basename(name).removesuffix(".py")
        return is_announced or stem in owners or finding.subject in self._set_by_loaders

    def _is_submodule(self, finding: Finding, name: str) -> bool:
        """Whoever imports a submodule binds its name in the package's `__init__.py`."""
        given, (folder, file) = finding.subject, posixpath.split(name)
        forms = (joined(folder, given + each) for each in (".py", "/__init__.py"))
        if file != "__init__.py" or self._texts.keys().isdisjoint(forms):
            return False
        # While the package loads, only its own imports have run.
        texts = self._texts.values() if finding.unit else [self._texts[name]]
        imported = (dotted for text in texts if given in text for _, dotted in imports_in(text))
        return any(given in each.split(".")[1:] for each in imported)

    @cached_property
    def _installs_translation(self) -> bool:
        """So many files call `_` unbound that a launcher must have made it a builtin."""
        texts = self._texts.values()
        return sum(bool(_TRANSLATES.search(e)) and not _BINDS_IT.search(e) for e in texts) > 2

    def _is_from_a_tool(self, finding: Finding, name: str) -> bool:
        """A tool that executes a file of settings hands it objects to read and to fill in."""
        text, given = self._texts[name], finding.subject
        if _RUN_BY_A_TOOL.search(text):
            return True
        is_object = re.search(rf"(?m)^(?![ \t#]).*\b{re.escape(given)}[.\[]", text)
        is_module = given in ECOSYSTEM.standard or given in naming_of("python").usual_imports
        is_plain = set(_IMPORTED.findall(text)) <= ECOSYSTEM.standard and not _ACTS.search(text)
        if is_module or not (is_object and is_plain) or ENTRY_POINTS.search(name):
            return False
        folder, file = posixpath.split(name)
        imported = re.compile(rf"(?m)^[ \t]*+(?:from|import) .*\b{re.escape(file[:-3])}\b")
        # An answer's unnamed block is imported by nothing either.
        is_file = len(self._texts) > 1 and not file.startswith(BLOCK_PREFIX)
        is_alone = is_file and not any(map(imported.search, self._texts.values()))
        return is_alone and joined(folder, "__init__.py") not in self._texts

    def _is_fragment(self, name: str) -> bool:
        """It is run among the globals of another file, or is settings that no import could load."""
        file, text = posixpath.basename(name), self._texts[name]
        is_settings = _SETTING.search(text) and not _PROGRAM.search(text)
        if is_settings and not file.removesuffix(".py").isidentifier():
            return True
        others = {path: each for path, each in self._texts.items() if path != name}
        includers = (path for path, each in others.items() if "split_settings" in each)
        if is_settings and any(name.startswith(posixpath.dirname(each)) for each in includers):
            return True
        named = re.compile(rf"""["'/]{re.escape(file)}["']""")
        return any(file in e and named.search(e) and _RUNS_FILES.search(e) for e in others.values())

    def _is_added(self, module: str, message: str) -> bool:
        member, texts = message.rstrip("`").rpartition("`")[2], self._texts.values()
        if module in self._owners.get(member, ()):
            return True
        # `setattr` with a variable may be given any name that the project spells.
        spellings = (f"'{member}'", f'"{member}"')
        is_open = any(f"setattr({module}," in each for each in texts)
        return is_open and any(each in text for text in texts for each in spellings)

    def _is_patched(self, callee: str, message: str) -> bool:
        if message.startswith("no argument") and callee in self._given_defaults:
            return True
        is_remade = any(callee in self._owners.get(each, ()) for each in _MAKERS)
        return is_remade or any(f"`{e}.{callee}`" in message for e in self._owners.get(callee, ()))

    @cached_property
    def _stores(self) -> dict[str, list[list[str]]]:
        """A test's patches are gone when the program runs."""
        own = (each for each in self._texts if role_by_path(each) != "test support")
        return {name: list(_stores_in(self._texts[name])) for name in own}

    @cached_property
    def _owners(self) -> dict[str, set[str]]:
        """For each member, what it is set on."""
        found = defaultdict(set)
        for *_, owner, member in (path for each in self._stores.values() for path in each):
            found[member].add(owner)
        return found

    @cached_property
    def _given_defaults(self) -> set[str]:
        paths = (path for each in self._stores.values() for path in each)
        return {step for path in paths if path[-1] in _DEFAULTS for step in path}

    @cached_property
    def _set_by_loaders(self) -> set[str]:
        loaders = (each for each in self._stores if _LOADS_MODULES.search(self._texts[each]))
        return {path[-1] for each in loaders for path in self._stores[each]}

    @cached_property
    def _fields(self) -> dict[str, set[str]]:
        """The values that classes with a base give to each class variable."""
        found = defaultdict(set)
        for body in (e for text in self._texts.values() for e in _CLASS_BODY.findall(text)):
            for field, value in _FIELD.findall(body):
                # Two literals of text are of one type.
                found[field].add("" if value.startswith(("'", '"')) else value)
        return found


def _stores_in(text: str) -> Iterator[list[str]]:
    """The dotted path of each member that is set from outside its object."""
    for found in (each for pattern in _STORES for each in pattern.finditer(text)):
        path = ".".join(found.groups()).split(".")
        if len(path) > 1 and path[0] not in ("self", "cls"):
            yield path
