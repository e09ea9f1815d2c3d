"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"this"}),
    types_are_declared=True,
    functions_are_methods=True,
    linking="namespaces",
    library_roots=frozenset({"java", "javax", "jakarta"}),
    of_every_object=frozenset(
        "toString equals hashCode getClass clone finalize notify notifyAll wait".split()
    ),
)
