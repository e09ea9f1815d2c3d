"""What a language's values do, as far as following a test through the code needs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def pairs(text: str) -> dict[str, str]:
    """Read `push:append pop` as {"push": "append", "pop": "pop"}."""
    return {word.rpartition(":")[0] or word: word.rpartition(":")[2] for word in text.split()}


@dataclass(frozen=True, kw_only=True)
class Semantics:
    hoists: bool = False
    """A function exists before the statement that declares it."""
    has_undefined: bool = False
    """A missing key or argument gives nothing, and a mismatch of types is converted: no error."""
    maps_are_objects: bool = False
    """A map's keys are its members. Containers are true when empty, and equal only themselves."""
    explicit_receiver: bool = False
    """A method takes its object as its first parameter."""
    cases_fall_through: bool = False
    storing_words: frozenset[str] = frozenset()
    exports: tuple[str, str] | None = None
    """The variable, and its member, through which a file may hand out its values."""
    functions: Mapping[str, str] = field(default_factory=dict)
    """Library functions, and the operation that each one is."""
    methods: Mapping[str, str] = field(default_factory=dict)
    """Methods of text and containers, and the operation that each one is."""
    special: Mapping[str, str] = field(default_factory=dict)
    """Operations, and the method by which a class takes each over."""
    wrappers: Mapping[str, str] = field(default_factory=dict)
    """Decorators and modifiers, and the kind of function that each makes."""
    calls_back: frozenset[str] = frozenset()
    """Classes that call the function which they are given. Most only keep it."""
    templates: Mapping[str, str] = field(default_factory=dict)
    """Methods of library classes, and how the methods of a subclass that each calls begin."""
    types: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Type names, and the kinds of value that belong to each."""
    type_words: Mapping[str, str] = field(default_factory=dict)
    """What `typeof` says of each kind of value."""
    error_parents: Mapping[str, str] = field(default_factory=dict)
    errors: Mapping[str, str] = field(default_factory=dict)
    """What the language raises for a bad `key`, `index`, `value`, `type` and so on."""
    constants: Mapping[str, float] = field(default_factory=dict)
