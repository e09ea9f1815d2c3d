"""Calls, imports and overrides, held against what they name, in any source of the program."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from aigi_analyzers.contracts.summary import CallSite, ClassContract, Reference, Signature, Site
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.linking import Edges, Findings, Member
from aigi_analyzers.linking.referents import Defined, Missing, Referents
from aigi_analyzers.results import Finding, UnitFacts
from aigi_analyzers.rules.correctness.broken_override import BROKEN_OVERRIDE
from aigi_analyzers.rules.correctness.missing_await import missing_await
from aigi_analyzers.rules.correctness.missing_export import MISSING_EXPORT
from aigi_analyzers.rules.correctness.missing_return import missing_return
from aigi_analyzers.rules.correctness.unknown_attribute import unknown_attribute
from aigi_analyzers.rules.correctness.wrong_arguments import WRONG_ARGUMENTS
from aigi_analyzers.rules.rule import Rule


def linked(findings: Findings, members: Sequence[Member], edges: Edges) -> Findings:
    referents = Referents(members)
    checks = (_Checks(index, members, referents) for index in range(len(members)))
    found = [
        [*filter(each.stands, own), *each.findings()]
        for own, each in zip(findings, checks, strict=True)
    ]
    if any(unit.contract.dropped for each in members for unit in each.facts.units):
        from aigi_analyzers.contracts.dropped import dropped_errors

        for index, finding in dropped_errors(members, edges):
            found[index].append(finding)
    return [tuple(each) for each in found]


class _Checks:
    def __init__(self, index: int, members: Sequence[Member], referents: Referents) -> None:
        self._index, self._members, self._referents = index, members, referents
        self._knowledge = knowledge_of(members[index].source.language)

    def stands(self, finding: Finding) -> bool:
        """ty took the module for the standard library's, and the program may have its own."""
        if finding.rule != unknown_attribute.name or not finding.subject:
            return True
        return self._referents.module(self._index, finding.subject) is None

    def findings(self) -> Iterator[Finding]:
        for number, unit in enumerate(self._members[self._index].facts.units):
            contract = unit.contract
            found = list(self._of_imports(unit)) if contract.imports else []
            if contract.site:
                found += self._of_override(unit, contract.site)
            for call in contract.calls:
                if named := self._referents.resolve(self._index, call.target):
                    found += self._of_call(call, named, unit)
            for each in found:
                # Code that came out of a string has its host's line, and sites of its own.
                line = each.line if unit.line <= each.line <= unit.end_line else unit.line
                yield replace(each, unit=number, line=line)

    def _of_imports(self, unit: UnitFacts) -> Iterator[Finding]:
        for each in unit.contract.imports:
            if isinstance(found := self._referents.resolve(self._index, each.target), Missing):
                yield self._missing(found, each.site)

    def _missing(self, missing: Missing, site: Site) -> Finding:
        home = self._members[missing.source].source
        if missing.owner:
            message = f"`{missing.owner}` has no method `{missing.name}`"
            return _finding(unknown_attribute, site, message, fails=home.context is None)
        what = "a default" if missing.name == "default" else f"`{missing.name}`"
        # A block may show only the part of its file that changes.
        finding = _finding(
            MISSING_EXPORT,
            site,
            f"`{home.name}` does not export {what}",
            fails=home.context is None,
        )
        return replace(finding, subject=f"{home.name} {missing.name}", site=0)

    def _of_call(
        self, call: CallSite, found: Defined | Missing, unit: UnitFacts
    ) -> Iterator[Finding]:
        if isinstance(found, Missing):
            yield replace(
                self._missing(found, call.site),
                hides_work=len(unit.work) == 1 and unit.kind != "module",
            )
        if not isinstance(found, Defined) or found.is_instance:
            return
        name, is_class = found.what.name, isinstance(found.what, ClassContract)
        if is_class:
            yield from self._of_abstract(found, call.site)
        signature = self._constructor(found) if is_class else _signature(found)
        if signature:
            yield from self._of_signature(name, signature, call, is_class=is_class)

    def _of_signature(
        self, name: str, signature: Signature, call: CallSite, *, is_class: bool
    ) -> Iterator[Finding]:
        naming = self._knowledge.naming
        if call.given is not None and (objection := signature.objection(call.given, call.keywords)):
            is_enforced = naming.arity_is_enforced or naming.types_are_declared
            is_sure = is_enforced and not self._may_be_overridden(call)
            yield _finding(WRONG_ARGUMENTS, call.site, f"`{name}` {objection}", fails=is_sure)
        if signature.is_async:
            yield from self._of_unawaited(name, call)
        elif signature.gives_nothing and not is_class and call.use in ("read", "tested"):
            is_sure = call.use == "read" and not self._may_be_overridden(call)
            message = f"`{name}` returns nothing, and its result is used"
            yield _finding(missing_return, call.site, message, fails=is_sure)

    def _of_unawaited(self, name: str, call: CallSite) -> Iterator[Finding]:
        if call.use == "tested":
            yield _finding(
                missing_await, call.site, f"`{name}()` is tested unawaited, so is always true"
            )
        elif call.use == "read":
            message = f"the result of `{name}()` is used without being awaited"
            yield _finding(missing_await, call.site, message, fails=True)
        elif call.use == "dropped" and self._knowledge.behaviour.lazy_tasks:
            yield _finding(missing_await, call.site, f"`{name}()` is never awaited, so never runs")

    def _may_be_overridden(self, call: CallSite) -> bool:
        return len(call.target.path) > 1 and self._referents.has_heirs(call.target.path[0])

    def _constructor(self, made: Defined) -> Signature | None:
        line = list(self._referents.lineage(made))
        if any(each and getattr(each.what, "is_decorated", True) for each in line):
            return None
        name = min(self._knowledge.naming.constructors, default=made.what.name)
        return _signature(self._referents.method(made, name))

    def _of_abstract(self, made: Defined, site: Site) -> Iterator[Finding]:
        line = list(self._referents.lineage(made))
        if None in line or not any(map(_enforces_abstract, line)):
            return
        for name in sorted({name for each in line if each for name in self._methods_of(each)}):
            signature = _signature(self._referents.method(made, name))
            if signature and signature.is_abstract:
                message = f"`{made.what.name}` is made without its abstract method `{name}`"
                yield _finding(BROKEN_OVERRIDE, site, message, fails=True)
                return

    def _methods_of(self, owner: Defined) -> list[str]:
        units = self._members[owner.source].facts.units
        return [unit.name for unit in units if unit.owner == owner.what.name]

    def _of_override(self, unit: UnitFacts, site: Site) -> Iterator[Finding]:
        new, constructors = unit.contract.signature, self._knowledge.naming.constructors
        if (
            not (unit.owner and new)
            or unit.name.startswith(("__", "#"))
            or unit.name in constructors
        ):
            return
        old = self._overridden(unit)
        if old and (objection := self._breach(old, new)):
            message = f"`{unit.qualified_name}` cannot stand in for its base's: it {objection}"
            yield _finding(BROKEN_OVERRIDE, site, message)

    def _overridden(self, unit: UnitFacts) -> Signature | None:
        owner = self._referents.resolve(self._index, Reference(None, (unit.owner,)))
        line = self._referents.lineage(owner) if isinstance(owner, Defined) else ()
        base = next(islice(line, 1, None), None)
        return _signature(self._referents.method(base, unit.name)) if base else None

    def _breach(self, old: Signature, new: Signature) -> str | None:
        if old.takes_rest or old.takes_other_keywords:
            return None
        if not self._knowledge.naming.arity_is_enforced:
            return new._replace(takes_rest=True).objection(len(old.positional))
        if new.is_async and not (old.is_async or old.is_abstract):
            return "must be awaited"
        named = tuple(sorted(old.by_keyword.difference(old.positional)))
        least = len(set(old.required).intersection(old.positional))
        needed = tuple(each for each in named if each in old.required)
        return new.objection(len(old.positional), named) or new.objection(least, needed)


def _enforces_abstract(owner: Defined | None) -> bool:
    return bool(owner and isinstance(owner.what, ClassContract) and owner.what.enforces_abstract)


def _signature(found: Defined | None) -> Signature | None:
    return found.what.contract.signature if found and isinstance(found.what, UnitFacts) else None


def _finding(rule: Rule, site: Site, message: str, *, fails: bool = False) -> Finding:
    return Finding(
        rule.name,
        site.line,
        message,
        "high" if fails else "medium",
        will_fail=fails and not site.may_fail,
        site=site.order,
        shape=site.shape,
    )
