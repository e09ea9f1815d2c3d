"""Code of ours under another language's tag, which must not keep it from being scored."""

import re
from collections.abc import Sequence

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import (
    COMPILED,
    SCRIPTED,
    SCRIPTS,
    family,
    is_code,
    is_known,
    language_of_shebang,
)
from aigi_scorer.inputs.language_detection import content
from aigi_scorer.inputs.language_detection.content import SURE
from aigi_scorer.inputs.language_detection.sample import Sample

# A short excerpt of these may well parse as one of ours, and show one of its patterns.
_LIKE_PYTHON = ("gdscript", "julia", "mojo", "cython", "sage", "starlark", "bazel")
_LIKE_JAVASCRIPT = ("zig", "dart", "solidity", "qml", "groovy")
# In these a statement ends in a semicolon, or there are no calls at all.
_NO_BARE_CALLS = "java c cpp csharp rust php sql html css dockerfile".split()
# Their values may look like calls.
_FREE_FORM = ("ini", "dot", "regex", "pseudocode")
# In these `name = value` is at home.
_ASSIGNS = ("toml", "output", "latex")
# Prose, scripts and pages do quote code.
_QUOTES_CODE = ("markdown", "rst", "yaml", "html", "xml", "pseudocode")
_WIDTH = 200
_QUOTED = regex(
    r"""(?P<comment>\#|//).* | /\*(?s:.*?)(?:\*/|\Z)
    | (?P<character>'(?:[^'\\\n]|\\.\w*+)')
    | '(?:[^'\\\n]|\\.)*+'? | "(?:[^"\\\n]|\\.)*+"? | `[^`]*+`?""",
    re.VERBOSE,
)
# The patterns see a comment as its mark, a string as its two quotes, and a character as `0`.
_COMMON = (
    r"^(?:if|for|while|with) .*: *+#?$",  # A header that ends in a colon.
    r"\w ?[\[(][^\n(\[]{1,80} for \w|\[[^\n\[]{1,80} for \w",  # A comprehension.
    r"\S if [^\n;]{1,200} else \S",  # A conditional expression.
    r"[=(,\[] ?(?:True|False)\b(?![.:(])",
    r"\[:,|, ?:[\],]",  # A slice of several dimensions.
)
_HASH_COMMENT = r"(?:^| )#$"
_SNAKE_CASE = r"^[a-z]++_\w++(?:, \w++)*+ = |\.[a-z]++_\w++\("
_AT_HOME = {
    "ruby": r"\b(?:nil|true|false|require|puts|[A-Z]\w*+\.[a-z])|\.\w++ ?[|{]"
    r"|\.(?:new|each|map|sort|length|size|first|last|to_[sifah])\b(?!\(\))",
    "lua": r"\b(?:nil|true|false|require|i?pairs|to(?:string|number)|setmetatable|pcall)\b|--"
    r"|\b(?:vim|game|workspace|script|love|ngx|redis|io|math|string|table)\.|\.new\(",
}
_CALL_ON_A_VALUE = regex(r"\w\([^()\n]{0,80}[A-Za-z_]")

# In these, too, a few lines may hold `print(x)` and keyword arguments.
_CALLS_LIKE_PYTHON = (*_LIKE_PYTHON, "r", "matlab", "ruby", "lua", "kotlin", "scala", "pseudocode")


def ours_despite(tag: str, sample: Sample) -> str | None:
    """Our language, if the content is plainly in one."""
    if sample.seen:
        return _by_telling_patterns(sample, tag) or _despite_a_fault(sample, tag)
    tests = (_by_hints_of_python, _by_plain_statements, _by_misfits, _by_refusal)
    return next(filter(None, (test(sample, tag) for test in tests)), None)


def is_rather_python(tag: str, sample: Sample, hinted: str | None) -> bool:
    """For a block that could be either. The tag needs the prose or the code to back it."""
    if tag not in ("ruby", "lua", "go") or hinted == tag or sample.points(tag):
        return False
    is_likely = hinted == "python" or acts_with_no_sign_of(sample.lines, tag)
    return is_likely and content.has_syntax(sample.lines) and sample.parses("python")


def is_shell_despite(tag: str, sample: Sample) -> bool:
    """The grammar accepts nearly any words, so the looks must leave no doubt."""
    if tag in _QUOTES_CODE or tag in SCRIPTS or not sample.lines:
        return False
    if language_of_shebang(sample.lines[0]) == "shell":
        return sample.is_valid("shell")
    if sample.seen != "shell" or not is_known(tag) or tag in ("ini", "toml"):
        return False
    is_plain = sample.points("shell") > SURE or content.is_commands(sample.lines)
    return is_plain and tag != "output" and not sample.points(tag) and sample.is_valid("shell")


def _by_telling_patterns(sample: Sample, tag: str) -> str | None:
    for language in sample.candidates():
        is_alike = tag in (_LIKE_PYTHON if language == "python" else _LIKE_JAVASCRIPT)
        points, needed = sample.points(language), 2 * SURE + 1 if is_alike else SURE
        if points >= needed and points > sample.points(tag) and sample.is_valid(language):
            return language
    return None


def _despite_a_fault(sample: Sample, tag: str) -> str | None:
    """What does not parse is ours only if nothing else shows, under a tag for data or output."""
    seen = sample.seen or ""
    if seen not in SCRIPTED or is_code(tag) or tag in _QUOTES_CODE:
        return None
    others = sample.points(*(set(sample.evidence) - set(family(seen))))
    overwhelming = sample.points(seen) > 2 * SURE and others < SURE and not sample.points(tag)
    return seen if overwhelming and not content.kind_of_text(sample.lines) else None


def _by_hints_of_python(sample: Sample, tag: str) -> str | None:
    only_python = sample.points("python") > 1 and not sample.points(tag)
    is_python = only_python and tag not in _CALLS_LIKE_PYTHON and sample.is_valid("python")
    return "python" if is_python else None


def _by_plain_statements(sample: Sample, tag: str) -> str | None:
    """Calls and assignments that show no language, where the tagged one has no place for them."""
    is_command_or_data = tag == "shell" or not is_code(tag)
    needs_call = tag in _ASSIGNS or not is_command_or_data
    if tag in _FREE_FORM or not content.acts(sample.lines, needs_call):
        return None
    if tag in _NO_BARE_CALLS:
        return None if any(";" in line for line in sample.lines) else sample.guess()
    if is_command_or_data:
        return sample.guess()
    return "python" if _is_made_up(tag) and sample.guess() == "python" else None


def _by_misfits(sample: Sample, tag: str) -> str | None:
    if (
        sample.points(tag) > (tag in COMPILED)
        or not content.sample(sample.lines)
        or not is_out_of_place(sample.lines, tag)
    ):
        return None
    language = sample.guess()
    return language if language and sample.parses(language) else None


def _by_refusal(sample: Sample, tag: str) -> str | None:
    """The tagged language's own grammar refuses it, and a scripted one takes it as it stands."""
    if tag not in COMPILED or sample.points(*family(tag)) >= SURE or sample.parses(tag):
        return None
    language = sample.guess()
    is_shown = language == "python" or sample.points("javascript") > sample.points(*family(tag))
    is_plain = (
        language and content.has_syntax(sample.lines) and not content.kind_of_text(sample.lines)
    )
    return language if is_shown and is_plain and sample.parses(language or "") else None


def _is_made_up(tag: str) -> bool:
    return not is_known(tag) and tag not in (*_CALLS_LIKE_PYTHON, *_LIKE_JAVASCRIPT)


_POSITIONAL = (
    *_COMMON,
    r"[(,] ?[a-z_]\w*+=[^=>~]",  # A keyword argument.
    r"[=(,\[] ?None\b(?![.:(])",
    r"(?:= |^|\[)\([^()\[{\n]{1,80},",  # A tuple.
    r"(?<![\w%])[rfb](?:\"\"|'')",  # A string with a prefix.
    r"^let [\w$]++ = |^import [\w.]+$",
)

_MISFITS = {
    "go": (*_POSITIONAL, "#", "''", _SNAKE_CASE, r"= [\[{]", r" [=!]== | => |^print\("),
    "ruby": (
        *_POSITIONAL,
        r"^(?://|(?:const|var) [\w$]++ = )| !== |= \{\d++,",
        r"(?<![\w.])(?:len|range|str|int|float|list|dict|isinstance|input|round|sorted|zip)\(",
        r"\.append\(",
        # Ruby allows these, and nobody writes them: empty brackets, and a class that is called.
        r"(?<!super)(?<=\w)\(\)|= (?!Integer|Float|String|Array|Rational|BigDecimal)[A-Z]\w+\(",
        r"^print\((?![\w.]*\.\w+\))",
    ),
    "lua": (*_POSITIONAL, r"^#| #$|= \[(?![\[=])|!=|===|[-+*]= "),
    **dict.fromkeys(("java", "csharp"), (r"^let [\w$]++ = | [=!]== ",)),
    **dict.fromkeys(("php", "perl"), (*_COMMON, r"^[a-z_][\w.]*+(?:, \w++)*+ = ")),
    **dict.fromkeys(("kotlin", "swift", "scala"), (*_COMMON, _HASH_COMMENT, _SNAKE_CASE, "''")),
    **dict.fromkeys(("dart", "groovy"), (*_COMMON, _HASH_COMMENT, _SNAKE_CASE)),
    "r": _COMMON[:-1],
}


def is_out_of_place(lines: Sequence[str], language: str) -> bool:
    """Whether the code holds something that is not written in that language."""
    if language not in _MISFITS:
        return False
    shown = _bare(lines)
    return any(re.search(pattern, shown, re.MULTILINE) for pattern in _MISFITS[language])


def acts_with_no_sign_of(lines: Sequence[str], language: str) -> bool:
    """Whether values are passed to calls, with none of the small habits of that language."""
    shown = _bare(lines)
    return (
        language in _AT_HOME
        and _CALL_ON_A_VALUE.search(shown) is not None
        and not re.search(_AT_HOME[language], shown)
    )


def _bare(lines: Sequence[str]) -> str:
    code = _QUOTED.sub(_emptied, "\n".join(lines))
    return "\n".join(line.strip()[:_WIDTH] for line in code.split("\n"))


def _emptied(quoted: re.Match[str]) -> str:
    if quoted["character"]:
        return "0"
    return quoted["comment"] or {'"': '""', "'": "''", "`": '""'}.get(quoted[0][0], " ")
