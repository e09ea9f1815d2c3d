"""Rewrite the valid code that the grammars are known to stumble on."""

import re

from aigi_analyzers.languages.c.lexing import MACRO_NAME, edited, masked
from aigi_analyzers.regexes import regex

# The grammars accept these, but as something else: a class becomes a function.
_MARKED_CLASS = regex(
    rf"\b(?:class|struct)\s++((?:{MACRO_NAME}(?:\([^()]*+\))?\s++){{1,3}})"
    r"(?=(?!final\b)\w++\s*+(?:final\s*+)?(?:\{|:(?!:)))"
)
# With the star, the grammar reads `char *name(a) int a; { ... }` as a prototype and a block.
_OLD_DEFINITION = regex(
    r"(?<!\*)(\*++)(?=\s*+\w++\s*+\([\w\s,]++\)\s*+\w++[\s*]++\w[^;{}()]{0,80};)"
)
_REWRITES = {
    r"\bthis\s++(?=(?:const\s++)?auto\b)": "",
    r"\b(?:public|protected|private)\s++(?:slots|Q_SLOTS)\s*+:|\b(?:signals|Q_SIGNALS):": "public:",
    r"(?<=\bnew )const\b": "",
    r"\bemit\s++(?=\w)": "",
    r"(?<=[\w'])\s\.\.\.\s(?=[\w'][^,()\n]{0,40}[]:])": "+",  # case 1 ... 5:
    r"(?:->|(?<!\d)\.)\*(?=\s*+\w)": ".",  # a pointer to a member
    r"->\*(?=\s*+\()": "+",
    r"\b\w++::(?=\*)": "",
    r"(?:(?<=\.)|(?<=->))operator\s*+(?:\(\)|[^\w\s(]{1,3})": "operator_",
    r"(?<=[\w>])\s*+\*++(?=\s*+\[[^]])": "",  # new Node*[count]
    r"=\s*+\{\s*+\}(?=\s*+[,)])": "= 0",
    r"\busing\s++\w++::operator\s*+\(\)\s*+\.\.\.\s*+;": "",
    r"(?<=\))\s++static(?=\s*+(?:\{|->))": "",
    r"\bextern\s++(?=template\b)": "",
    r"(?m)^(?:export\s++)?(?:import|module)\b[\w \t.:<>]{0,80};|^export\b": "",
    r"\\(?=\n)": "",
}


def clarified(text: str) -> str:
    """Less what would be misread with no error."""
    mask = masked(text)
    found = (*_MARKED_CLASS.finditer(mask), *_OLD_DEFINITION.finditer(mask))
    return edited(text, [(*each.span(1), " ") for each in found])


def eased(text: str) -> str:
    mask = masked(text)
    found = ((each, new) for old, new in _REWRITES.items() for each in re.finditer(old, mask))
    return edited(text, [(*each.span(), new) for each, new in found])
