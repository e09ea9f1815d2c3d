"""What ty's diagnostics are worth. Its stubs are stricter than Python, and its unions guess."""

import re

from msgspec import Struct

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.rules.correctness.broken_override import BROKEN_OVERRIDE
from aigi_analyzers.rules.correctness.constant_condition import constant_condition
from aigi_analyzers.rules.correctness.contradicted_annotation import contradicted_annotation
from aigi_analyzers.rules.correctness.misused_construct import MISUSED_CONSTRUCT
from aigi_analyzers.rules.correctness.null_dereference import null_dereference
from aigi_analyzers.rules.correctness.off_by_one import off_by_one
from aigi_analyzers.rules.correctness.type_error import type_error
from aigi_analyzers.rules.correctness.unbound_name import unbound_name
from aigi_analyzers.rules.correctness.unknown_attribute import unknown_attribute
from aigi_analyzers.rules.correctness.wrong_arguments import WRONG_ARGUMENTS
from aigi_analyzers.rules.rule import Rule


class Verdict(Struct, frozen=True):
    rule: Rule
    errors: tuple[str, ...] = ()
    """What the line is sure to raise. Empty where it may well run."""


_TYPE, _ATTRIBUTE = ("TypeError", "ValueError"), ("AttributeError",)
_BUILT_IN = (
    r"(?:int|float\*?|bool|str|bytes|None|Literal(?:String)?|list|dict|set|frozenset|tuple|range"
    r"|map|filter|zip|enumerate|reversed|deque|Counter|defaultdict|dict_\w+|GeneratorType)"
)
_ONE_TYPE = rf"`{_BUILT_IN}(?:\[[^`|]*\])?(?: & ~Always\w+)?`"
_OUTERMOST = rf"`{_BUILT_IN}(?:\[[^`\]]*\]+)?(?: & ~Always\w+)?`"
_CHECKED_AT_RUN_TIME = r"`(?:Sized|Iterable|Reversible|_?Supports\w+|str \| Buffer|Buffer|Readable)"
_STRICT_OVERLOADS = r"`(?:sum|sorted|round|range\.__new__|str\.join|list\.sort)`"
_BAD_CALL = Verdict(WRONG_ARGUMENTS, _TYPE)
_BAD_TYPE, _ODD_TYPE = Verdict(type_error, _TYPE), Verdict(type_error)
_NO_MEMBER = Verdict(unknown_attribute, _ATTRIBUTE)
ANNOTATION = Verdict(contradicted_annotation)
UNBOUND = Verdict(unbound_name)

# For each code, the first pattern that its message holds decides. None drops the diagnostic.
_TABLE: dict[str, tuple[tuple[str, Verdict | None], ...]] = {
    "missing-attribute": (
        # Stubs leave private names out, and a new attribute may be set on most objects.
        (r"^Unresolved|^Cannot|(?:attribute|member) `_|^Function|`\(|`def |`<super", None),
        (rf"^Module|^Class|{_OUTERMOST} has no", _NO_MEMBER),
        (r"^Object of type `(?!object|Self@)[\w\[\], ]+` has", _NO_MEMBER),
        (r"`Self@", Verdict(unknown_attribute)),
    ),
    "missing-module-member": (
        (r"member `_", None),
        ("", Verdict(unknown_attribute, ("ImportError",))),
    ),
    "missing-union-attribute": ((r"on `None` in", Verdict(null_dereference)),),
    **dict.fromkeys(
        """missing-argument unknown-argument too-many-positional-arguments
        parameter-already-assigned positional-only-parameter-as-kwarg""".split(),
        # `mmap` has a signature for each platform, and ty holds a call against them all.
        ((r"`__init_subclass__`|`object\.|`mmap\.__", None), ("", _BAD_CALL)),
    ),
    "no-matching-overload": ((_STRICT_OVERLOADS, _BAD_CALL), ("", ANNOTATION)),
    "invalid-argument-type": (
        (r"^Argument is incorrect", ANNOTATION),
        # The functional form of an enumeration takes a mapping too.
        (r"`names` of `\w+\(\)`.* found `\w*(?:[Dd]ict|Mapping)", None),
        # A container takes whatever it is given.
        (r"bound method `(?:list|dict|set|deque|defaultdict)\.", ANNOTATION),
        (rf"Expected {_CHECKED_AT_RUN_TIME}[^`]*`, found {_ONE_TYPE}", _BAD_TYPE),
        (rf"Expected `Sized`, found {_OUTERMOST}", _BAD_TYPE),
        (rf"`(?:str|bytes)\.\w+` is incorrect: .* found {_ONE_TYPE}", _BAD_TYPE),
        (rf"key of type {_ONE_TYPE} on object of type `(?:list|str|tuple|Literal)", _BAD_TYPE),
        (rf"Expected `(?!bool|int)[^`]*`, found (?!`None){_ONE_TYPE}", _ODD_TYPE),
        ("", ANNOTATION),
    ),
    "unsupported-operator": (
        (rf"type {_ONE_TYPE}(?: and {_ONE_TYPE})?$", _BAD_TYPE),
        (r"type .*(?:[|&]|`object`|`Sized`)", ANNOTATION),
        ("", _ODD_TYPE),
    ),
    **dict.fromkeys(
        ("not-iterable", "not-subscriptable", "not-callable", "invalid-await", "invalid-raise"),
        ((r"may not", ANNOTATION), (_OUTERMOST, _BAD_TYPE), ("", ANNOTATION)),
    ),
    "invalid-context-manager": ((_OUTERMOST, _BAD_TYPE),),
    "invalid-assignment": (
        (
            r"^Cannot assign to a subscript on an object of type `(?:str|tuple|Literal)[^`|]*`",
            _BAD_TYPE,
        ),
        (r"values to unpack", _ODD_TYPE),
        ("", ANNOTATION),
    ),
    "index-out-of-bounds": (("", Verdict(off_by_one)),),
    "abstract-class-instantiation": (("", Verdict(BROKEN_OVERRIDE, _TYPE)),),
    **dict.fromkeys(
        ("invalid-dataclass-field-order", "duplicate-base", "inconsistent-mro"),
        (("Unknown", None), ("", Verdict(MISUSED_CONSTRUCT, _TYPE))),
    ),
    "redundant-condition": ((r"Did you mean to call", Verdict(constant_condition)),),
    "possibly-unresolved-reference": (("", UNBOUND),),
    **dict.fromkeys(
        """invalid-explicit-return invalid-implicit-return invalid-parameter-default
        invalid-typed-dict-key missing-typed-dict-key invalid-yield""".split(),
        (("", ANNOTATION),),
    ),
}
CODES = frozenset(_TABLE)
# What the standard library has, and takes, changes from one release to the next.
BY_VERSION = (unknown_attribute, WRONG_ARGUMENTS)


def verdict_on(diagnostic: Diagnostic) -> Verdict | None:
    choices = _TABLE.get(diagnostic.code, ())
    return next((each for pattern, each in choices if re.search(pattern, diagnostic.message)), None)


def is_about_built_ins(diagnostic: Diagnostic) -> bool:
    """Any other annotation may name a base class, or leave out what the object also is."""
    return bool(
        re.search(rf"{_OUTERMOST}|`{_BUILT_IN}\.|`(?:sum|round|sorted)`", diagnostic.message)
    )


def is_plain_misuse(diagnostic: Diagnostic) -> bool:
    """Overloads trip on type variables, and what may be awaited is often declared loosely."""
    is_subtle = diagnostic.code in ("no-matching-overload", "invalid-await")
    return is_about_built_ins(diagnostic) and not is_subtle
