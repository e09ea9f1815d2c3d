"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(receivers=frozenset({"this"}), linking="namespaces", types_are_declared=True)
