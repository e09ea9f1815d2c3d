"""How a language names and finds things."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Naming:
    receivers: frozenset[str]
    """What a method calls its own object."""
    constructors: frozenset[str]
    global_objects: frozenset[str]
    """`window.eval` is `eval`."""
    attribute_getters: frozenset[str] = frozenset()
    importers: frozenset[str] = frozenset()
    builtins: frozenset[str] | None = None
    """Names that need no definition. None where an engine finds undefined names."""
    constants_are_enforced: bool = False
    index_file: str
    """The file that stands for its folder in an import."""
    imports_are_paths: bool
