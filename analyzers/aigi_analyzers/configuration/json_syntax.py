"""Whether JSON is well formed, in the dialect that its tool reads.

`json` gives the verdict, once what the dialect allows is blanked out. A JSON5 parser would also let
through bare keys and single quotes, which the tools that take comments refuse.
"""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from aigi_analyzers.configuration.document import Document, finding_at, quoted
from aigi_analyzers.results import Finding
from aigi_analyzers.source import LimitError

_TOKEN = re.compile(
    r""" "(?:[^"\\\n]++|\\.?)*+"?
    | (?P<comment>//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|\#[^\n]*+)
    | (?P<slot>\{[{%]|<%|\$\{?\w|[@%]{1,2}\w++[@%])
    | (?P<gap>\.\.\.|…|<\w)
    | \w++ | \S""",
    re.VERBOSE,
)
_TAKES_COMMENTS = re.compile(
    r"""(?:^|/)(?:(?:[tj]sconfig|appsettings|\.eslintrc|\.?babelrc|\.?devcontainer|\.swcrc)[^/]*
    | \.(?:vscode|zed|devcontainer)/.* | [^/]*(?:\.jsonc|-theme\.json|language-configuration\.json)
    | (?:deno|turbo|tslint|typedoc|tsdoc(?:-metadata)?|api-extractor|rush|nx|project|angular|launch
        |tasks|settings|keybindings|launchSettings|\.?cspell|pyrightconfig|wrangler|\.oxlintrc
        |\.jshintrc|\.markdownlint|renovate|opencode|bundleconfig|compilerconfig|libman|biome|global|host
        |local\.settings|ocelot|omnisharp|stylecop|firebase|bun)\.json)$""",
    re.VERBOSE,
)
# The tools that read these are known to refuse comments. Of other files it is not known.
_STRICT = re.compile(
    r"(?:^|/)(?:package(?:-lock)?|composer|bower|lerna|vercel|app|components|nest-cli)\.json$"
)
_OF_A_TOOL = re.compile(r"(?:^|/)\.\w[^/]*/")
# These may as well be YAML.
_EITHER_FORMAT = (".prettierrc", ".eslintrc")
_MEMBER = re.compile(r'(?:\s*+//.*+\n)*+\s*+"[^"\n]*+"\s*+:')
# A key such as "//" stands in for a comment.
_COMMENT_KEY = re.compile(r'"(?:[/#"]|_*comment)')
_BETWEEN_VALUES = re.compile(r"[ \n,]+")
# `json`'s messages in our words, by which a baseline knows the finding. The rest are of strings.
_EXPECTED = {
    "Expecting value": "a value",
    "Expecting property name enclosed in double quotes": "a key in double quotes",
    "Expecting ':' delimiter": "`:`",
    "Expecting ',' delimiter": "`,` or a closing bracket",
    "Extra data": "the end of the text",
}
_Tokens = list[re.Match[str]]


class _Dialect(NamedTuple):
    comments: bool
    last_commas: bool
    many_values: bool
    gaps: bool
    """What is left out may be what would make it well formed."""


def check(document: Document) -> Iterator[Finding]:
    text, name = document.source.text, document.source.name or ""
    if name.endswith(".json5") or document.is_sample or _is_plain(text):
        return
    if name.endswith(_EITHER_FORMAT) and not text.lstrip().startswith(("{", "/")):
        return
    is_cut_out = document.is_block and _MEMBER.match(text) is not None
    text = f"{{{text}\n}}" if is_cut_out else text
    tokens = list(_TOKEN.finditer(text))
    if _is_template(tokens, document):
        return
    dialect = _dialect_of(document, is_partial=is_cut_out or document.is_excerpt)
    tokens = [each for each in tokens if not (dialect.comments and each.lastgroup == "comment")]
    line_of = partial(bisect, [0, *(each.end() for each in re.finditer("\n", text))])
    try:
        _parse(_as_strict(tokens, dialect), many_values=dialect.many_values)
    except RecursionError:
        raise LimitError("nesting_depth", document.limits) from None
    except json.JSONDecodeError as error:
        tokens = [each for each in tokens if each.start() <= error.pos]
        if not dialect.gaps:
            line = line_of(tokens[-1].start())
            yield _fault(document, line, _complaint(error, tokens))
        del tokens[-1]
    for key in _repeated_keys(tokens):
        yield finding_at(
            "duplicate-key", line_of(key.start()), f"{quoted(key[0][1:-1])} is given twice"
        )


def _fault(document: Document, line: int, complaint: str) -> Finding:
    """Many readers take comments, or one value after another, and a name seldom says which."""
    name = document.source.name
    if name and not (document.is_block or _STRICT.search(name)) and _is_loosely_formed(document):
        message = f"only some readers take this: {complaint}"
        return finding_at("unverified-syntax", line, message, None, "low")
    return document.refusal("syntax-error", line, complaint)


def _is_loosely_formed(document: Document) -> bool:
    every = list(_TOKEN.finditer(document.source.text))
    tokens = [each for each in every if not each[0].startswith(("//", "/*"))]
    # In a program's own data, a last comma with no comment is more often a slip than a dialect.
    may_be_lax = len(tokens) < len(every) or bool(_OF_A_TOOL.search(document.source.name or ""))
    dialect = _Dialect(comments=True, last_commas=may_be_lax, many_values=True, gaps=False)
    try:
        if may_be_lax:
            _parse(_as_strict(tokens, dialect), many_values=False)
        else:
            for line in filter(str.strip, document.source.text.split("\n")):
                _parse(line, many_values=False)
    except (ValueError, RecursionError):
        return False
    return True


def _dialect_of(document: Document, *, is_partial: bool) -> _Dialect:
    source, name = document.source, document.source.name or ""
    is_lax = bool(_TAKES_COMMENTS.search(name) if name else '"compilerOptions"' in source.text)
    return _Dialect(
        comments=is_lax or document.is_block,
        last_commas=is_lax or is_partial,
        many_values=document.is_block or name.endswith((".jsonl", ".ndjson")),
        gaps=is_partial and not source.truncated,
    )


def _is_plain(text: str) -> bool:
    """The quick way, which nearly every file takes."""

    def distinct(members: list[tuple[str, object]]) -> None:
        if len(dict(members)) < len(members):
            raise ValueError("a key is repeated")

    try:
        json.loads(text, object_pairs_hook=distinct)
    except (ValueError, RecursionError):
        return False
    return True


def _is_template(tokens: _Tokens, document: Document) -> bool:
    """A template, or a block that has blanks to fill in or is not meant as JSON."""
    kinds = {each.lastgroup for each in tokens}
    first = next((each[0] for each in tokens if each.lastgroup != "comment"), "")
    is_loose = "gap" in kinds or first not in ("{", "[")
    return not first or "slot" in kinds or (document.is_block and is_loose)


def _as_strict(tokens: _Tokens, dialect: _Dialect) -> str:
    """The tokens alone, each at its own offset."""
    plain = [" "] * tokens[-1].end()
    for token in tokens:
        # A string that is not closed must not run on into the next line.
        plain[token.start() : token.end() + 1] = token[0] + "\n"
    for before, comma, bracket in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if comma[0] == "," and bracket[0] in "]}":
            if dialect.last_commas and before[0] not in "[{":
                plain[comma.start()] = " "
            else:
                # Left to itself, `json` blames the comma or the bracket, by Python's version.
                plain[bracket.start()] = "?"
    return "".join(plain)


def _parse(text: str, *, many_values: bool) -> None:
    # Python refuses to convert a very long integer.
    decoder = json.JSONDecoder(parse_int=str)
    if not many_values:
        decoder.decode(text)
        return
    end = len(text) - len(text.lstrip())
    while end < len(text):
        end = decoder.raw_decode(text, end)[1]
        end = between.end() if (between := _BETWEEN_VALUES.match(text, end)) else end


def _complaint(error: json.JSONDecodeError, read: _Tokens) -> str:
    last = read[-1]
    if error.msg not in _EXPECTED:
        return "a string is not closed, or holds a bad escape"
    if error.pos >= last.end():
        return "the JSON stops short of its end"
    if last.lastgroup == "comment":
        return "this file's JSON has no comments"
    if last[0] in "]}" and read[1:] and read[-2][0] == ",":
        return f"JSON allows no comma before `{last[0]}`"
    return f"expected {_EXPECTED[error.msg]}"


def _repeated_keys(tokens: _Tokens) -> Iterator[re.Match[str]]:
    """`json` shows that a key is repeated, but not where."""
    objects: list[set[str]] = []
    for token, following in pairwise(tokens):
        if token[0] == "{":
            objects.append(set())
        elif token[0] == "}":
            objects.pop()
        elif following[0] == ":" and objects:
            if token[0] in objects[-1] and not _COMMENT_KEY.match(token[0]):
                yield token
            objects[-1].add(token[0])
