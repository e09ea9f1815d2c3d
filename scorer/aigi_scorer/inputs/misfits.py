"""Constructs of ours that another language has no place for.

Too common to say which language a few lines are in, they still say which they are not in.
"""

import re
from collections.abc import Sequence

_WIDTH = 200
_QUOTED = re.compile(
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
    r"[(,] ?[a-z_]\w*+=[^=>~]",  # A keyword argument.
    r"[=(,\[] ?(?:None|True|False)\b(?![.:(])",
    r"= \([^()\[{\n]{1,80},",  # A tuple.
    r"\[:,|, ?:[\],]",  # A slice of several dimensions.
    r"(?<![\w%])[rfb](?:\"\"|'')",  # A string with a prefix.
    r"^let [\w$]++ = ",
)
_MISFITS = {
    "go": (*_COMMON, "#", "''", r"= [\[{]", r" [=!]== | => "),
    "ruby": (
        *_COMMON,
        r"^(?://|(?:const|var) [\w$]++ = )| !== ",
        r"(?<![\w.])(?:len|range|str|int|list|dict|isinstance)\(",
    ),
}


def is_out_of_place(lines: Sequence[str], language: str) -> bool:
    """Whether the code holds something that is not written in that language."""
    if language not in _MISFITS:
        return False
    code = _QUOTED.sub(_emptied, "\n".join(lines))
    shown = "\n".join(line.strip()[:_WIDTH] for line in code.split("\n"))
    return any(re.search(pattern, shown, re.MULTILINE) for pattern in _MISFITS[language])


def _emptied(quoted: re.Match[str]) -> str:
    if quoted["character"]:
        return "0"
    return quoted["comment"] or {'"': '""', "'": "''", "`": '""'}.get(quoted[0][0], " ")
