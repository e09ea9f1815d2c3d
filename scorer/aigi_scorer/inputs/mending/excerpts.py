"""Signs that code which parses is still only a part of its file."""

import re
from collections.abc import Sequence
from itertools import accumulate

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import SCRIPTED
from aigi_scorer.inputs.mending.lines import Line
from aigi_scorer.inputs.mending.masking import IN_STRING, depth_change, masked

_PART = r"(?:code|methods|functions|imports|implementation|class|file|logic|component|tests|routes)"
_LEFT_OUT = regex(
    r"\s*+\{?(?:#|//|/\*)[\s(\[]*+(?:(?:\.{3}|…)(?:\W*$|\s?\(|.*(?:\.{3}|…)\W*$)"
    r"|\W*+(?:the )?(?:rest of|remaining|existing|previous|other|your existing) "
    rf"(?:\w+ ){{0,2}}{_PART}(?:\W*$| (?:here|goes|as|remains?|stays?)\b)"
    r"|.*\b(?:(?:remains?|stays?) (?:the same|unchanged)|omitted for brevity)\W*$)",
    re.IGNORECASE,
)
_LEAVES = regex(r"\s*+(?:return|yield)\b(?!\s?:)")
_DEFINES = regex(r"\b(?:def|function)\b|=>|^\s*+(?!if|for|while|switch|catch)\w.*\)[^()]*\{")
_STATEMENT = r"(?:if|for|while|switch|return)\b|[\w.:>-]+!?\(.*\);$"
_MEMBER = (
    r"(?:public|private|protected)\b(?!.*\b(?:class|interface|enum|record|struct|delegate)\b).*[(;]"
)
# Outside all brackets, these show that the function or the class around them was left out.
_NEEDS_CONTAINER = {
    "java": rf"{_STATEMENT}|{_MEMBER}|[\w<>\[\], ]+ = ",
    "csharp": _MEMBER,
    "go": rf"{_STATEMENT}|[\w, ]+ := |\w+\.\w+\(",
    "rust": r"(?:if|for|while|match|return|let)\b|println!|(?:pub )?fn \w+\(&(?:mut )?self",
    **dict.fromkeys(("c", "cpp"), r"(?:if|for|while|switch|return)\b|[a-z][\w.>-]*\(.*\);$"),
}
_LONGEST = 200


def is_excerpt(lines: Sequence[Line], language: str) -> bool:
    """It is indented, says that code is left out, or has no function or class to stand in."""
    masks = masked(lines, language)
    code = [mask for mask in masks if mask.strip(f" \t{IN_STRING}")]
    comments = (line for line, mask in zip(lines, masks, strict=True) if not mask.strip(" \t{}"))
    return (
        (language != "shell" and bool(code) and all(mask[0] in f" \t{IN_STRING}" for mask in code))
        or any(_LEFT_OUT.match(line.text[:_LONGEST]) for line in comments)
        or _lacks_its_container(code, language)
    )


def _lacks_its_container(code: list[str], language: str) -> bool:
    heads = [mask[:_LONGEST] for mask in code]
    if language in SCRIPTED:
        return any(map(_LEAVES.match, heads)) and not any(map(_DEFINES.search, heads))
    if language not in _NEEDS_CONTAINER:
        return False
    depths = accumulate(map(depth_change, code), initial=0)
    outermost = (head.strip() for head, depth in zip(heads, depths, strict=False) if not depth)
    return any(re.match(_NEEDS_CONTAINER[language], mask) for mask in outermost)
