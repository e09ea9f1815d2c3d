"""Signs that code which parses is still only a part of its file."""

import re
from collections.abc import Sequence

from aigi_scorer.inputs.mending.lines import Line
from aigi_scorer.inputs.mending.masking import IN_STRING, masked

_PART = r"(?:code|methods|functions|imports|implementation|class|file|logic|component|tests|routes)"
_LEFT_OUT = re.compile(
    r"\s*+\{?(?:#|//|/\*)[\s(\[]*+(?:(?:\.{3}|…)(?:\W*$|\s?\(|.*(?:\.{3}|…)\W*$)"
    r"|\W*+(?:the )?(?:rest of|remaining|existing|previous|other|your existing) "
    rf"(?:\w+ ){{0,2}}{_PART}(?:\W*$| (?:here|goes|as|remains?|stays?)\b)"
    r"|.*\b(?:(?:remains?|stays?) (?:the same|unchanged)|omitted for brevity)\W*$)",
    re.IGNORECASE,
)
_LEAVES = re.compile(r"\s*+(?:return|yield)\b(?!\s?:)")
_DEFINES = re.compile(r"\b(?:def|function)\b|=>|^\s*+(?!if|for|while|switch|catch)\w.*\)[^()]*\{")
_LONGEST = 200


def is_excerpt(lines: Sequence[Line], language: str) -> bool:
    """It is indented, says that code is left out, or returns with no function to return from."""
    masks = [mask[:_LONGEST] for mask in masked(lines, language)]
    code = [mask for mask in masks if mask.strip() and mask[0] != IN_STRING]
    comments = (line for line, mask in zip(lines, masks, strict=True) if not mask.strip(" \t{}"))
    return (
        (bool(code) and all(mask[0].isspace() for mask in code))
        or any(_LEFT_OUT.match(line.text[:_LONGEST]) for line in comments)
        or (any(map(_LEAVES.match, code)) and not any(map(_DEFINES.search, code)))
    )
