"""Test idioms, and what a unit test cannot do for real."""

from collections.abc import Mapping

from msgspec import Struct, field

from aigi_analyzers.knowledge.patterns import NOTHING, Patterns
from aigi_analyzers.knowledge.tables.semantics import Semantics


class Input(Struct, frozen=True):
    """Something that code reads from its surroundings, where a test would like to choose it."""

    what: str
    seam: str
    calls: Patterns
    variables: tuple[str, ...] = ()
    only_bare: Patterns = NOTHING
    """Those of the calls that read it only when given no argument."""
    build_flags: tuple[str, ...] = ()
    """Settings that bundlers and test runners fix by themselves."""
    takes_path: bool = False
    can_be_arranged: bool = False
    """A test can set it up without patching, though not in isolation."""


def clock(calls: str, *, only_bare: str = "", variables: tuple[str, ...] = ()) -> Input:
    seam = "take the time as a parameter"
    return Input("the clock", seam, Patterns(calls), variables, Patterns(only_bare))


def chance(
    calls: str, *, maker: str = "a random generator", variables: tuple[str, ...] = ()
) -> Input:
    return Input("randomness", f"take {maker} as a parameter", Patterns(calls), variables)


def environment(calls: str, *variables: str, build_flags: tuple[str, ...] = ()) -> Input:
    seam = "take the setting as a parameter"
    return Input(
        "the environment",
        seam,
        Patterns(calls),
        variables,
        build_flags=build_flags,
        can_be_arranged=True,
    )


def disk(calls: str) -> Input:
    seam = "take the path as a parameter"
    return Input("the disk", seam, Patterns(calls), takes_path=True, can_be_arranged=True)


# Runners' names for assertions differ by a prefix. These are in lower case, with no `_`.
_VAGUE = Patterns(
    "*{notnull,notnil,notnone,notempty,notequal,notequals,notequalto,notsame,notzero,truthy}"
    " *{notbenull,notbeempty,bedefined,instance,instanceof,istype,typeof} assertisnot assertne!"
    " {is,assertis}{some,ok} exist hasattr callable tohavebeencalled assertcalled"
)
_PARTIAL = Patterns(
    "*{greater,less,contain,include,startswith,endswith,inrange,between,regex,havelength}*"
    " assertin assertnotin tomatch tomatchobject match matches tohaveproperty tobecloseto any"
)


class Testing(Struct, frozen=True, kw_only=True):
    class_names: Patterns | None = None
    """Where there are any, tests in a class of another name that has no base do not run."""
    function_names: Patterns = NOTHING
    marks: Patterns = NOTHING
    """Annotations that make a function a test."""
    entry_points: Patterns = NOTHING
    """Where a program starts. One that only checks results is a test."""
    handles: frozenset[str] = frozenset()
    """The types through which a test speaks to its runner. Where there are any, it takes one."""
    fixtures: Patterns = NOTHING
    before: tuple[str, ...] = ()
    """Functions and methods that the runner calls before a test, in order."""
    after: tuple[str, ...] = ()
    shared_fixtures: str = ""
    """The file whose fixtures serve every test in its folder."""
    cases: Patterns = NOTHING
    """Calls whose callback is a test."""
    registers: Patterns = NOTHING
    """Calls whose last argument names a test."""
    suites: Patterns = NOTHING
    skips: Patterns = NOTHING
    conditional_skips: Patterns = NOTHING
    """Marks that skip a test if their first argument is true."""
    shared_marks: tuple[str, ...] = ()
    """Variables whose marks apply to every test beside them."""
    skip_options: tuple[str, ...] = ()
    focuses: Patterns = NOTHING
    """Calls that keep the other tests of a file from running."""
    automatic_option: str = ""
    """The keyword that makes a fixture serve tests which do not ask for it."""
    expectations_take_arguments: bool = False
    """After the error that it awaits, an assertion takes a function and then its arguments."""
    options: Mapping[str, str] = field(default_factory=dict)
    """Keywords of a test's annotation that make it `skip`, or `expect error`."""
    assertions: Patterns = NOTHING
    bare_assertions: Patterns = Patterns("assert assert! ok True IsTrue assertTrue assert_")
    """The names of those that take a condition."""
    vague_matchers: Patterns = _VAGUE
    partial_matchers: Patterns = _PARTIAL
    helper_names: Patterns = Patterns("{,_}{assert,Assert,expect,check,verify,Verify}*")
    """Functions from elsewhere that are taken to assert."""
    failures: Patterns = NOTHING
    """Calls that fail a test, so that the decision around one is an assertion."""
    observers: Patterns = NOTHING
    """What an assertion reads to see an effect, rather than a result."""
    mocks: Patterns = NOTHING
    idioms: Mapping[str, Patterns] = field(default_factory=dict)
    """What the calls of test frameworks do. The first that matches counts."""
    mock_members: Mapping[str, str] = field(default_factory=dict)
    """How a mock is told what to do."""
    mock_options: Mapping[str, str] = field(default_factory=dict)
    """Keywords of a mock that set no member: its `spec`, `effect`, `replacement` or `other`."""
    mocks_give_mocks: bool = False
    """A mock that was given no result makes one."""
    unmocking_words: tuple[str, ...] = ()
    """In a name that a module's stand-in uses, they show that it keeps the real module."""
    injections: Mapping[str, str] = field(default_factory=dict)
    """Annotations that fill a field: with a `mock`, or an object `injected` with them."""
    keyboards: Patterns = NOTHING
    """Streams that a call waits on if it is given one."""
    effects: Mapping[str, Patterns] = field(default_factory=dict)
    """What a unit test cannot do for real, and the calls that do it."""
    servers: Patterns = NOTHING
    """Calls that serve until the program is stopped."""
    inputs: tuple[Input, ...] = ()
    semantics: Semantics = field(default_factory=Semantics)
