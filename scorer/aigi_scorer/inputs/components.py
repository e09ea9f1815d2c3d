"""The scripts that a saved Vue or Svelte file runs, apart from those that its markup shows."""

import re

from aigi_analyzers.regexes import regex

COMPONENTS = ("vue", "svelte")
# Svelte's attributes may be expressions. A tag with a function among them only loads a file.
_SCRIPT = r"""(?P<script><script(?:\s(?:"[^"]{0,400}+"|\{[^{}>]{0,400}+\}|[^<>{]){0,400}+)?(?<!/)>
    (?:[^<]++|<(?!/script))*+(?:</script\s*+>)?)"""
_COMMENT = r"<!--(?:[^-]++|-(?!->))*+"
_GENERATORS_TAG = regex(r"<%[\s=_-]|\{%[\s-]|\{\{~?[#/]\w")
_PARTS = {
    "vue": regex(rf"{_COMMENT} | {_SCRIPT} | <(?P<block>[a-z][\w-]*+)", re.VERBOSE),
    "svelte": regex(
        rf"""{_COMMENT} | {_SCRIPT} | [=:][ ]?"[^"\n]{{0,400}}+" | \{{@html\s++`[^`]*+""",
        re.VERBOSE,
    ),
}


def is_scaffold(scripts: str) -> bool:
    """A generator makes components from it. Otherwise a compiler reads it as it stands."""
    return _GENERATORS_TAG.search(scripts) is not None


def only_scripts(text: str, language: str) -> str:
    """Every line keeps its number."""
    pieces: list[str] = []
    copied = position = 0
    while part := _PARTS[language].search(text, position):
        position = part.end()
        if part["script"]:
            pieces += ["\n" * text.count("\n", copied, part.start()), part[0]]
            copied = position
        elif part.lastgroup == "block":
            if (end := _end_of_block(part)) is None:
                # Where the markup ends is unknown, so it may hide nothing.
                return text
            position = end
    return "".join([*pieces, "\n" * text.count("\n", copied)])


def _end_of_block(opening: re.Match[str]) -> int | None:
    """Vue runs no script that stands within a template, or within a block such as `<docs>`."""
    tags = rf"""{_COMMENT}|<(?P<end>/?){opening["block"]}(?![\w-])(?P<rest>(?:"[^"]*+"|[^<>])*+)"""
    depth = 0
    for tag in re.compile(tags).finditer(opening.string, opening.start()):
        if tag["rest"] is not None:
            depth += -1 if tag["end"] else not tag["rest"].endswith("/")
            if not depth:
                return tag.end()
    return None
