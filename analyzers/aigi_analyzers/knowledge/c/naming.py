"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"this"}),
    global_objects=frozenset({"std", "ranges"}),
    types_are_declared=True,
    linking="includes",
    links_globally=True,
    overloads=True,
)
