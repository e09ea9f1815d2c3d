"""Mask what looks like a secret, in text that has no findings to go by."""

import re

from aigi_analyzers.regexes import regex

MASK = "********"
_BY_SIGHT = regex(
    r"""(?i:pass(?:word|wd)?|pwd|secret|token|api_?key|private_?key|credentials?)\w{0,20}["']?\s{0,3}
        (?::\s{0,3}\w{1,20}\s{0,3})?[:=]{1,3}\s{0,3}[bf]?["'`](?P<named>[^"'`\s]{6,})
    | ://[^/\s:@]{0,80}:(?P<in_url>[^/\s@{$]{3,})@
    | (?P<random>(?<![\w+/-])(?=[\w+/-]{0,60}\d)(?=[\w+/-]{0,60}[A-Z])[\w+/-]{32,}|\bAKIA\w{16})""",
    re.VERBOSE,
)


def masked_by_sight(text: str) -> str:
    return _BY_SIGHT.sub(lambda found: found[0].replace(found[found.lastgroup or 0], MASK), text)
