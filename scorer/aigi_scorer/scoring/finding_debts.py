"""Which of the sources' own findings stand once the sources are linked, and what each costs."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.advice import Adviser
from aigi_analyzers.languages import FAMILIES
from aigi_analyzers.results import FileFacts, Finding, UnitFacts
from aigi_analyzers.rules import RULES
from aigi_analyzers.rules.correctness.contradicted_annotation import contradicted_annotation
from aigi_analyzers.rules.correctness.elided_code import elided_code
from aigi_analyzers.rules.correctness.stub import stub
from aigi_analyzers.rules.correctness.undefined_name import undefined_name
from aigi_analyzers.scales import SEVERITIES
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.repair.templates import is_template
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.curve import Debt, debt_for, total_of_grave
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.merging import merged
from aigi_scorer.scoring.namespaces import Namespaces
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.provided import Provided

_FUNCTION = re.compile(r"\b(?:def|function|func|fn)\b")
_OF_SYNTAX = ("syntax-error", "unverified-syntax")
_VUE_MACRO = re.compile(r"define[A-Z]\w*|withDefaults")
# A default for a property, which the component's user replaces.
_SVELTE_PROPERTY = re.compile(r"\s*export let ")


def finding_charges(program: Program) -> Iterator[Charge]:
    for index, finding, engines in _standing(program):
        yield Charge(index, finding, _debt(finding, index, program), engines)
    for index, finding in program.linked.dangling_imports():
        yield Charge(index, finding, _debt(finding, index, program))


def _standing(program: Program) -> Iterator[tuple[int, Finding, tuple[str, ...]]]:
    links, findings = _Links(program), program.linked.findings
    for index, entry in enumerate(program.entries):
        own = findings[index] if entry.has_front_end else program.members[index].facts.findings
        adviser = Adviser(program.members[index], program.members)
        for finding, engines in merged(own):
            # A name that mending put in is nobody's fault.
            is_ours = finding.subject == SCAFFOLD
            if not (
                is_ours or links.clears(index, finding) or _is_explained_by_host(finding, entry)
            ):
                worded = links.namespaces.ranked(adviser.advised(finding), index)
                yield index, _ranked(_as_presumed(worded), index, program), engines


def _as_presumed(finding: Finding) -> Finding:
    """Whichever engine found it, a fault that rests on a presumption is not sure."""
    is_sure = finding.is_evident or finding.will_fail or not RULES[finding.rule].presumes
    if is_sure or finding.confidence != "high":
        return finding
    return replace(finding, confidence="medium", is_sure_if_small=True)


def _ranked(finding: Finding, index: int, program: Program) -> Finding:
    """Severity alone says what blocks, so it must agree with what else is known."""
    member = program.members[index]
    is_templated = finding.rule in _OF_SYNTAX and _is_template(index, program)
    is_doubted = finding.is_unproven and finding.confidence != "low" and program.is_application
    if is_templated or is_doubted:
        return replace(finding, severity="medium", confidence="medium", will_fail=False)
    if finding.rule == stub.name:
        is_lesser = _is_spare_method(member.facts.units[finding.unit], member.facts)
    else:
        # Between an answer's functions, a mark for left-out code only says that it is an excerpt.
        is_lesser = finding.rule == elided_code.name and member.is_block and not finding.unit
    if is_lesser:
        return replace(finding, severity=min(finding.severity, "medium", key=SEVERITIES.index))
    if finding.will_fail or finding.hides_work:
        return replace(finding, severity=max(finding.severity, "high", key=SEVERITIES.index))
    return finding


def _is_template(index: int, program: Program) -> bool:
    snippet = program.entries[index].snippet
    is_loose = program.entries[index].has_front_end and index not in program.imported
    return (
        is_loose and not snippet.is_in_answer and is_template(snippet.text, snippet.language or "")
    )


def _debt(finding: Finding, index: int, program: Program) -> Debt | None:
    if finding.confidence == "low":
        return None
    rule = RULES[finding.rule]
    debt = debt_for(rule.dimension, finding.severity)
    if (rule is contradicted_annotation or finding.rests_on_annotation) and not debt.blocks:
        # Were it to cost anything, deleting the annotation would pay.
        return replace(debt, amount=0)
    if rule.hides_code and _is_unread(program.entries[index]):
        # So that breaking it does not pay, each function is taken to hold a critical fault.
        functions = len(_FUNCTION.findall(program.members[index].source.text))
        worst = debt_for(rule.dimension, "critical").amount
        return replace(debt, amount=total_of_grave(worst, max(1, functions)))
    return debt


def _is_unread(entry: Entry) -> bool:
    """Data that does not parse has still been searched, and holds nothing else to miss."""
    if entry.is_companion and not entry.is_recipe:
        return False
    return entry.snippet.truncated or not entry.units


def _is_spare_method(stubbed: UnitFacts, facts: FileFacts) -> bool:
    """A class that does real work may have a hook, or a method that it has no use for."""
    return bool(stubbed.owner) and any(
        u.owner == stubbed.owner and u.substance for u in facts.units
    )


class _Links:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._provided = Provided(program)
        self.namespaces = Namespaces(program)
        self._defined: dict[tuple[str, bool], set[str]] = {}
        self._open_answers: set[tuple[str, str | None]] = set()
        for member in program.linked.members:
            key = (FAMILIES[member.source.language], member.source.context is not None)
            self._defined.setdefault(key, set()).update(member.facts.defines)
            if key[1] and any("*" in each.members for each in member.facts.dependencies):
                self._open_answers.add((key[0], member.source.context))

    def clears(self, index: int, finding: Finding) -> bool:
        member = self._program.members[index]
        if self._provided.clears(finding, self._program.entries[index]):
            return True
        if finding.rule in (undefined_name.name, contradicted_annotation.name) and finding.subject:
            if self.namespaces.is_in_rest_of_file(index, finding.subject):
                return True
            is_sure = finding.fails_in_a_file or finding.will_fail
            if is_sure and self.namespaces.is_file(index):
                return self.namespaces.may_be_added(index, finding.subject)
            # A block may lean on anything that was given. A file leans only on blocks.
            # A script shares its globals with the others on its page.
            is_script = finding.engine == "rules" and finding.severity == "medium"
            kinds = (True, False) if member.source.context is not None or is_script else (True,)
            family = FAMILIES[member.source.language]
            # A star import in one block may supply any name to the others.
            if (family, member.source.context) in self._open_answers:
                return True
            return any(finding.subject in self._defined.get((family, kind), ()) for kind in kinds)
        is_completed = self._program.entries[index].is_completed
        return finding.rule == elided_code.name and is_completed and finding.unit == 0


def _is_explained_by_host(finding: Finding, entry: Entry) -> bool:
    """It would be true of a script on its own, and is not within its page or component."""
    if (host := entry.snippet.host) is None:
        return False
    if finding.rule == "undefined-name":
        return host.is_open or finding.subject in host.names or _is_compiled_in(finding, entry)
    # In a component, what stands at the top level belongs to each instance.
    if finding.rule == "global-state":
        return host.language in ("vue", "svelte")
    if finding.rule == "stub" and host.language == "svelte":
        return bool(_SVELTE_PROPERTY.match(entry.snippet.text.split("\n")[finding.line - 1]))
    return False


def _is_compiled_in(finding: Finding, entry: Entry) -> bool:
    """A component that imports nothing from Vue has its names imported for it, as Nuxt does."""
    if not (entry.snippet.host and entry.snippet.host.language == "vue" and entry.facts):
        return False
    imports_vue = any(each.module == "vue" for each in entry.facts.dependencies)
    is_setup = entry.snippet.host.has_setup
    return bool(_VUE_MACRO.fullmatch(finding.subject)) or (is_setup and not imports_vue)
