"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    last_definition_wins=True,
    receivers=frozenset({"self", "cls"}),
    own_type="cls",
    constructors=frozenset({"__init__", "__post_init__"}),
    global_objects=frozenset({"builtins", "__builtins__"}),
    attribute_getters=frozenset({"getattr"}),
    importers=frozenset({"__import__", "importlib.import_module"}),
    arity_is_enforced=True,
    plain_decorators=frozenset({"staticmethod", "classmethod", "abstractmethod", "override"}),
    exports_every_name=True,
    opens_module=frozenset({"__getattr__", "globals", "locals", "vars", "exec", "setattr"}),
    opens_scope=frozenset({"locals", "vars", "exec", "setattr"}),
    opens_class=frozenset("__getattr__ __getattribute__ __get__ __dict__ setattr hasattr".split()),
    index_file="__init__",
    imports_are_paths=False,
    usual_imports=frozenset(
        "os sys re json math time random datetime collections itertools logging np pd plt".split()
    ),
)
