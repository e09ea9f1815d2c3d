"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"self", "cls"}),
    constructors=frozenset({"__init__", "__post_init__"}),
    global_objects=frozenset({"builtins", "__builtins__"}),
    attribute_getters=frozenset({"getattr"}),
    importers=frozenset({"__import__", "importlib.import_module"}),
    index_file="__init__",
    imports_are_paths=False,
)
