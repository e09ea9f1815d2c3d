"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"this"}),
    types_are_declared=True,
    functions_are_methods=True,
    overloads=True,
    members_are_declared=True,
    opens_class=frozenset("lombok Data Value Getter Setter Builder With".split()),
    generated_classes=frozenset({"record"}),
    bases_without_code=frozenset(
        "Serializable Cloneable Comparable Runnable AutoCloseable".split()
    ),
    linking="namespaces",
    library_roots=frozenset({"java", "javax", "jakarta"}),
    of_every_object=frozenset(
        "toString equals hashCode getClass clone finalize notify notifyAll wait".split()
    ),
)
