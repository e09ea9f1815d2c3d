"""How a language names and finds things."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Naming:
    receivers: frozenset[str] = frozenset()
    """What a method calls its own object."""
    constructors: frozenset[str] = frozenset()
    global_objects: frozenset[str] = frozenset()
    """`window.eval` is `eval`."""
    attribute_getters: frozenset[str] = frozenset()
    importers: frozenset[str] = frozenset()
    builtins: frozenset[str] | None = None
    """Names that need no definition. None where an engine finds undefined names."""
    types_are_declared: bool = False
    """A variable declared as a `Statement` resolves to `Statement()`, and methods may overload."""
    constants_are_enforced: bool = False
    arity_is_enforced: bool = False
    """A call with too many or too few arguments fails."""
    all_arguments: str | None = None
    """The name by which any function can read all that it was given."""
    plain_decorators: frozenset[str] = frozenset()
    """They leave a function's parameters and result as they are."""
    exports_every_name: bool = False
    opens_module: frozenset[str] = frozenset()
    """A module that uses one of these may have names that it does not spell out."""
    opens_class: frozenset[str] = frozenset()
    """The same, for the objects of a class in that module."""
    of_every_object: frozenset[str] = frozenset()
    index_file: str = ""
    """The file that stands for its folder in an import."""
    imports_are_paths: bool = False
