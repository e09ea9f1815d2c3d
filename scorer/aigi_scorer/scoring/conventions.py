"""In a project whose tests run on every change, a failure that we infer is not certain.

Such code has been loaded and run many times. Where we infer many failures of one kind in it, it
more likely follows a convention that we do not see than has so many faults.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from aigi_analyzers.knowledge.loaders import PIPELINES
from aigi_scorer._grouping import grouped
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program

# These rest on what we take a name, a type or a search path to be.
_INFERRED = """missing-entry-point type-error unbound-name unknown-attribute unresolved-import
    wrong-arguments""".split()
_LEAST_TEST_FILES, _LEAST_CLAIMS = 3, 5
_REMARK = "; so many in a tested project may be a convention that we do not see"


def as_tested(charges: Sequence[Charge], program: Program) -> Sequence[Charge]:
    if not (program.is_surveyed and _is_tested(program)):
        return charges
    inferred = (each for each in charges if each.blocks and each.finding.rule in _INFERRED)
    doubted: dict[Charge, Charge] = {}
    for rule, alike in grouped(inferred, lambda charge: charge.finding.rule).items():
        # One rename or deletion breaks many lines, and is still one claim.
        claims = {program.absent_path(each.finding) or each.finding.message for each in alike}
        for each in alike:
            if len(claims) >= _LEAST_CLAIMS:
                doubted[each] = replace(each.lowered("medium", _REMARK), cause=rule)
            else:
                doubted[each] = replace(each, finding=replace(each.finding, will_fail=False))
    return [doubted.get(each, each) for each in charges]


def _is_tested(program: Program) -> bool:
    has_tests = len(program.roles.test_sources) >= _LEAST_TEST_FILES
    return has_tests and any(map(PIPELINES.search, program.tree.names))
