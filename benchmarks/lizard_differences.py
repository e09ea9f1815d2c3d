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
_NO_NAME = r"\A.*\b(?:new|lock)\b"

LISTS = (
    Cause("we list closures", _ANY, "we: closure", ""),
    Cause("we list a property's accessors", "csharp", "we: accessor", ""),
    Cause("we list a macro that branches", _C, "we: .*function", r"\A\s*#\s*define"),
    Cause("we list functions within functions", "cpp csharp java", "we: inner function", ""),
    Cause(
        "lizard loses its place where two arms of `#if` open one brace",
        _C,
        "we: function",
        "",
        r"\{.*\n\s*#\s*else",
    ),
    Cause("lizard lists what `#if 0` leaves out", _C, "lizard: function", "", r"^#\s*if 0"),
    Cause("lizard takes `new` or `lock` for a name", "csharp", "lizard: function", _NO_NAME),
    Cause("lizard lists what `macro_rules!` holds", "rust", "lizard: function", "", "macro_rules!"),
    Cause("we leave out an arm of `#if`", "csharp", "lizard: function", "", r"^\s*#\s*else"),
    Cause("we miss a definition in K&R's style", _C, "lizard: function", r"\A.*\)\n.*;\n"),
)
COUNTS = (
    Cause("lizard counts a closure's decisions in its host", _ANY, "inner decisions", ""),
    Cause("an assertion is one decision to us", _ANY, "we: more assert", _ASSERTION),
    Cause("lizard counts within an assertion", _ANY, r"lizard: more (and, or|\?)", _ASSERTION),
    Cause("an `#if` is an `if` to us", _C, "we: more if|lizard: more #if", _DIRECTIVE),
    Cause("we read one arm of `#if`", "c cpp csharp", "lizard: more [^?]*", _DIRECTIVE),
    Cause("we expand the file's own macros", _C, "we: more .*", "", _DECIDING_MACRO),
    Cause("we take a `foreach` macro for a loop", _C, "we: more loop", r"(?i)\wfor_?each"),
    Cause(
        "lizard skips a constructor's initialisers", "cpp", "we: more .*|total", r"\)\s*:\s*\w+\("
    ),
    Cause("lizard does not count `foreach`", "csharp", "we: more loop", r"\bforeach\b"),
    Cause("lizard counts a nullable type's `?`", "csharp", r"lizard: more \?", r"[\w>\]]\?"),
    Cause("lizard skips a switch that gives a value", "csharp", "we: more case", r"\bswitch\s*\{"),
    Cause("lizard counts `where`", "rust", "lizard: more where", r"\bwhere\b"),
    Cause("lizard counts `?Sized`", "rust", r"lizard: more \?", r"\?Sized"),
    Cause("lizard counts `&&` in a type", "rust", "lizard: more and, or", r":\s*&&"),
    Cause("lizard counts `impl ... for`", "rust", "lizard: more loop", r"\bimpl\b.*\bfor\b|for<"),
    Cause("a guard is part of its case to us", "rust", "lizard: more if", r"\bif\b.*=>"),
    Cause(
        "an `if` that gives a value is a `?:` to us",
        "rust",
        r"we: more \?|lizard: more if",
        r"(?:[-+*=(,:]|return)\s*if\b",
    ),
)
CAUSES = (*LISTS, *COUNTS)
