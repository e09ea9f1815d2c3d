"""Blocks between HTML tags: `<pre><code>`, and the tags that coding agents use as fences."""

import html
import re
from typing import TYPE_CHECKING

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.fences import lines_of, opening_fence, text_of

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

_OPENER = regex(
    r"(?:<(?:details|div|answer)>)?"
    r"<(pre|code|source|sourcecode|codeblock)((?:\s[^<>]{0,200})?)>(?:\s*<code([^<>]{0,200})>)?"
)
_LANGUAGE = regex(r"""(?:language-|lang-|lang(?:uage)?=["']?)([\w+#-]+)""")
_LONE_WORD = regex(r"[\w+#-]{0,30}")
# Unlike `html.unescape` alone, this leaves `a&&copy` and the like as they are.
_ENTITY = regex(r"&#?\w{1,10};")


def opens_html_block(text: str) -> bool:
    opener = _OPENER.match(text)
    if opener is None:
        return False
    if opener[1] == "pre":
        # One with an id is part of a page that the answer spells out.
        return "id=" not in opener[2]
    # `<code>` with text after it is a span, and `<source src=...>` belongs to a video.
    return "src" not in opener[2] and bool(_LONE_WORD.fullmatch(text[opener.end() :].strip()))


def read_html_block(state: "StateBlock", start: int, limit: int) -> Block | None:
    text = text_of(state, start)
    opener = _OPENER.match(text)
    if opener is None or not opens_html_block(text):
        return None
    info, rest = _info_and_code(opener)
    following = state.skipEmptyLines(start + 1)
    if not rest and following < limit and opening_fence(state, following):
        return None
    closer = "</code>" if opener[3] is not None else f"</{opener[1]}>"
    last = _last_line(state, closer, start, limit)
    body = [rest] if rest.strip() else []
    first = start + 1 - len(body)
    body += lines_of(state, start + 1, last + 1, state.sCount[start])
    closed = closer in text_of(state, last)
    if closed:
        body = _before_closer(body, closer)
    if opener[1] in ("pre", "code"):
        body = [_ENTITY.sub(_character, line) for line in body]
    runs_out = not closed and last + 1 >= limit
    return Block("fenced", start, first, last + 1, tuple(body), info, runs_out=runs_out)


def _info_and_code(opener: re.Match[str]) -> tuple[str, str]:
    """What follows `<pre>` on its line is code. After any other tag it names the language."""
    language = _LANGUAGE.search(opener[0])
    info, rest = language[1] if language else "", opener.string[opener.end() :]
    return (info, rest) if opener[1] == "pre" else (info or rest.strip(), "")


def _last_line(state: "StateBlock", closer: str, start: int, limit: int) -> int:
    last, is_unclosed = start, _last_place(state, closer) < state.bMarks[start]
    while closer not in text_of(state, last) and last + 1 < limit:
        # A tag that is never closed must not swallow the blocks after it.
        if is_unclosed and (fence := opening_fence(state, last + 1)) and fence.is_tagged:
            break
        last += 1
    return last


def _before_closer(body: list[str], closer: str) -> list[str]:
    tail = body[-1].partition(closer)[0] if body else ""
    return [*body[:-1], tail] if tail.strip() else body[:-1]


def _last_place(state: "StateBlock", closer: str) -> int:
    """Searched for once in a text, however many tags open."""
    places: dict[str, int] = state.env.setdefault("closers", {})
    if closer not in places:
        places[closer] = state.src.rfind(closer)
    return places[closer]


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return character if character.isprintable() else " "
