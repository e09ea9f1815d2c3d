"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"this"}),
    types_are_declared=True,
    functions_are_methods=True,
    overloads=True,
    generated_classes=frozenset({"partial"}),
    linking="namespaces",
    library_roots=frozenset({"System", "Microsoft"}),
    of_every_object=frozenset("ToString Equals GetHashCode GetType MemberwiseClone".split()),
)
