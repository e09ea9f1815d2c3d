"""Add units to a source's facts, or take some away, keeping every index right."""

from collections.abc import Collection

from msgspec.structs import replace

from aigi_analyzers.results import FileFacts
from aigi_analyzers.test_reach.summary import UnitPaths


def with_payload(host: FileFacts, payload: FileFacts, line: int) -> FileFacts:
    """Count the code in a string as part of the source that runs it, all on that line."""
    offset = len(host.units)
    units = [
        replace(
            unit,
            name=unit.name if index else "<string>",
            qualified_name=unit.qualified_name if index else "<string>",
            kind=unit.kind if index else "value",
            line=line,
            end_line=line,
            parent=unit.parent and unit.parent + offset,
            statement_lines=(line,) * len(unit.statement_lines),
            is_test=False,
            paths=UnitPaths(),
            contract=replace(unit.contract, loads=(), top_level=None),
            continues=(unit.continues and unit.continues + offset) if index else 0,
            passages=tuple(
                replace(each, line=line, end_line=line, first_node=each.first_node + (offset << 32))
                for each in unit.passages
            ),
        )
        for index, unit in enumerate(payload.units)
    ]
    seen = {name for unit in host.units for name in unit.mentions} | host.defines
    findings = [
        replace(
            f,
            line=line,
            unit=f.unit + offset if units else 0,
            # Sites must not meet the host's, or two faults would merge.
            site=-f.site - (offset << 32),
            secrets=tuple(replace(each, lines=(line,)) for each in f.secrets),
        )
        for f in payload.findings
        if f.subject not in seen
    ]
    return replace(
        host,
        failure=host.failure or payload.failure,
        units=(*host.units, *units),
        findings=(*host.findings, *findings),
        defines=host.defines | payload.defines,
    )


def without_units(facts: FileFacts, dropped: Collection[int]) -> FileFacts:
    """Take out some functions, with those inside them and their findings. Unit 0 is emptied."""
    secrets = [*facts.replaced_secrets, *(e for f in facts.findings for e in f.secrets)]
    if 0 in dropped and facts.units:
        facts = _without_top_level(facts)
    kept: dict[int, int] = {}
    for index, unit in enumerate(facts.units):
        if index == 0 or (index not in dropped and unit.parent in kept):
            kept[index] = len(kept)
    gone = (unit for index, unit in enumerate(facts.units) if index not in kept)
    lines = {line for unit in gone for line in range(unit.line, unit.end_line + 1)}
    return replace(
        facts,
        units=tuple(
            replace(
                unit,
                parent=kept[unit.parent],
                continues=None if unit.continues is None else kept.get(unit.continues),
            )
            for unit in (facts.units[index] for index in kept)
        ),
        findings=tuple(
            replace(f, unit=kept.get(f.unit, 0))
            for f in facts.findings
            if f.unit in kept or not facts.units
        ),
        replaced_secrets=tuple(dict.fromkeys(secrets)),
        checks=tuple(replace(c, unit=kept[c.unit]) for c in facts.checks if c.unit in kept),
        tests=tuple(each for each in facts.tests if each.line not in lines),
        special_cases=tuple(each for each in facts.special_cases if each.line not in lines),
    )


def _without_top_level(facts: FileFacts) -> FileFacts:
    idle = replace(
        facts.units[0],
        # The functions that stay still need their definitions, and the imports that they use.
        paths=facts.units[0].paths.declarations(),
        contract=replace(facts.units[0].contract, loads=(), top_level=None),
        cyclomatic=1,
        cognitive=0,
        nesting=0,
        statement_lines=(),
        work=(),
        substance=frozenset(),
        reachable_statements=0,
        reachable_decisions=0,
        mentions=frozenset(),
        passages=(),
    )
    return replace(
        facts,
        units=(idle, *facts.units[1:]),
        findings=tuple(each for each in facts.findings if each.unit),
        checks=tuple(each for each in facts.checks if each.unit),
    )
