"""All of the family's tables, as one."""

from aigi_analyzers.knowledge.rust.behaviour import BEHAVIOUR, ERRORS
from aigi_analyzers.knowledge.rust.costs import COSTS
from aigi_analyzers.knowledge.rust.security import SECURITY
from aigi_analyzers.knowledge.rust.testing import TESTING
from aigi_analyzers.knowledge.tables import Knowledge
from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"self", "Self"}),
    own_type="Self",
    constructors=frozenset({"new"}),
    types_are_declared=True,
    arity_is_enforced=True,
    unwrappers=frozenset("lock unwrap expect borrow borrow_mut clone as_ref as_mut".split()),
    linking="paths",
    index_file="mod",
    library_roots=frozenset({"std", "core", "alloc"}),
)
KNOWLEDGE = Knowledge(
    naming=NAMING,
    security=SECURITY,
    costs=COSTS,
    behaviour=BEHAVIOUR,
    testing=TESTING,
    errors=ERRORS,
)
