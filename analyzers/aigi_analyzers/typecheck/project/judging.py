"""From what ty says of a file within its project to findings. Each needs evidence of its own."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from aigi_analyzers.contracts.import_summarising import is_optional
from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.findings import placed, without_literals
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.python.stubs import NEWER_BUILT_INS, NEWER_MODULES, is_unstubbed
from aigi_analyzers.languages import parse
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.broken_override import BROKEN_OVERRIDE
from aigi_analyzers.rules.correctness.missing_await import missing_await
from aigi_analyzers.rules.correctness.unknown_attribute import unknown_attribute
from aigi_analyzers.rules.correctness.unsupported_python import UNSUPPORTED_PYTHON
from aigi_analyzers.rules.correctness.wrong_arguments import WRONG_ARGUMENTS
from aigi_analyzers.rules.rule import Fault, Rule
from aigi_analyzers.semantic.ambient import star_imports
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.guards import ABSENCES, is_fallback, is_under, provision_for
from aigi_analyzers.semantic.scopes import binder_of
from aigi_analyzers.semantic.types import kind_of
from aigi_analyzers.source import Limits, Source
from aigi_analyzers.typecheck.doubts import (
    OF_SIGNATURES,
    callee_may_vary,
    calls_around,
    has_spread,
    is_redeclared,
    may_rebind_receiver,
)
from aigi_analyzers.typecheck.evidence import is_excused, nodes_by_line
from aigi_analyzers.typecheck.project.arguments import DISCARDED, is_really_refused
from aigi_analyzers.typecheck.project.definitions import Definitions, headers_in
from aigi_analyzers.typecheck.project.layout import imports_in
from aigi_analyzers.typecheck.project.members import Members, uses_in
from aigi_analyzers.typecheck.project.versions import Version
from aigi_analyzers.typecheck.proofs import is_proven, may_be_converted

_OF_CALLS = (*OF_SIGNATURES, DISCARDED)
_OF_MEMBERS = ("missing-attribute", "missing-module-member")
_OF_VERSIONS = ("unresolved-reference", "import-not-found")
# A coroutine is used as if it were its result: in a way that raises, or in one that does not.
_RAISING = ("not-iterable", "not-subscriptable", "unsupported-operator", "invalid-context-manager")
_MISLEADING = ("redundant-condition", "invalid-explicit-return", "invalid-argument-type")
CODES = frozenset(
    (*_OF_CALLS, *_OF_MEMBERS, *_OF_VERSIONS, *_RAISING, *_MISLEADING, "unused-coroutine")
) | {"abstract-class-instantiation"}

_COROUTINE = regex(r"(?:type|found|and) `(?:Coroutine(?:Type)?)\[[^`]*\](?: & ~\w+)*`")
_TAKES_COROUTINE = regex(r"(?i)expected `[^`]*(?:Awaitable|Coroutine|Future|Task|Generator)")
_MEMBER = regex(r"(Object of type|Class|Module) `([^`]+)` has no \w+ `(\w+)`")
_SUBSCRIPT = regex(r"\[[^\[\]]*\]")
_TOO_NEW = regex(r"(?:on|in|before|until) Python 3\.\d+")
_QUOTED = regex(r"`+([^`]*)`")
_ERRORS = (*ABSENCES, "TypeError", "ValidationError")
# A bound on the work for one file.
_MOST_DIAGNOSTICS = 200
_MOST_HOPS = 4
_LONGEST_MESSAGE = 200


def is_of_use(diagnostic: Diagnostic) -> bool:
    """Most of what ty says is about annotations, and is not kept."""
    code, message = diagnostic.code, diagnostic.message
    if code == "import-not-found":
        return _QUOTED.findall(message)[0].partition(".")[0] in NEWER_MODULES
    if code == "invalid-syntax":
        return bool(_TOO_NEW.search(message))
    if code in (*_RAISING, *_MISLEADING):
        return bool(_COROUTINE.search(message))
    return code in CODES


def members_named(diagnostics: Iterable[Diagnostic]) -> set[str]:
    return {found[3] for each in diagnostics if (found := _MEMBER.match(each.message))}


def bearing_of(text: str, members: set[str]) -> object:
    """All that a file adds to other files' verdicts, unless `Definitions` notes it as read."""
    return headers_in(text), imports_in(text), uses_in(text, members)


class Judge:
    """Of one file, which is parsed only if some finding may stand."""

    def __init__(
        self,
        source: Source,
        version: Version | None,
        definitions: Definitions,
        members: Members,
        limits: Limits,
    ) -> None:
        self._source, self._version, self._limits = source, version, limits
        self._definitions, self._members = definitions, members
        self._missed: dict[Finding, tuple[str, str]] = {}
        """The class and the member, for each finding that only an annotation ties to the class."""

    def parsed(self) -> Code:
        return self._code

    def findings(self, diagnostics: Sequence[Diagnostic]) -> Iterator[Finding]:
        judged = (self._finding(each) for each in diagnostics[:_MOST_DIAGNOSTICS])
        seen = set()
        for finding in self._unless_misdeclared(list(filter(None, judged))):
            # One new feature is one fault, however often it is used.
            place = 0 if finding.rule == UNSUPPORTED_PYTHON.name else finding.line
            if (key := (place, finding.message)) not in seen:
                seen.add(key)
                yield finding

    def _unless_misdeclared(self, found: list[Finding]) -> Iterator[Finding]:
        """Where one function misses several members of a class, its annotation is what is wrong."""
        missed = {(each.unit, *self._missed[each]) for each in found if each in self._missed}
        counts = Counter((unit, owner) for unit, owner, _ in missed)
        for each in found:
            is_one_of_many = each in self._missed and counts[each.unit, self._missed[each][0]] > 1
            yield replace(each, is_unproven=True) if is_one_of_many else each

    @cached_property
    def _code(self) -> Code:
        module = parse(self._source, self._limits).module
        if module is None:
            raise SyntaxError(self._source.name)
        return Code(self._source, module, knowledge_of("python"), {})

    def _nodes(self, diagnostic: Diagnostic) -> list[m.Node]:
        """A line that holds only an annotation, or the end of a chain, has no node of its own."""
        on_line = self._code.fact(nodes_by_line)
        lines = (e for e in range(diagnostic.line, 0, -1) if e in on_line)
        return on_line.get(next(lines, 0), [self._code.module.root])

    def _finding(self, diagnostic: Diagnostic) -> Finding | None:
        code, message = diagnostic.code, diagnostic.message
        if _COROUTINE.search(message) and code not in _OF_CALLS:
            return self._of_coroutine(diagnostic)
        if code in _OF_MEMBERS:
            found = _MEMBER.match(message)
            return found and self._of_member(diagnostic, *found.groups())
        if code in _OF_CALLS:
            return self._of_call(diagnostic)
        if code == "abstract-class-instantiation":
            return self._of_abstract(diagnostic)
        return self._of_version(diagnostic) if self._version else None

    def _of_coroutine(self, diagnostic: Diagnostic) -> Finding | None:
        if diagnostic.code == "unused-coroutine":
            message = "the call is never awaited, so never runs"
        elif _TAKES_COROUTINE.search(diagnostic.message) or self._inspects_task(diagnostic):
            return None
        elif diagnostic.code == "redundant-condition":
            message = "a coroutine is tested unawaited, so is always true"
        else:
            message = "a coroutine is used as its result, without being awaited"
        is_handed_on = diagnostic.code in _MISLEADING[1:]
        if is_handed_on and not self._nodes(diagnostic)[0].unit.is_async:
            return None
        finding = self._placed(missing_await, diagnostic, message, fails=not is_handed_on)
        # A decorator's factory is often declared to give the function that it is to wrap.
        calls = calls_around(self._nodes(diagnostic))
        is_wrapped = any(isinstance(each.callee, m.Call) for each in calls)
        return replace(finding, is_unproven=True) if finding and is_wrapped else finding

    def _inspects_task(self, diagnostic: Diagnostic) -> bool:
        found = _MEMBER.match(diagnostic.message)
        return bool(found and found[3] in knowledge_of("python").behaviour.task_methods)

    def _of_member(self, diagnostic: Diagnostic, kind: str, told: str, name: str) -> Finding | None:
        path = diagnostic.path
        if kind == "Module":
            return self._of_module(diagnostic, told, name)
        if self._members.may_be_on_anything(name):
            return None
        if is_receiver := "Self@" in told:
            told = self._definitions.class_at(path, diagnostic.line)
        line = self._source.text.split("\n")[diagnostic.line - 1]
        is_called = f".{name}(" in line
        absence = self._members.absence(_classes_in(told), name, path, is_called=is_called)
        if absence is None:
            return None
        uses = [e for e in self._nodes(diagnostic) if isinstance(e, m.Member) and e.name == name]
        owners = [each.owner for each in uses]
        if is_redeclared(owners, self._code) or any(map(self._is_remade, owners)):
            return None
        message = f"`{' | '.join(_classes_in(told))}` has no attribute `{name}`"
        finding = self._placed(unknown_attribute, diagnostic, message)
        if finding and finding.rests_on_annotation and self._members.is_declared(name):
            # The object may be of another class than its annotation says.
            finding = replace(finding, will_fail=False, is_unproven=True)
        elif finding and finding.rests_on_annotation:
            self._missed[finding] = told, name
        if finding and is_receiver and self._may_be_of_another_class(diagnostic, told, name):
            finding = replace(finding, is_unproven=True)
        # ty takes a variable for the literal that it started as.
        is_guess = told.startswith("Literal") and not any(
            kind_of(e.owner, self._code) for e in uses
        )
        is_sure = absence != "likely" and len(_classes_in(told)) == 1 and not is_guess
        return _lowered(finding) if finding and not is_sure else finding

    def _is_remade(self, variable: m.Node) -> bool:
        """A base that we cannot read may turn a class's variables into other objects."""
        home = last_name(variable.owner) if isinstance(variable, m.Member) else ""
        classes = self._definitions.classes_named(home, self._source.name or "") if home else ()
        lines = map(self._definitions.ancestry, classes)
        is_mapped = any(not each.is_closed or "SQLModel" in each.text for each in lines)
        return is_mapped or may_be_converted(variable, self._code)

    def _may_be_of_another_class(self, diagnostic: Diagnostic, told: str, name: str) -> bool:
        """`self` may be a decorator's choice, or of a class that this one is mixed into."""
        owners = list(self._definitions.classes_named(told, diagnostic.path))
        if any(self._members.is_misspelt(each, name) for each in owners):
            return False
        is_set_up = all("__init__" in self._definitions.ancestry(each).text for each in owners)
        is_mixed_in = not is_set_up and self._members.is_declared(name)
        return is_mixed_in or may_rebind_receiver(self._nodes(diagnostic)[0].unit, self._code)

    def _of_module(self, diagnostic: Diagnostic, module: str, name: str) -> Finding | None:
        path = diagnostic.path
        is_own = self._definitions.module(module, path) is not None
        if module.partition(".")[0] in sys.stdlib_module_names:
            if is_own:
                # ty may have put a package's own folder on the search path, as Python does not.
                return None
            is_real = name.startswith("_") or is_unstubbed(module, name)
            finding = self._of_version(diagnostic) if self._version and not is_real else None
            return finding and replace(finding, subject=module)
        # What the project's own modules export is checked with their imports.
        is_import = diagnostic.code == "missing-module-member"
        if is_import and not self._members.is_installed(module, path):
            return None
        if not self._members.is_absent_from_module(module, name, path):
            return None
        return self._placed(unknown_attribute, diagnostic, _worded(diagnostic))

    def _of_call(self, diagnostic: Diagnostic) -> Finding | None:
        nodes = self._nodes(diagnostic)
        if callee_may_vary(nodes, self._code) or has_spread(nodes):
            return None
        callees = (each.callee for each in calls_around(nodes))
        if is_redeclared([e.owner for e in callees if isinstance(e, m.Member)], self._code):
            return None
        if not is_really_refused(diagnostic, nodes, self._definitions):
            return None
        message = _worded(diagnostic).removesuffix(" of `object.__init__`")
        finding = self._placed(WRONG_ARGUMENTS, diagnostic, message)
        if finding and not is_proven(diagnostic, nodes, self._code):
            finding = replace(finding, is_unproven=True)
        return _lowered(finding) if finding and diagnostic.code == DISCARDED else finding

    def _of_abstract(self, diagnostic: Diagnostic) -> Finding | None:
        """Python enforces it only under `ABCMeta`."""
        name = _QUOTED.findall(diagnostic.message)[0]
        classes = self._definitions.classes_named(name, diagnostic.path)
        lines = [self._definitions.ancestry(each) for each in classes]
        is_made = any(last_name(e.uncalled) == name for e in self._nodes(diagnostic))
        if not (is_made and lines and all(e.is_closed and "ABC" in e.text for e in lines)):
            return None
        return self._placed(BROKEN_OVERRIDE, diagnostic, _worded(diagnostic))

    def _of_version(self, diagnostic: Diagnostic) -> Finding | None:
        """What fails on every version has been found in the file alone."""
        nodes, is_forward = self._nodes(diagnostic), False
        message = f"{_worded(diagnostic)}, on Python {self._version}"
        if diagnostic.code == "invalid-syntax":
            message = _worded(diagnostic)
        elif diagnostic.code == "unresolved-reference":
            name = _QUOTED.findall(diagnostic.message)[0]
            is_read = any(isinstance(each, m.Name) and each.name == name for each in nodes)
            is_local = isinstance(nodes[0], m.Assign) and nodes[0].unit.kind != "module"
            is_other = name not in NEWER_BUILT_INS if is_read else is_local
            if is_other or self._code.fact(star_imports):
                return None
            is_forward = not is_read
            message = f"`{name}` is not defined at this point, on Python {self._version}"
        is_only = bool(self._version and self._version.is_only)
        finding = self._placed(UNSUPPORTED_PYTHON, diagnostic, message, fails=is_only)
        finding = finding and replace(finding, rests_on_annotation=False)
        return _lowered(finding) if finding and not (is_only or is_forward) else finding

    def _placed(
        self, rule: Rule, diagnostic: Diagnostic, message: str, *, fails: bool = True
    ) -> Finding | None:
        code, nodes = self._code, self._nodes(diagnostic)
        provision = provision_for(nodes[0], _ERRORS, code)
        # Nothing at run time can guard syntax.
        if diagnostic.code != "invalid-syntax" and (
            provision == "handled"
            or is_excused(nodes, code)
            or (rule is UNSUPPORTED_PYTHON and is_fallback(nodes[0], ABSENCES, code))
            or is_under(code.knowledge.behaviour.types_guard, nodes[0], code)
            or (isinstance(nodes[0], m.Import) and is_optional(nodes[0], code))
        ):
            return None
        fault = Fault(
            nodes[0], message, "high", will_fail=fails and not provision, line=diagnostic.line
        )
        error = "TypeError" if rule is WRONG_ARGUMENTS else "AttributeError"
        is_caught = provision_for(nodes[0], (error,), code) is not None
        is_unproven = is_caught or is_fallback(nodes[0], (*ABSENCES, error), code)
        fault = replace(fault, is_unproven=is_unproven)
        is_declared = rule is not BROKEN_OVERRIDE and _rests_on_annotation(diagnostic, nodes, code)
        return replace(placed(rule, fault, "ty", code), rests_on_annotation=is_declared)


def _worded(diagnostic: Diagnostic) -> str:
    message = without_literals(diagnostic.message)[:_LONGEST_MESSAGE].replace("``", "`")
    return message[0].lower() + message[1:].rstrip(".")


def _lowered(finding: Finding) -> Finding:
    return replace(finding, severity="medium", confidence="medium", will_fail=False)


def _classes_in(told: str) -> list[str]:
    """`A[int] & ~B | None` gives `A`. ty says this only if every member of a union lacks it."""
    told = re.sub(r"type\[(\w+)\]", r"\1", told)
    for _ in range(_MOST_HOPS):
        told = _SUBSCRIPT.sub("", told)
    parts = (each.strip("() *") for each in re.split("[|&]", told))
    return [each for each in parts if each != "None" and not each.startswith("~")]


def _rests_on_annotation(diagnostic: Diagnostic, nodes: Sequence[m.Node], code: Code) -> bool:
    """Unless the object is a module, a class, `self` or one just made, an annotation typed it."""
    named = set(re.findall(r"\w+", diagnostic.message))
    members = [each for each in nodes if isinstance(each, m.Member)]
    if diagnostic.code == "unused-coroutine" or not _COROUTINE.search(diagnostic.message):
        members = [each for each in members if each.name in named] or members[:1] * (
            diagnostic.code == "unused-coroutine"
        )
    return not all(_is_evident(each.owner, code) for each in members)


def _is_evident(owner: m.Node, code: Code) -> bool:
    if code.names.is_receiver(owner):
        return True
    value = code.names.value(owner)
    if isinstance(value, m.Call):
        return last_name(value.callee)[:1].isupper()
    binders = map(binder_of, code.names.bindings(value))
    return isinstance(value, m.Class) or any(isinstance(each, m.Import) for each in binders)
