"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.shell.commands import COMMANDS
from aigi_analyzers.knowledge.shell.costs import COSTS
from aigi_analyzers.knowledge.shell.programs import PRINTERS
from aigi_analyzers.knowledge.shell.security import SECURITY
from aigi_analyzers.knowledge.shell.testing import TESTING
from aigi_analyzers.knowledge.tables import Knowledge
from aigi_analyzers.knowledge.tables.behaviour import Behaviour
from aigi_analyzers.knowledge.tables.naming import Naming

KNOWLEDGE = Knowledge(
    naming=Naming(constants_are_enforced=True, all_arguments="$@", linking="includes"),
    security=SECURITY,
    costs=COSTS,
    behaviour=Behaviour(
        exits=Patterns("exit"),
        logs=Patterns(PRINTERS),
        length=Patterns("*.length"),
        cases_stand_alone=True,
        break_leaves_switch=False,
        scopes_are_processes=True,
    ),
    testing=TESTING,
    commands=COMMANDS,
)
