"""Constructs of ours that another language has no place for.

Too common to say which language a few lines are in, they still say which they are not in.
"""

import re
from collections.abc import Sequence

from aigi_analyzers.regexes import regex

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
_POSITIONAL = (
    *_COMMON,
    r"[(,] ?[a-z_]\w*+=[^=>~]",  # A keyword argument.
    r"[=(,\[] ?None\b(?![.:(])",
    r"(?:= |^|\[)\([^()\[{\n]{1,80},",  # A tuple.
    r"(?<![\w%])[rfb](?:\"\"|'')",  # A string with a prefix.
    r"^let [\w$]++ = |^import [\w.]+$",
)
_HASH_COMMENT = r"(?:^| )#$"
_SNAKE_CASE = r"^[a-z]++_\w++(?:, \w++)*+ = |\.[a-z]++_\w++\("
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
_AT_HOME = {
    "ruby": r"\b(?:nil|true|false|require|puts|[A-Z]\w*+\.[a-z])|\.\w++ ?[|{]"
    r"|\.(?:new|each|map|sort|length|size|first|last|to_[sifah])\b(?!\(\))",
    "lua": r"\b(?:nil|true|false|require|i?pairs|to(?:string|number)|setmetatable|pcall)\b|--"
    r"|\b(?:vim|game|workspace|script|love|ngx|redis|io|math|string|table)\.|\.new\(",
}
_CALL_ON_A_VALUE = regex(r"\w\([^()\n]{0,80}[A-Za-z_]")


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
