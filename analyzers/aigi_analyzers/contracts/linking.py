"""Calls, imports and overrides, held against what they name, in any source of the program."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property

from msgspec.structs import replace

from aigi_analyzers.contracts.imports import has_markup, is_never_used
from aigi_analyzers.contracts.summary import ContractCall, Promise
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.linking import Findings, Place
from aigi_analyzers.linking.call_graph import CallGraph
from aigi_analyzers.linking.class_hierarchy import Class
from aigi_analyzers.linking.symbol_table import Resolved, Symbol
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules.correctness.broken_override import BROKEN_OVERRIDE
from aigi_analyzers.rules.correctness.ignored_error import ignored_error
from aigi_analyzers.rules.correctness.missing_await import missing_await
from aigi_analyzers.rules.correctness.missing_export import MISSING_EXPORT
from aigi_analyzers.rules.correctness.missing_return import missing_return
from aigi_analyzers.rules.correctness.stub import stub
from aigi_analyzers.rules.correctness.unknown_attribute import unknown_attribute
from aigi_analyzers.rules.correctness.wrong_arguments import WRONG_ARGUMENTS
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.scales import Severity
from aigi_analyzers.semantic.symbols import INHERITED, Callee, Certainty, Signature, Site

_SCRIPT = regex(r"(?s)<script\b.*?(?:</script>|\Z)")
# A metaclass, such as an enumeration's, need not pass its arguments to the constructor.
_TAKES_THE_CALL = regex(r"type|(?:Int|Str)?(?:Enum|Flag)")


def linked(findings: Findings, graph: CallGraph, revised: Set[str]) -> Findings:
    """The graph may have more members than there are `findings` for: those are context."""
    usage = _Usage(graph, revised)
    checks = (_Checks(index, graph, usage) for index in range(len(findings)))
    found = [
        tuple(map(each.unless_accepted, (*filter(each.stands, own), *each.findings())))
        for own, each in zip(findings, checks, strict=True)
    ]
    for index, finding in _dropped_names(graph, usage, len(findings)):
        found[index] += (finding,)
    return found


def _dropped_names(graph: CallGraph, usage: "_Usage", scored: int) -> Iterator[tuple[int, Finding]]:
    """The file that still wants one is not scored, so the fault is the block's that drops it."""
    dropped = {
        name: index
        for index, member in enumerate(graph.members)
        for name in (member.placement.dropped if member.placement else ())
    }
    for user in range(scored, len(graph.members)) if dropped else ():
        for each in _Checks(user, graph, usage).findings():
            name = each.subject.rpartition(" ")[2]
            if each.rule == MISSING_EXPORT.name and name in dropped:
                index = dropped.pop(name)
                where = f"{graph.members[user].source.name}:{each.line}"
                message = f"`{name}` is dropped, and {where} still imports it"
                yield index, replace(each, line=1, unit=0, message=message, severity="high")


class _Usage:
    """What the whole program does with a member's name."""

    def __init__(self, graph: CallGraph, revised: Set[str]) -> None:
        self._graph, self._revised = graph, revised

    def is_revised(self, symbol: Symbol) -> bool:
        """A block that is no whole file may add it to its file, or change it there."""
        name = symbol.name.rpartition(".")[2]
        return name in self._revised and self._graph.members[symbol.source].is_file

    def is_assigned(self, name: str, language: str) -> bool:
        return name in self._assigned[FAMILIES[language]]

    def calls_reaching(self, name: str, method: UnitFacts) -> Iterator[Callee]:
        """Those that may run it or an override, which `super()` does not."""
        for source, callee in self._calls.get(name, ()):
            functions = self._graph.candidates(source, callee).symbols
            is_bound = all(each.kind != "unbound" for each in functions)
            if is_bound and any(self._graph.symbols.unit(e.place) is method for e in functions):
                yield callee

    @cached_property
    def methods(self) -> set[str]:
        units = (each for member in self._graph.members for each in member.facts.units)
        return {each.name for each in units if each.owner}

    @cached_property
    def _assigned(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for member in self._graph.members:
            found[FAMILIES[member.source.language]] |= member.facts.symbols.assigned
        return found

    @cached_property
    def _calls(self) -> dict[str, set[tuple[int, Callee]]]:
        found = defaultdict(set)
        for source, member in enumerate(self._graph.members):
            for call in (each for unit in member.facts.units for each in unit.contract.calls):
                if (path := call.callee.target.path) and INHERITED not in path:
                    found[path[-1]].add((source, call.callee))
        return found


class _Checks:
    def __init__(self, index: int, graph: CallGraph, usage: _Usage) -> None:
        self._usage = usage
        self._index, self._graph, self._member = index, graph, graph.members[index]
        self._symbols, self._hierarchy = graph.symbols, graph.symbols.hierarchy
        self._naming = self._member.naming

    def stands(self, finding: Finding) -> bool:
        if finding.rule == stub.name:
            unit = self._member.facts.units[finding.unit]
            return not self._hierarchy.may_be_overridden(unit.owner, unit.name)
        if finding.rule != unknown_attribute.name or not finding.subject:
            return True
        if finding.engine == "rules":
            # Any script may add to a built-in's prototype.
            return not self._usage.is_assigned(finding.subject, self._member.source.language)
        # ty took the module for the standard library's, and the program may have its own.
        found = self._symbols.imports.resolve(self._index, finding.subject)
        return not (found.sources and found.is_certain)

    def unless_accepted(self, finding: Finding) -> Finding:
        """A compiler that saw all that we did knows its language better."""
        accepted = self._member.acceptance
        if not (accepted and finding.rule in accepted.rules):
            return finding
        language = self._member.source.language
        saw_all = all(
            wanted.module not in accepted.unresolved
            and self._graph.members[target].source.language == language
            and not has_markup(self._graph.members[target])
            for wanted, target in self._symbols.imports.edges[self._index]
        )
        return replace(finding, is_unproven=True) if saw_all else finding

    def findings(self) -> Iterator[Finding]:
        sound: set[object] = set()
        for number, unit in enumerate(self._member.facts.units):
            contract = unit.contract
            found = list(self._of_imports(unit)) if contract.imports else []
            if contract.site:
                found += self._of_override(unit, contract.site)
            for call in contract.calls:
                # Most calls are sound, and many are alike.
                if (alike := (call.callee, call.use, call.may_be_absent)) not in sound:
                    faults = list(self._of_call(call, unit))
                    found += [_unless_caught(each, call.is_caught) for each in faults]
                    sound.update(() if faults else (alike,))
            for each in found:
                # Code that came out of a string has its host's line, and sites of its own.
                line = each.line if unit.line <= each.line <= unit.end_line else unit.line
                yield replace(each, unit=number, line=line)

    def _of_imports(self, unit: UnitFacts) -> Iterator[Finding]:
        for each in unit.contract.imports:
            missing = _surely_missing(self._symbols.definition(self._index, each.target))
            if missing and not self._usage.is_revised(missing):
                finding = _unless_caught(self._missing(missing, each.site), each.is_caught)
                # A build may write what is absent, but not what a change has just taken away.
                is_unproven = each.is_caught and not self._was_removed(missing)
                finding = replace(finding, is_unproven=is_unproven)
                if each.is_needed or self._markup_may_read(missing.name):
                    yield finding
                elif not self._has_declarations(missing.source):
                    # Nothing fails as it runs, so it blocks only the change that takes it away.
                    severity: Severity = "high" if self._was_removed(missing) else "medium"
                    finding = replace(_unless_caught(finding, True), severity=severity)
                    is_idle = severity == "medium" and is_never_used(missing.name, self._member)
                    yield replace(finding, confidence="medium") if is_idle else finding

    def _markup_may_read(self, name: str) -> bool:
        """TypeScript drops an import that neither a component's script nor its markup reads."""
        if not has_markup(self._member):
            return False
        imports = self._symbols.imports
        text = imports.tree.text(imports.paths[self._index])
        is_renamed = name == "default" or f"{name} as " in self._member.source.text
        if text is None or is_renamed or self._member.source.language != "typescript":
            return True
        # A tag may spell `UserCard` as `user-card`.
        markup = _SCRIPT.sub("", text).replace("-", "")
        return bool(re.search(rf"(?i)(?<! as )(?<!\w)v?{re.escape(name)}(?!\w)", markup))

    def _was_removed(self, missing: Symbol) -> bool:
        imports = self._symbols.imports
        now, path = imports.tree.checkout, imports.paths[missing.source]
        then = now.earlier.text(path) if now and now.earlier else None
        word = re.compile(rf"(?<![\w$]){re.escape(missing.name)}(?![\w$])")
        is_there = word.search(self._graph.members[missing.source].source.text)
        return bool(then and word.search(then) and not is_there)

    def _has_declarations(self, source: int) -> bool:
        """A script's types may be in a file beside it."""
        imports = self._symbols.imports
        return f"{imports.paths[source].rpartition('.')[0]}.d.ts" in imports.tree.names

    def _missing(self, missing: Symbol, site: Site) -> Finding:
        home = self._graph.members[missing.source]
        # A block may show only the part of its file that changes.
        fails = home.is_file
        if missing.owner:
            message = f"`{missing.owner}` has no method `{missing.name}`"
            return _finding(unknown_attribute, site, message, fails=fails)
        what = "a default" if missing.name == "default" else f"`{missing.name}`"
        where = home.facts.namespace or home.source.name
        lack = f"package `{where}` has no" if home.is_packaged else f"`{where}` does not export"
        finding = _finding(MISSING_EXPORT, site, f"{lack} {what}", fails=fails)
        subject = f"{where} {missing.name}"
        return replace(finding, subject=subject, site=0, fails_in_a_file=not fails)

    def _of_call(self, call: ContractCall, unit: UnitFacts) -> Iterator[Finding]:
        named = self._symbols.resolve(self._index, call.callee.target)
        if not named.symbols or self._usage.is_revised(named.symbols[0]):
            return
        is_replaced = self._may_be_replaced(call)
        missing = _surely_missing(named)
        if missing and not (missing.owner and (is_replaced or call.may_be_absent)):
            hides_work = len(unit.work) == 1 and unit.kind != "module"
            finding = self._missing(missing, call.site)
            is_unproven = call.may_be_absent or self._may_be_borrowed(missing, unit)
            yield replace(finding, hides_work=hides_work, is_unproven=is_unproven)
        made = named.only if named.symbols[0].kind == "class" else None
        if made and named.certainty == Certainty.PROVEN:
            yield from self._of_abstract(made.as_class, call.site)
        functions, certainty = self._graph.candidates(self._index, call.callee)
        promises = [self._symbols.unit(each.place).contract.promise for each in functions]
        if not functions or None in promises or (made and self._is_remade(made.as_class)):
            return
        first, promise = functions[0], next(filter(None, promises))
        name = made.name.rpartition(".")[2] if made else self._symbols.unit(first.place).name
        is_enforced = self._naming.arity_is_enforced or self._naming.types_are_declared
        is_settled = not (is_replaced and self._symbols.unit(first.place).owner)
        if is_settled and certainty >= (Certainty.PROVEN if is_enforced else Certainty.PRESUMED):
            yield from self._of_arguments(name, functions, call)
        if certainty == Certainty.PROVEN and len(functions) == 1 and not made:
            yield from self._of_result(name, first, promise, call)
        is_elsewhere = certainty >= Certainty.PRESUMED and first.source != self._index
        if call.use == "dropped" and is_elsewhere and all(e and e.can_fail for e in promises):
            dropped = _finding(ignored_error, call.site, f"the error from `{name}()` is dropped")
            yield replace(dropped, severity=ignored_error.severity)

    def _may_be_borrowed(self, missing: Symbol, caller: UnitFacts) -> bool:
        """JavaScript lets a method be bound to an object of another class, which has the member."""
        naming = self._naming
        is_checked = self._member.source.language in naming.checked_dialects
        if naming.arity_is_enforced or naming.types_are_declared or is_checked:
            return False
        is_own = missing.source == self._index and missing.owner in caller.qualified_name.split(".")
        return is_own and missing.name in self._usage.methods

    def _may_be_replaced(self, call: ContractCall) -> bool:
        """In JavaScript any file may give an object a method, or another in its place."""
        path, naming = call.callee.target.path, self._naming
        if naming.arity_is_enforced or naming.types_are_declared or len(path) < 2:
            return False
        return self._usage.is_assigned(path[-1], self._member.source.language)

    def _of_arguments(
        self, name: str, functions: tuple[Symbol, ...], call: ContractCall
    ) -> Iterator[Finding]:
        given, keywords = call.callee.given, call.callee.keywords
        if given is None or any(each.kind == "unbound" for each in functions):
            return
        objections = [self._signature(each.place).objection(given, keywords) for each in functions]
        if all(objections):
            is_declared = self._naming.types_are_declared
            is_sure = self._naming.arity_is_enforced and self._is_final(functions[0])
            message = f"`{name}` {objections[0]}"
            finding = _finding(WRONG_ARGUMENTS, call.site, message, fails=is_declared or is_sure)
            # The call runs, but its compiler refuses it and the function lacks a value.
            is_compiled = self._member.source.language in self._naming.checked_dialects
            takes = self._signature(functions[0].place).positional
            is_grave = is_compiled and given < takes and not (call.is_caught or call.is_unchecked)
            # A callback may ignore all that it is given.
            is_held = takes and not call.is_unchecked
            if not (finding.will_fail or self._naming.arity_is_enforced or is_held):
                finding = replace(finding, confidence="medium")
            yield replace(finding, severity="high") if is_grave else finding

    def _of_result(
        self, name: str, function: Symbol, promise: Promise, call: ContractCall
    ) -> Iterator[Finding]:
        site, use = call.site, call.use
        if not promise.is_async:
            if promise.gives_nothing and use in ("read", "tested"):
                message = f"`{name}` returns nothing, and its result is used"
                is_sure = use == "read" and self._is_final(function)
                yield _finding(missing_return, site, message, fails=is_sure)
        elif use == "tested":
            yield _finding(
                missing_await, site, f"`{name}()` is tested unawaited, so is always true"
            )
        elif use == "read":
            message = f"the result of `{name}()` is used without being awaited"
            yield _finding(missing_await, site, message, fails=True)
        elif use == "dropped" and knowledge_of(self._member.source.language).behaviour.lazy_tasks:
            message = f"`{name}()` is never awaited, so never runs"
            yield _finding(missing_await, site, message, fails=not self._naming.types_are_declared)

    def _signature(self, place: Place) -> Signature:
        return self._symbols.unit(place).symbol.signature

    def _is_final(self, function: Symbol) -> bool:
        unit = self._symbols.unit(function.place)
        if self._naming.is_constructor(unit.name, unit.owner):
            return True
        owner = Class(function.source, unit.qualified_name.removesuffix(f".{unit.name}"))
        # An interface only declares a method, and some other class does the work.
        parts = self._hierarchy.definitions(owner) if unit.is_hollow and unit.owner else ()
        is_declaration = any(each.is_abstract for _, each in parts)
        return not (is_declaration or self._hierarchy.may_be_overridden(unit.owner, unit.name))

    def _is_remade(self, made: Class) -> bool:
        """A decorator, or the language itself, may give a class other constructors."""
        if self._naming.types_are_declared:
            return not self._hierarchy.is_closed(made, made.name)
        parts = [each for _, each in self._hierarchy.ancestry(made)]
        has_maker = any(_TAKES_THE_CALL.fullmatch(name) for e in parts for name, _ in e.bases)
        has_maker |= bool(self._hierarchy.member(made, "__new__").methods)
        return has_maker or any(each.is_decorated for each in parts)

    def _of_abstract(self, made: Class, site: Site) -> Iterator[Finding]:
        line, is_whole, is_ordered = self._hierarchy.lineage(made)
        parts = (part for _, part in self._hierarchy.ancestry(made))
        if not (is_whole and is_ordered and any(each.enforces_abstract for each in parts)):
            return
        for name in sorted({name for each in line for name in self._hierarchy.methods(each)}):
            method = self._only_method(made, name)
            if method and method.contract.promise and method.contract.promise.is_abstract:
                message = f"`{made.name}` is made without its abstract method `{name}`"
                yield _finding(BROKEN_OVERRIDE, site, message, fails=True)
                return

    def _only_method(
        self, owner: Class, name: str, *, is_inherited: bool = False
    ) -> UnitFacts | None:
        methods, _, certainty = self._hierarchy.member(owner, name, is_inherited=is_inherited)
        is_sure = len(methods) == 1 and certainty == Certainty.PROVEN
        return self._symbols.unit(methods[0]) if is_sure else None

    def _of_override(self, new: UnitFacts, site: Site) -> Iterator[Finding]:
        if (
            not new.owner
            or new.name.startswith(("__", "#"))
            or new.name in self._naming.constructors
        ):
            return
        owner = Class(self._index, new.qualified_name.removesuffix(f".{new.name}"))
        old = self._only_method(owner, new.name, is_inherited=True)
        if old and (objection := self._breach(old, new)):
            message = f"`{new.qualified_name}` cannot stand in for its base's: it {objection}"
            finding = _finding(BROKEN_OVERRIDE, site, message)
            yield finding if self._is_let_down(old, new) else replace(finding, confidence="low")

    def _is_let_down(self, base: UnitFacts, heir: UnitFacts) -> bool:
        """Whether some call that was written for the base does not fit the override."""
        old, new = base.symbol.signature, heir.symbol.signature
        was, now = base.contract.promise, heir.contract.promise
        if was and now and now.is_async and not (was.is_async or was.is_abstract):
            return any(self._usage.calls_reaching(base.name, base))
        new = new if self._naming.arity_is_enforced else replace(new, takes_rest=True)
        return any(
            new.objection(call.given, call.keywords)
            and not old.objection(call.given, call.keywords)
            for call in self._usage.calls_reaching(base.name, base)
            if call.given is not None
        )

    def _breach(self, base: UnitFacts, heir: UnitFacts) -> str | None:
        (old, was), (new, now) = ((e.symbol.signature, e.contract.promise) for e in (base, heir))
        if not (was and now) or old.takes_rest or old.takes_other_keywords:
            return None
        if not self._naming.arity_is_enforced:
            return replace(new, takes_rest=True).objection(old.positional)
        if now.is_async and not (was.is_async or was.is_abstract):
            return "must be awaited"
        positional = old.names[: old.positional]
        named = tuple(sorted(old.by_keyword.difference(positional)))
        least = len(set(old.required).intersection(positional))
        needed = tuple(each for each in named if each in old.required)
        return new.objection(old.positional, named) or new.objection(least, needed)


def _surely_missing(found: Resolved) -> Symbol | None:
    is_missing = not found.is_found and found.certainty == Certainty.PROVEN
    return found.only if is_missing else None


def _unless_caught(finding: Finding, is_caught: bool) -> Finding:
    return replace(finding, will_fail=False, fails_in_a_file=False) if is_caught else finding


def _finding(rule: Rule, site: Site, message: str, *, fails: bool = False) -> Finding:
    return Finding(
        rule.name,
        site.line,
        message,
        "high" if fails else "medium",
        will_fail=fails,
        site=site.order,
        shape=site.shape,
    )
