"""A line that is not known to run cannot be said to fail."""

from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.linking import Member
from aigi_analyzers.results import Finding
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.guards import branches_for_other_hosts

# These stop a file from loading, wherever in it they stand.
_OF_THE_FILE = ("syntax-error", "will-not-compile", "unsupported-python")
# These block even where they are not sure to fail.
_OF_NAMES = ("undefined-name", "unbound-name", "unknown-attribute", "missing-export")


def dormant_lines(code: Code) -> frozenset[int]:
    """Those that no path leads to, or only one for another platform or interpreter."""
    if code.knowledge.naming.types_are_declared:
        return frozenset()  # A compiler refuses a fault there too.
    return frozenset(
        line
        for before, statement in _dormant(code)
        for line in range(max(before.end_line + 1, statement.line), statement.end_line + 1)
    )


def _dormant(code: Code) -> Iterator[tuple[m.Node, m.Node]]:
    """Each statement, after the live node that may share a line with it."""
    yield from code.flow.bypassed()
    for branch in branches_for_other_hosts(code):
        yield from ((branch.test, each) for each in branch.body)


def unless_dormant(finding: Finding, member: Member) -> Finding:
    fails = finding.will_fail or finding.fails_in_a_file
    if (fails or finding.rule in _OF_NAMES) and member.only_declares:
        return replace(finding, will_fail=False, fails_in_a_file=False, is_unproven=True)
    if not fails or finding.line not in member.facts.dormant or finding.rule in _OF_THE_FILE:
        return finding
    return replace(finding, severity="medium", will_fail=False, fails_in_a_file=False)
