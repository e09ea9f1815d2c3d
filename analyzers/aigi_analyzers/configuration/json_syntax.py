"""Whether JSON is well formed, in the dialect that its tool reads."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from aigi_analyzers.configuration.document import Document, Note, quoted
from aigi_analyzers.regexes import regex

_TOKEN = regex(
    r"""(?P<text>"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+")
    | (?P<value>(?:-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?|true|false|null|NaN
        |-?Infinity)(?![\w.]))
    | (?P<comment>//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|\#[^\n]*+)
    | (?P<slot>\{[{%]|<%|\$\{?\w|[@%]{1,2}\w++[@%])
    | (?P<gap>\.\.\.|…|<\w)
    | (?P<mark>[][{}:,])
    | (?P<other>"(?:[^"\\\n]++|\\.?)*+"?|\w++|\S)""",
    re.VERBOSE,
)
_TAKES_COMMENTS = regex(
    r"""(?:^|/)(?:(?:[tj]sconfig|appsettings|\.eslintrc|\.?babelrc|\.?devcontainer|\.swcrc)[^/]*
    | \.(?:vscode|zed|devcontainer)/.* | [^/]*(?:\.jsonc|-theme\.json|language-configuration\.json)
    | (?:deno|turbo|tslint|typedoc|tsdoc(?:-metadata)?|api-extractor|rush|nx|project|angular|launch
        |tasks|settings|keybindings|launchSettings|\.?cspell|pyrightconfig|wrangler|\.oxlintrc
        |\.jshintrc|\.markdownlint|renovate|opencode)\.json)$""",
    re.VERBOSE,
)
_MEMBER = regex(r'(?:\s*+//.*+\n)*+\s*+"[^"\n]*+"\s*+:')
# What may come next, in words, in each state of the reader.
_WANTED = {
    "value": "a value",
    "item": "a value",
    "key": "a key in double quotes",
    "colon": "`:`",
    "comma": "`,` or a closing bracket",
    "end": "the end of the text",
}


class _Dialect(NamedTuple):
    comments: bool
    last_commas: bool
    many_values: bool
    gaps: bool
    """What is left out may be what would make it well formed."""


def check(document: Document) -> Iterator[Note]:
    text, name = document.source.text, document.source.name or ""
    if name.endswith(".json5") or document.is_sample or _is_plain(text):
        return
    is_cut_out = document.is_block and _MEMBER.match(text) is not None
    tokens = list(_TOKEN.finditer(f"{{{text}\n}}" if is_cut_out else text))
    if not _is_sketch(tokens, document):
        is_partial = is_cut_out or document.is_excerpt
        reader = _Reader(_dialect_of(document, is_partial=is_partial), document)
        yield from reader.read(tokens)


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


def _is_sketch(tokens: list[re.Match[str]], document: Document) -> bool:
    """A template, or a block that has blanks to fill in or is not meant as JSON."""
    kinds = {each.lastgroup for each in tokens}
    first = next((each[0] for each in tokens if each.lastgroup != "comment"), "")
    is_loose = "gap" in kinds or first not in ("{", "[")
    return not first or "slot" in kinds or (document.is_block and is_loose)


class _Reader:
    def __init__(self, dialect: _Dialect, document: Document) -> None:
        self._dialect, self._document = dialect, document
        self._open: list[set[str] | None] = []
        """The keys so far of each open object. None for an array."""
        self._state, self._previous = "value", ""

    def read(self, tokens: list[re.Match[str]]) -> Iterator[Note]:
        line, counted = 1, 0
        for token in tokens:
            line, counted = line + token.string.count("\n", counted, token.start()), token.start()
            if token.lastgroup == "comment" and self._dialect.comments:
                continue
            if self._is_repeated(token[0]):
                yield Note("duplicate-key", line, f"{quoted(token[0][1:-1])} is given twice")
            if not self._take(token):
                yield from self._refusal(line, self._complaint(token))
                return
            self._previous = token[0]
        if self._state != "end":
            yield from self._refusal(line, "the JSON stops short of its end")

    def _refusal(self, line: int, message: str) -> list[Note]:
        return [] if self._dialect.gaps else [self._document.refusal("syntax-error", line, message)]

    def _is_repeated(self, key: str) -> bool:
        keys = self._open[-1] if self._state == "key" else None
        # A key such as "//" stands in for a comment.
        return keys is not None and key in keys and not re.match(r'"(?:[/#"]|_*comment)', key)

    def _take(self, token: re.Match[str]) -> bool:
        match self._state, token[0]:
            case _, "}" | "]":
                return self._close(token[0])
            case "key", key if token.lastgroup == "text" and (keys := self._open[-1]) is not None:
                keys.add(key)
                self._state = "colon"
            case "colon", ":":
                self._state = "value"
            case "comma", ",":
                self._state = "item" if self._open[-1] is None else "key"
            case _:
                return self._take_value(token)
        return True

    def _take_value(self, token: re.Match[str]) -> bool:
        if self._state == "end" and self._dialect.many_values:
            return token[0] == "," or self._begin(token)
        return self._state in ("value", "item") and self._begin(token)

    def _begin(self, token: re.Match[str]) -> bool:
        if token[0] in ("{", "["):
            self._open.append(set() if token[0] == "{" else None)
            self._state = "key" if token[0] == "{" else "item"
            return True
        if token.lastgroup not in ("text", "value"):
            return False
        self._state = "comma" if self._open else "end"
        return True

    def _close(self, bracket: str) -> bool:
        fits = bool(self._open) and (self._open[-1] is None) == (bracket == "]")
        is_due = self._state in ("comma", "key", "item")
        if not (fits and is_due) or (self._previous == "," and not self._dialect.last_commas):
            return False
        self._open.pop()
        self._state = "comma" if self._open else "end"
        return True

    def _complaint(self, token: re.Match[str]) -> str:
        if token.lastgroup == "comment":
            return "this file's JSON has no comments"
        if self._previous == "," and token[0] in ("}", "]"):
            return f"JSON allows no comma before `{token[0]}`"
        if token.lastgroup == "other" and token[0].startswith('"'):
            return "a string is not closed, or holds a bad escape"
        return f"expected {_WANTED[self._state]}"
