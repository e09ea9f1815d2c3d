"""A survey is `check` on a whole application, as it stands and not for a change.

Its lines have mostly run, so a doubtful fault in them is more often our mistake than its own. A
change, an answer and a small program are spared nothing here: their lines may never have run.
"""

from collections.abc import Sequence

from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program
from aigi_scorer.scoring.survey.conventions import as_tested
from aigi_scorer.scoring.survey.ranks import ranked
from aigi_scorer.scoring.survey.usage import Usage


def as_surveyed(charges: Sequence[Charge], program: Program) -> Sequence[Charge]:
    usage = Usage(program)
    return as_tested([ranked(each, usage) if each.debt else each for each in charges], program)
