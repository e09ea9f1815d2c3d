"""Where outside data enters, where it does harm, and what makes it safe."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns

SinkKind = Literal[
    "sql", "nosql", "filter", "shell", "program", "code", "template", "pickle", "html", "xml",
    "path", "request", "redirect", "regex", "lookup", "fields",
    "log", "response", "digest", "token", "panic",
]  # fmt: skip
Escape = Literal["sql in quotes", "shell outside quotes", "html outside tags"]
Part = Literal["posted", "unlinked", "routed", "encoded", "whole address"]
Act = Literal[
    "makes folder", "lists", "reads", "refuses", "renders", "embeds", "notifies", "probes"
]
PathWord = Literal[
    "must be inside", "folder above", "folders above", "common start", "last part", "way between"
]

EVERY_ARGUMENT = -1
OWNER = -2
"""In place of a position: the object whose method is called."""


class Sink(Struct, frozen=True):
    kind: SinkKind
    calls: Patterns
    position: int = 0
    keywords: str = ""
    """The names that the argument may go by, split by spaces."""
    option: str | None = None
    """The call is a sink only with this option switched on."""
    unless: Patterns = NOTHING
    """A further argument that makes the call safe, by its keyword or its resolved name."""
    unless_on: Patterns = NOTHING
    """What its object or first argument may be made from, that shows it to be harmless."""
    needs: str = ""
    """Text that a further argument must hold for the call to be a sink."""
    unless_under: frozenset[str] = frozenset()
    """A framework whose call of this name is harmless, and what it calls the call's object."""
    refuses: Patterns = NOTHING
    """Inputs that the call checks for itself."""
    is_vague: bool = False
    """Harmless calls go by this name too, so the value must look the part."""
    is_sniffed: bool = False
    """Where no type is declared, what it writes is sent as a page if it starts as one."""


class Filler(Struct, frozen=True):
    """A call that writes into an argument: its input, or else all the rest that it is given."""

    calls: Patterns
    position: int = 0


class Inputs(Struct, frozen=True, kw_only=True):
    """Each `Patterns` names values, so a call's result ends in `()`."""

    requests: Patterns = NOTHING
    request_names: frozenset[str] = frozenset()
    request_types: frozenset[str] = frozenset()
    text_fields: frozenset[str] = frozenset()
    """The parts of a request that hold only strings."""
    object_fields: frozenset[str] = frozenset()
    """The parts that may hold any structure."""
    server_fields: frozenset[str] = frozenset()
    """The parts of a request that the server's own middleware fills in."""
    upload_fields: frozenset[str] = frozenset()
    upload_types: frozenset[str] = frozenset()
    upload_names: frozenset[str] = frozenset()
    """The members of an uploaded file that hold the name which its sender gave it."""
    address_fields: frozenset[str] = frozenset()
    """The parts of a request, or of a page's location, that give its own whole address."""
    remote: Patterns = NOTHING
    """Other text that a stranger chooses."""
    remote_types: frozenset[str] = frozenset()
    """A parameter of one of these types holds what a stranger chose."""
    remote_marks: Patterns = NOTHING
    """So does a parameter with one of these decorators."""
    parts: Mapping[Part, str] = field(default_factory=dict)
    """Fields, getters, decorators and types, split by spaces, by how a browser sends them. Each
    key is a mark of `taint.labels`, which says what it means."""
    getter_prefix: str = ""
    """How the method that reads a field begins: `getName` reads `name`."""
    accessors: frozenset[str] = frozenset()
    """Other methods that only read a part of their object."""
    browser: Patterns = NOTHING
    keyboard: Patterns = NOTHING
    operator: Patterns = NOTHING
    """What a script's own user hands it. They sit at a shell, and could run anything themselves."""
    commands: Patterns = NOTHING
    """Decorators whose function gets its parameters from the command line."""
    keyboard_callbacks: Patterns = NOTHING
    password_prompts: Patterns = NOTHING
    """Calls that ask the keyboard for a password."""
    environment: Patterns = NOTHING
    weak_random: Patterns = NOTHING
    picks: Patterns = NOTHING
    """Those of the weak draws that give one item of a list."""

    def marks_of(self, *names: str) -> frozenset[str]:
        parts = self.parts.items()
        return frozenset(part for part, words in parts if not set(names).isdisjoint(words.split()))


class Routing(Struct, frozen=True, kw_only=True):
    decorators: Patterns = NOTHING
    """Their function gets its parameters from a request."""
    decorators_are_marks: bool = False
    """A framework reads them, in any order and from the class too, where others wrap a function."""
    open_marks: frozenset[str] = frozenset()
    """They say that a route needs no guard."""
    markup_frameworks: frozenset[str] = frozenset()
    """Under these, a string that a route returns is sent as a page."""
    response_option: str = ""
    """The option of a route that names the kind of its response."""
    registrars: Patterns = NOTHING
    """Calls that take a path, then middleware, then a handler."""
    mounts: Patterns = NOTHING
    """Calls that put middleware before the routes that follow."""
    tables: Patterns = NOTHING
    """Calls that tie a path to a view that is defined elsewhere."""
    view_frameworks: frozenset[str] = frozenset()
    """Under these, a function that takes the request first gets the path's parts after it."""
    view_methods: frozenset[str] = frozenset()
    view_options: frozenset[str] = frozenset()
    """Parameters of a view that by custom are set in code, not by the path."""
    handlers: frozenset[str] = frozenset()
    """Functions that the framework calls by name, with the request."""
    page_properties: frozenset[str] = frozenset()
    injected: Patterns = NOTHING
    """Defaults that mark a parameter as the framework's to supply."""
    supplied_types: Patterns = NOTHING
    """Aliases that by custom name what supplies a parameter."""
    injected_types: frozenset[str] = frozenset()


class Checks(Struct, frozen=True, kw_only=True):
    validators: Mapping[SinkKind | None, Patterns] = field(default_factory=dict)
    """Tests that hold only for a harmless value. None stands for every kind of sink."""
    refuters: Patterns = NOTHING
    """Tests that fail only for a harmless value."""
    asserters: Patterns = NOTHING
    """Calls that throw unless the value is harmless."""
    host_forms: Patterns = NOTHING
    """They admit only a host's name or number, which may be that of any host."""
    host_tests: Mapping[str, bool] = field(default_factory=dict)
    """Members of such a host, each with the value that shows it to be a public one."""
    type_tests: Patterns = NOTHING
    same_text: frozenset[str] = frozenset()
    """Methods such as `trim`: a check of what they give is a check of their object."""
    recasts: frozenset[str] = frozenset()
    """Types and functions that do the same for their one argument, by their last names."""
    asks_of_all: frozenset[str] = frozenset()
    asks_of_any: frozenset[str] = frozenset()
    """Methods that put their argument, a test, to each character."""
    finders: frozenset[str] = frozenset()
    """Methods that give a negative position for an item that is not there."""
    part_finders: Patterns = NOTHING
    """Functions that give nothing unless their first argument holds their second."""
    path_words: Mapping[str, PathWord] = field(default_factory=dict)
    """The members by which one path is set against another."""
    matchers: frozenset[str] = frozenset()
    """Methods that tie a pattern to a text, and leave the matching to a further call."""
    whole_matches: Patterns = NOTHING
    start_matches: Patterns = NOTHING
    searches: Patterns = NOTHING
    subject_first: Patterns = NOTHING
    """Those of the matches, searches and substitutions that take the text before the pattern."""
    regex_makers: Patterns = NOTHING
    substitutions: Patterns = NOTHING
    replaces_all: bool = True
    """`replace` with a plain string changes every occurrence, not the first."""
    url_parsers: Patterns = NOTHING
    resolvers: Patterns = NOTHING
    """They take `..` out of a path, so that its start can be trusted."""
    aborts: Patterns = NOTHING
    schema_parsers: Patterns = NOTHING
    schema_results: Mapping[str, str] = field(default_factory=dict)
    """Those of the parsers that put the value in a wrapper, with its key there."""
    schema_verdicts: frozenset[str] = frozenset()
    """The keys of that wrapper which say whether the value fitted."""
    schema_makers: Patterns = NOTHING
    harmless_types: frozenset[str] = frozenset()
    harmless_fields: Patterns = NOTHING
    """Declarations in a schema that admit only numbers, dates or listed values."""
    field_checkers: Patterns = NOTHING
    """Middleware that starts a chain of checks on a named field."""
    field_validators: Patterns = NOTHING
    """Decorators of a schema's method that checks the fields which they name."""
    operator_strippers: Patterns = NOTHING
    """Middleware that takes the operators of a document store out of every request."""
    field_verdicts: str = ""
    """The function by which a handler asks whether those checks failed."""


class Setting(Struct, frozen=True, kw_only=True):
    """An option that weakens a protection when it has one of some values."""

    names: str
    values: tuple[object, ...]
    within: Patterns | None = None
    """The calls that it is an option of. None for anywhere."""


class Protections(Struct, frozen=True, kw_only=True):
    options_are_methods: bool = False
    """With no keywords to go by, an option is set by a method of its own: `.secure(false)`."""
    testing_on: tuple[Setting, ...] = ()
    """The settings beside one of these are not those that are deployed."""
    encoders: frozenset[str] = frozenset()
    """Methods that give their text as bytes."""
    byte_makers: Patterns = NOTHING
    """Calls that give their first argument as bytes."""
    zero_makers: Patterns = NOTHING
    tls_off: tuple[Setting, ...] = ()
    tls_preludes: frozenset[str] = frozenset()
    """Those of the options that must be off before the certificate's check can be."""
    tls_bypasses: Patterns = NOTHING
    weak_hashes: Patterns = NOTHING
    slow_hashes: frozenset[str] = frozenset()
    """The last names of the calls that are fit for passwords."""
    harmless_hash: str = ""
    """The option by which a call says that its hash protects nothing."""
    weak_ciphers: Patterns = NOTHING
    algorithm_choosers: Patterns = NOTHING
    fixed_vectors: Mapping[int, Patterns] = field(default_factory=dict)
    """Calls by the position of their initialisation vector."""
    keyed: Mapping[int, Patterns] = field(default_factory=dict)
    """Calls by the position of their secret key."""
    salted: Mapping[int, Patterns] = field(default_factory=dict)

    token_readers: Patterns = NOTHING
    """They read a token and never check its signature."""
    token_verifiers: Patterns = NOTHING
    token_checks_off: tuple[Setting, ...] = ()
    signatures: Patterns = NOTHING
    cors: Patterns = NOTHING
    """Calls that let every origin in, unless they have one of the `cors_limits`."""
    cors_limits: tuple[str, ...] = ()
    cors_origins: tuple[str, ...] = ()
    """Keywords and keys that list the origins."""
    cors_open: tuple[Setting, ...] = ()
    cors_credentials: tuple[Setting, ...] = ()
    cookie_setters: Patterns = NOTHING
    cookie_keywords: tuple[str, str] = ("", "")
    """What a setter calls the cookie's name and its value, if it does not go by position."""
    http_only: str = ""
    """The setter's option that keeps the cookie from scripts."""
    cookie_flags_off: tuple[Setting, ...] = ()
    csrf_off: tuple[Setting, ...] = ()
    csrf_exemptions: Patterns = NOTHING
    debug_on: tuple[Setting, ...] = ()
    entity_loaders: Patterns = NOTHING
    """Calls that make an XML parser which loads external entities, or that let one do so."""
    entities_on: tuple[Setting, ...] = ()
    entities_off: tuple[Setting, ...] = ()
    feature_setters: Patterns = NOTHING
    feature_names: Patterns = NOTHING
    """The library's own constants for the features of a parser."""
    entity_guards: tuple[frozenset[str], ...] = ()
    """Each is enough to stop it: features as `name=value`, or a method that takes a resolver."""


class Security(Struct, frozen=True, kw_only=True):
    inputs: Inputs = field(default_factory=Inputs)
    routing: Routing = field(default_factory=Routing)
    sinks: tuple[Sink, ...] = ()
    properties: Mapping[SinkKind, Patterns] = field(default_factory=dict)
    """Properties and keys that are sinks when they are set."""
    acts: Mapping[Act, Patterns] = field(default_factory=dict)
    """What some of the sinks do with a path, or with markup. A refusal is a reply with a status of
    its own, an element renders its content, and a component embeds it."""
    wrappers: Patterns = NOTHING
    """They give back a function that does what their argument does."""
    conversions: Patterns = NOTHING
    """Calls whose result cannot carry an attack of any kind."""
    sanitisers: Mapping[SinkKind, Patterns] = field(default_factory=dict)
    escapers: Mapping[Escape, Patterns] = field(default_factory=dict)
    """Sanitisers that protect only in some places of a text."""
    formatters: Patterns = NOTHING
    """Sanitisers that escape what they put in a pattern, but not the pattern."""
    raw_slots: Patterns = NOTHING
    """Those of the formatters that put a value in as it is, for `%s`."""
    slash_keepers: Patterns = NOTHING
    """Sanitisers that leave `//host` as it is, unless a further argument says otherwise."""
    document_stores: Patterns = NOTHING
    """The modules that a program must import for its `find` to be a document store's."""
    type_setters: Patterns = NOTHING
    """Calls, properties and keys that say what type of content a response has."""
    transports: tuple[str, ...] = ()
    """Options by which an HTTP client is given the program's own way to connect."""
    decoders: Patterns = NOTHING
    """They undo what a sanitiser did."""
    stringifiers: Patterns = NOTHING
    joiners: Patterns = NOTHING
    """They join their arguments, in order."""
    carriers: Patterns = NOTHING
    """Their result holds what they were given."""
    request_makers: Patterns = NOTHING
    """Their result stands for the address that they are given first, whatever else it holds."""
    key_listers: Patterns = NOTHING
    """Their result holds the keys of what they were given, and not its values."""
    stores: Patterns = NOTHING
    """Their result is what was kept under the key that they are given, not the key."""
    common_methods: frozenset[str] = frozenset()
    """Methods of strings and containers, which hand on their object's data."""
    appenders: frozenset[str] = frozenset()
    """Methods that add text to the end of their object."""
    adders: frozenset[str] = frozenset()
    getters: frozenset[str] = frozenset()
    mappers: frozenset[str] = frozenset()
    """Like `add`, `get` and `map`, beyond the names that most languages share."""
    word_adders: frozenset[str] = frozenset()
    """Methods that add arguments to a command that is yet to be run."""
    text_setters: Mapping[str, str] = field(default_factory=dict)
    """Properties that escape what they are set to, with the one that gives it back as markup."""
    raw_tags: Patterns = NOTHING
    """Tags of a template string that escape nothing."""
    fillers: tuple[Filler, ...] = ()
    fallible: Patterns = NOTHING
    """Calls that give an error, or nothing, for some values of their object or arguments."""
    checks: Checks = field(default_factory=Checks)
    protections: Protections = field(default_factory=Protections)

    def act_of(self, name: str) -> Act | None:
        return next((act for act, names in self.acts.items() if name in names), None)
