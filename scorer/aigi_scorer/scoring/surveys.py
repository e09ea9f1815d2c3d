"""When a whole application is surveyed, some rules need more evidence to keep their rank.

Its lines have mostly run, so a doubtful fault in them is more often our mistake than its own. A
change, an answer and a small program are spared none of these: their lines may never have run.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Literal

from aigi_analyzers.knowledge import loaders
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.correctness.commonjs_in_es_module import FOR_A_TOOL
from aigi_analyzers.scales import OWN_ENGINES
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program

Standing = Literal["kept", "medium", "shown"]

_SELDOM_WORTH_FIXING = frozenset(
    """broken-override made-up-data round-trip-per-item stub swallowed-error
    unremoved-listener unsupported-python""".split()
)
_STATEMENT_TAG = regex(r"\{%[-+]? *\w[^\n]{0,200}%\}|<%[=-]? [^\n]{0,200}%>")
# In JSX, `style={{ width }}` is an object.
_VALUE_TAG = regex(r"(?<!=)\{\{ *[\w.]+ *(?:\|[^\n}]{0,80})?\}\}")
_ASSIGNED_MEMBER = regex(r"\.([\w$]+) *(?:\|\||\?\?)?=(?![=>])")
_IMPORTED_DATA = regex(r"""(?:from|import|require)[ (]+["'][^"'\n]*?([^/"'\n]+\.json)["']""")
_SURPLUS = regex(r"takes (\d+) positional arguments?, and is given")
_MODULE_MEMBER = regex(r"[Mm]odule `(?:\w+\.)*(\w+)` has no member `(\w+)`")
_PACKAGE = regex(r"\b(\w+)/__init__\.py ")
_QUOTED = regex(r"`([\w$]+)`")
_WORD = regex(r"[\w$]+")
_BUILT_IN = regex(r"""builtins(?:__)?(?:\.|(?:\.__dict__)?\[["']|, *["'])(\w+)(?:["']\]?)? *[=,]""")
_INSTALLS_GETTEXT = regex(r"(?i)(?:gettext|transl|lang)\w*(?:\([^\n]{0,200}\))?\.install\(")
_INLINE_SCRIPT = regex(r"(?is)<script\b(?![^<>]*module)[^<>]*>(.*?)(?:</script|\Z)")
_DECLARED = regex(r"(?:\b(?:var|let|const|function) +|\bwindow\.)([\w$]+) *[=(]")
_BRACES = regex(r"([{}])")
_ASSET = regex(r"(?:^|/)(?:docs?(?:[_-]\w+)?|static|themes?)/.*\.js$")
_ABOUT_A_GUESS = regex(r"^`Literal` has no|^operator .* of type .*`None`")
_TOOLING = regex(r"(?:^|[/._-])(?:dev-?server|webpack|vite-plugin|gulpfile|dev-?tools)[/._-]")


def as_surveyed(charges: Iterable[Charge], program: Program) -> Iterator[Charge]:
    survey = _Survey(program)
    for charge in charges:
        rank = survey.rank_of(charge) if charge.debt and program.is_surveyed else "kept"
        if rank == "shown":
            yield charge.only_shown()
        elif rank == "medium" and charge.blocks:
            yield charge.as_medium()
        else:
            yield charge


def _outside_braces(script: str) -> str:
    depth, kept = 0, []
    for part in _BRACES.split(script):
        depth += (part == "{") - (part == "}")
        if not depth:
            kept.append(part)
    return " ".join(kept)


class _Survey:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._may_be_generated = cache(self._is_named_by_settings)

    def rank_of(self, charge: Charge) -> Standing:
        finding = charge.finding
        if finding.engine == "ty" and _ABOUT_A_GUESS.search(finding.message):
            return "medium"
        match finding.rule:
            case "undefined-name":
                is_kept = not self._is_supplied(charge)
            case "elided-code":
                return "medium"
            case "unknown-attribute" if self._is_added_to_module(charge):
                return "shown"
            case "missing-export" if self._is_rebound_package(charge):
                return "shown"
            case "blocking-in-async":
                is_kept = not _TOOLING.search(self._program.path_of(charge.source))
            case "syntax-error" if self._is_unloaded_asset(charge.source):
                return "medium" if self._is_parsed_as_it_stands(charge) else "shown"
            case "unresolved-import":
                return self._of_unresolved(charge)
            case "missing-export":
                is_kept = finding.will_fail or not self._is_never_mentioned(charge)
            case "contradicted-annotation":
                # An undefined name in a signature stops the module from loading.
                is_kept = finding.will_fail and finding.subject != "" and finding.engine == "ruff"
            case "commonjs-in-es-module":
                is_kept = finding.is_evident
            case "undeclared-dependency":
                is_kept = self._is_surely_lacking(charge)
            case "syntax-error" | "unverified-syntax":
                is_kept = self._is_parsed_as_it_stands(charge)
            case "wrong-arguments" | "unknown-attribute":
                is_kept = not (self._is_tolerated(charge) or self._is_of_inferred_type(charge))
            case rule:
                is_kept = rule not in _SELDOM_WORTH_FIXING
        return "kept" if is_kept else "shown"

    def _of_unresolved(self, charge: Charge) -> Standing:
        finding, entry = charge.finding, self._program.entries[charge.source]
        path = self._program.absent_path(finding)
        if path and self._may_be_generated(path, path != finding.subject):
            return "shown"
        if finding.will_fail:
            return "kept"
        loads = entry.units[finding.unit].contract.loads if entry.units else ()
        uses = {each.use for each in loads if each.site.line == finding.line}
        if uses == {"unread"}:
            return "shown"
        return "medium" if uses == {"type"} or entry.snippet.path.endswith(".d.ts") else "kept"

    def _is_named_by_settings(self, path: str, is_folder: bool) -> bool:
        """A tool that is told of something absent may be what makes it."""
        parent, name = posixpath.split(path)
        is_distinct = is_folder and name not in loaders.USUAL_FOLDERS
        # Settings name a `lib` or a `utils` for many reasons, so that takes its parent too.
        words = name if is_distinct else f"{posixpath.basename(parent)}/{name}"
        mention = re.compile(rf"(?<![\w-]){re.escape(words)}(?!\w|\.\w)")
        return any(map(mention.search, self._settings))

    def _is_never_mentioned(self, charge: Charge) -> bool:
        """The name stands in its import and nowhere else."""
        name = charge.finding.subject.rpartition(" ")[2]
        text = self._program.entries[charge.source].snippet.text
        is_renamed = re.search(rf"\b{re.escape(name)} as\b", text)
        is_erased = self._program.entries[charge.source].snippet.language == "typescript"
        return is_erased and not is_renamed and _WORD.findall(text).count(name) == 1

    def _is_surely_lacking(self, charge: Charge) -> bool:
        index, family = charge.source, self._program.entries[charge.source].family
        if family not in ("python", "javascript"):
            return True
        is_in_application = index in self._program.imported or (
            self._program.file_roles[index] == "source"
            and not FOR_A_TOOL.search(self._program.path_of(index))
        )
        is_needed = family == "python" or is_in_application
        return charge.blocks and charge.finding.is_evident and is_needed

    def _is_parsed_as_it_stands(self, charge: Charge) -> bool:
        entry, path = self._program.entries[charge.source], self._program.path_of(charge.source)
        if loaders.TEMPLATES.search(path):
            # A package of that name holds a program's own modules.
            return charge.source in self._program.imported
        if entry.snippet.language in ("json", "yaml"):
            if self._program.file_roles[charge.source] == "test support":
                return False
            is_read = entry.is_recipe or loaders.READ_BY_A_TOOL.search(path)
            return bool(is_read) or posixpath.basename(path) in self._imported_data
        if charge.source in self._program.imported:
            return True
        text, line = entry.snippet.text, charge.finding.line
        faulty = "".join(text.split("\n")[line - 1 : line])
        # Python holds templates in its strings.
        tagged = text if entry.family == "javascript" else faulty
        return not (_STATEMENT_TAG.search(tagged) or _VALUE_TAG.search(faulty))

    def _is_tolerated(self, charge: Charge) -> bool:
        """JavaScript lets a member be replaced, and a callback ignore all that it is given."""
        finding, entry = charge.finding, self._program.entries[charge.source]
        if entry.family != "javascript" or finding.engine not in OWN_ENGINES:
            return False
        # A function that takes values and has no place for one more is seen to lose it.
        if (surplus := _SURPLUS.search(finding.message)) and surplus[1] == "0":
            return True
        names = _QUOTED.findall(finding.message)
        member = names[:1] if finding.rule == "wrong-arguments" else names[-1:]
        return not self._assigned.isdisjoint(member)

    def _is_of_inferred_type(self, charge: Charge) -> bool:
        """The type of a bare callback parameter may come through a package that is not there."""
        finding, entry = charge.finding, self._program.entries[charge.source]
        member = re.match(r"Property '(\w+)' does not exist", finding.message)
        if not member:
            return False
        lines = entry.snippet.text.split("\n")[: finding.line]
        owner = re.search(rf"\b(\w+)\??\.{member[1]}\b", lines[-1])
        # A collection's own methods pass on the type of its items, and infer nothing.
        passed = owner and rf"(?:=\{{|: )\(?(?:\w+, )*{owner[1]}(?:, \w+)*\)? =>"
        return bool(passed and re.search(passed, "\n".join(lines[-30:])))

    def _is_added_to_module(self, charge: Charge) -> bool:
        if not (absent := _MODULE_MEMBER.match(charge.finding.message)):
            return False
        module, member = absent.groups()
        assigned = re.compile(rf"\b{module}\.{member} *=(?!=)")
        is_open = any(f"setattr({module}," in text for text in self._python)
        spellings = (f"'{member}'", f'"{member}"') if is_open else ()
        return any(assigned.search(e) or any(s in e for s in spellings) for e in self._python)

    def _is_rebound_package(self, charge: Charge) -> bool:
        """After `from .shop import *`, `shop` may be a variable of that package instead."""
        if not (package := _PACKAGE.search(charge.finding.subject)):
            return False
        starred = re.compile(rf"from [\w.]*\.{package[1]} import \*")
        bound = re.compile(rf"(?m)^{package[1]} *=")
        return all(any(map(each.search, self._python)) for each in (starred, bound))

    def _is_supplied(self, charge: Charge) -> bool:
        name, family = charge.finding.subject, self._program.entries[charge.source].family
        if family == "python":
            return name in self._built_in
        return family == "javascript" and name in self._page_globals

    def _is_unloaded_asset(self, index: int) -> bool:
        path = self._program.path_of(index)
        if not _ASSET.search(path) or index in self._program.imported:
            return False
        name = posixpath.basename(path)
        return not any(name in text for text in (*self._pages, *self._settings))

    def _in_scripts(self, pattern: re.Pattern[str]) -> set[str]:
        scripts = (e.snippet.text for e in self._program.entries if e.family == "javascript")
        return {each for text in scripts for each in pattern.findall(text)}

    @cached_property
    def _python(self) -> list[str]:
        return [e.snippet.text for e in self._program.entries if e.family == "python"]

    @cached_property
    def _built_in(self) -> set[str]:
        texts = self._python
        names = {each for text in texts if "builtins" in text for each in _BUILT_IN.findall(text)}
        translates = any(_INSTALLS_GETTEXT.search(e) for e in texts if ".install(" in e)
        return names | {"_"} if translates else names

    @cached_property
    def _pages(self) -> list[str]:
        tree = self._program.tree
        return [tree.text(e) or "" for e in tree.names if loaders.PAGES.search(e)]

    @cached_property
    def _page_globals(self) -> set[str]:
        """Read as text, because a template's tags may keep its script from being parsed."""
        scripts = (each for page in self._pages for each in _INLINE_SCRIPT.findall(page))
        return {name for each in scripts for name in _DECLARED.findall(_outside_braces(each))}

    @cached_property
    def _assigned(self) -> set[str]:
        return self._in_scripts(_ASSIGNED_MEMBER)

    @cached_property
    def _imported_data(self) -> set[str]:
        return self._in_scripts(_IMPORTED_DATA)

    @cached_property
    def _settings(self) -> list[str]:
        tree = self._program.tree
        return [tree.text(e) or "" for e in tree.names if loaders.MAY_NAME_OUTPUT.search(e)]
