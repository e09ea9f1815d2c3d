"""What a language's values do, as far as following a test through the code needs it."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct, field

_T = TypeVar("_T")


def alike(value: _T, names: str) -> dict[str, _T]:
    return dict.fromkeys(names.split(), value)


def pairs(text: str) -> dict[str, str]:
    """Read `push:append pop` as {"push": "append", "pop": "pop"}."""
    return {word.rpartition(":")[0] or word: word.rpartition(":")[2] for word in text.split()}


class Semantics(Struct, frozen=True, kw_only=True):
    hoists: bool = False
    """A function exists before the statement that declares it."""
    has_undefined: bool = False
    """A missing key or argument gives nothing, and a mismatch of types is converted: no error."""
    has_one_number_type: bool = False
    """A remainder keeps its sign, and a fraction that is whole serves as an index."""
    divides_whole: bool = True
    """Whole numbers divide to a whole number, towards zero."""
    booleans_are_apart: bool = False
    """Neither truth value equals a number."""
    counts_from_end: bool = False
    """A negative index is allowed."""
    rest_kind: str = "list"
    """What a parameter that gathers the other arguments holds."""
    spreads_keywords: bool = False
    """A map that is spread into a call gives arguments by name."""
    callbacks_take_index: bool = False
    sorts_by_comparer: bool = False
    """Sorting is given a function of two items, and without one compares their text."""
    map_changes_chain: bool = False
    """A method that changes a map gives that map."""
    maps_are_objects: bool = False
    """A map's keys are its members. Containers are true when empty, and equal only themselves."""
    maps_give_pairs: bool = False
    """A loop over a map sees its entries, and not its keys."""
    explicit_receiver: bool = False
    """A method takes its object as its first parameter."""
    implies_receiver: bool = False
    """A method may name the members of its object bare."""
    cases_fall_through: bool = False
    cases_take_apart: bool = False
    """A case names a variant, and binds what is inside it."""
    maps_are_records: bool = False
    """Braces with named entries make an object of a declared type."""
    entries_default: bool = False
    """A key that a map lacks gives zero."""
    has_pointers: bool = False
    """Text is the address of its first character and ends in zero, and `T x;` makes an object."""
    runs_commands: bool = False
    """A call gives a status, a value is a word, and a file may be run as a program."""
    zeros: Mapping[str, float | str | None] = field(default_factory=dict)
    """What a field of each declared type holds until it is set. `*` is for any other type."""
    fractions: frozenset[str] = frozenset()
    """The types in which a division keeps its remainder."""
    failure: str = ""
    """The variant that holds an error, which `?` hands on to the caller."""
    successes: tuple[str, ...] = ()
    """The variants that stand for the value inside them."""
    error_names: frozenset[str] = frozenset()
    """Variables that by custom hold an error, and so are nearly always empty."""
    error_makers: frozenset[str] = frozenset()
    """Calls that make an error for a function to return."""
    parent: str = "super"
    """What a method calls its object, seen as one of the base class."""
    parent_is_called: bool = False
    """Calling the parent gives it, and does not run its constructor."""
    plain_bases: tuple[str, ...] = ()
    """How the names of library classes end that add no member to a subclass."""
    enumerations: tuple[str, ...] = ()
    """How the names of those end whose subclasses, when called, look a value up."""
    factory_options: tuple[str, ...] = ()
    """The keywords by which a record's field names the function that makes its default."""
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
    wrappers_are_functions: bool = False
    """A wrapper is a library function, which may be called as well as used to decorate."""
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
    constants: Mapping[str, float | str] = field(default_factory=dict)
