"""In a project whose tests run on every change, a failure that we infer is not certain.

Such code has been built, loaded and run many times. Where we infer many failures of one kind in it,
or one that its compiler would refuse, it more likely follows a convention that we do not see.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from aigi_analyzers.knowledge.layouts import PIPELINE
from aigi_analyzers.linking import naming_of
from aigi_analyzers.scales import TYPESCRIPT
from aigi_scorer._grouping import grouped
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program

# These rest on what we take a name, a type or a search path to be.
_INFERRED = """missing-entry-point type-error unbound-name undefined-name unknown-attribute
    unresolved-import will-not-compile wrong-arguments""".split()
# These bind names as the language itself does.
_AUTHORITIES = ("ruff", TYPESCRIPT)
_LEAST_TEST_FILES, _LEAST_CLAIMS = 3, 5
_REMARK = "; in a tested project this may be a convention that we do not see"


def as_tested(charges: Sequence[Charge], program: Program) -> Sequence[Charge]:
    if not _is_tested(program):
        return charges
    inferred = (each for each in charges if each.blocks and _is_inferred(each))
    doubted: dict[Charge, Charge] = {}
    for rule, alike in grouped(inferred, lambda charge: charge.finding.rule).items():
        # One rename or deletion breaks many lines, and is still one claim.
        claims = {program.absent_path(each.finding) or each.finding.message for each in alike}
        for each in alike:
            if len(claims) >= _LEAST_CLAIMS or _is_compiled(each.source, program):
                doubted[each] = replace(each.lowered("medium", _REMARK), cause=rule)
            else:
                doubted[each] = replace(each, finding=replace(each.finding, will_fail=False))
    return [doubted.get(each, each) for each in charges]


def _is_tested(program: Program) -> bool:
    has_tests = len(program.roles.testers) >= _LEAST_TEST_FILES
    return has_tests and any(map(PIPELINE.match, program.tree.names))


def _is_inferred(charge: Charge) -> bool:
    return charge.finding.rule in _INFERRED and not any(e in _AUTHORITIES for e in charge.engines)


def _is_compiled(index: int, program: Program) -> bool:
    return naming_of(program.members[index].source.language).types_are_declared
