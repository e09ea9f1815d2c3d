"""The grammar, and the valid or customary text that it has to be helped over."""

import re
from collections.abc import Iterator

from aigi_analyzers.languages.treesitter.parsing import Grammar
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Source

BASH = Grammar("tree_sitter_bash")
# Rough, for the limits alone. Quotes may hold a command, so their brackets are counted.
# This grammar does not recover at a semicolon, so that counts for nothing.
NOT_CODE = regex(r"(?<!\S)#[^\n]*|\\.|;|\[[^][\n]{0,40}\]")
# `<your key>` is a blank to fill in. A redirection has a space before its `>`.
_BLANK = regex(r"(?<!<)<([A-Za-z](?:[\w .:/@-]{0,60}\w)?)>(?![>&])")
_BATS_TEST = regex(r"""^@test +(?:"[^\n]*"|'[^\n]*'|\w+) +\{""", re.MULTILINE)
# The grammar may take these for the environment of the next line's command.
_SETTING = r"""\w++=(?:[^\s"'`;&|()\\]++|"[^"\n]*+"|'[^'\n]*+')*+"""
_SETTINGS = regex(rf"^[ \t]*+{_SETTING}(?:[ \t]++{_SETTING})++(?=[ \t]*+$|[ \t]++#)", re.MULTILINE)
_STUMBLES = (
    # After another redirection, or a compound command, only a file may be read.
    (regex(r"(\b(?:done|fi|esac)[ \t]+|>[ &]?[\w/]{1,40}[ \t]+)<<<"), r"\1<"),
    (regex(r"\b10#(?=\$)"), ""),
    (regex(r"<>"), ">"),
    (regex(r"(?<== )~(?= )"), "_"),
    # A pattern of `case` that mixes quotes and wildcards.
    (
        regex(r"""(?m)^([ \t]*+)(?=[^\s()]{0,40}['"])[^\s()=$#]{0,40}[*?][^\s()$]{0,40}\)"""),
        r"\1_*)",
    ),
    (regex(r"(?<=[\w/\]*])\$(?=[\s|/;)])"), "_"),
    (regex(r"(\bfor[ \t]+\w+)[ \t]+do\b"), r"\1; do"),
    (regex(r"(\bfi|\bdone|\besac|[ \t]\]\]?)[ \t]+(?=(?:then|do|done|fi)\b|\})"), r"\1; "),
)


def readings(source: Source) -> Iterator[tuple[Grammar, str]]:
    text = _BLANK.sub(lambda found: "your_" + re.sub(r"\W", "_", found[1]), source.text) + "\n"
    text = _SETTINGS.sub(r"\g<0>;", _BATS_TEST.sub("@test() {", text))
    yield BASH, text
    eased = text
    for stumble, plainer in _STUMBLES:
        eased = stumble.sub(plainer, eased)
    if eased != text:
        yield BASH, eased
