"""Why we and lizard may list or count a function differently. The first that fits is taken."""

from typing import NamedTuple


class Cause(NamedTuple):
    reason: str
    languages: str
    gap: str
    """A pattern for the gaps that it can account for."""
    syntax: str
    """A pattern that the function's text must hold."""
    in_file: str = ""
    """One that its file must hold."""


_C, _ANY = "c cpp", "c cpp csharp go java rust"
_DIRECTIVE = r"^\s*#\s*(?:if|elif)"
_ASSERTION = r"(?i)assert"
_DECIDING_MACRO = r"^\s*#\s*define\b(?:.*\\\n)*.*(?:&&|\|\||\?|\bif\b)"

LISTS = (
    Cause("we list a macro that branches", _C, "we: .*function", r"\A\s*#\s*define"),
    Cause(
        "we list a method of a class within a function",
        "cpp csharp java",
        "we: inner function",
        r"\A[^=\[]*?\w\s*\([^;]*?\)[\w\s]*\{",
    ),
    Cause("we list a closure", _ANY, "we: inner function", r"->|=>|\||\]|delegate"),
    Cause("we list a closure", _ANY, "we: function", r"\A.*(?:->|\|.*\||\]\s*\(|\(.*=>)"),
    Cause(
        "lizard loses its place where `#if` arms open one brace twice",
        _C,
        "we: function",
        "",
        in_file=rf"{_DIRECTIVE}.*\n(?:[^#].*\n|\n)*?.*\{{\n\s*#\s*else",
    ),
    Cause("lizard lists what `#if 0` leaves out", _C, "lizard: function", "", r"^#\s*if 0"),
    Cause("WE MISS a definition in the style of K&R", _C, "lizard: function", r"\A.*\)\n.*;\n"),
)
COUNTS = (
    Cause("an assertion is one decision to us", _ANY, "we: more assert", _ASSERTION),
    Cause("lizard counts the operators in an assertion", _ANY, "lizard: more and, or", _ASSERTION),
    Cause("an `#if` is an `if` to us", "c cpp csharp", "we: more if|lizard: more #if", _DIRECTIVE),
    Cause("we expand the file's own macros", _C, "we: more .*", "", _DECIDING_MACRO),
    Cause("lizard skips a constructor's initialisers", "cpp", r"we: more .*", r"\)\s*:\s*\w+[({]"),
    Cause("lizard counts `where`", "rust", "lizard: more where", r"\bwhere\b"),
    Cause("lizard counts `?Sized`", "rust", r"lizard: more \?", r"\?Sized"),
    Cause("lizard counts `impl ... for`", "rust", "lizard: more loop", r"\bimpl\b.*\bfor\b|for<"),
    Cause("a guard is part of its case to us", "rust", "lizard: more if", r"\bif\b.*=>"),
    Cause(
        "an `if` that gives a value is a `?:` to us",
        "rust",
        r"we: more \?|lizard: more if",
        r"[=(,:]\s*if\b",
    ),
)
CAUSES = (*LISTS, *COUNTS)
