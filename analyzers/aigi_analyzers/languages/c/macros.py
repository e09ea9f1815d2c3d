"""The macros that a file defines. Each is a constant, a function, or text to put in its place."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from aigi_analyzers.languages.c.directives import Directive
from aigi_analyzers.languages.c.lexing import Edit, edited, masked, partners, uncommented, unmatched
from aigi_analyzers.regexes import regex

_DEFINITION = regex(r"\s*+(\w++)(?:\(([^()]*+)\))?(.*)", re.DOTALL)
_WORD = regex(r"\b[A-Za-z_]\w*+")
_OPENS = regex(r"\s*+\(")
_SLOT = regex(r"(?<!#)(#\s*+)?\b([A-Za-z_]\w*+)")
_NEEDS_ITS_PLACE = regex(r"#|\b(?:return|goto)\b")
_DECIDES = regex(r"\b(?:if|for|while|switch)\b|\?|&&|\|\|")
_STATEMENT = regex(r"\s*(?:\{|(?:do|if|for|while|switch)\b)|.*;", re.DOTALL)
_HEAD = regex(r"\b(?:for|while|if)\b.*\)\s*\Z", re.DOTALL)
_VALUE = regex(r"""[\s(+~-]*+(?:[\d"']|\.\d|[A-Z_\d]++\s*+[-+*/|<])""")
_NO_MORE_ARGUMENTS = regex(r",\s*+\)")
# One arm of an `#if` may define a function, and the other a macro that stands in for it.
_DEFINED = regex(
    r"(?<!return)(?<!else)(?<=\w)[\s*]++(\w++)\s*+"
    r"\((?:\s*+void\s*+\)|\s*+\w++[ *&]++\w[^;{}()]*+\)|\)(?=\s*+\{))"
)
_DEEPEST = 8
_LONGEST_BODY = 4_000


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None
    body: str
    line: int
    role: Literal["constant", "function", "text"]


def macros_in(directives: list[Directive]) -> list[Macro]:
    found = []
    for each in directives:
        if each.word == "define" and (parts := _DEFINITION.match(each.rest.replace("\\\n", "\n"))):
            name, listed, body = parts.groups()
            names = None if listed is None else tuple(re.findall(r"\w+|\.\.\.", listed))
            body = uncommented(body)
            found.append(Macro(name, names, body, each.line, _role(names, masked(body))))
    return found


def _role(parameters: tuple[str, ...] | None, body: str) -> Literal["constant", "function", "text"]:
    """A macro that decides is a function, so that its branches count once, unless it jumps."""
    if unmatched(body) is not None or _NEEDS_ITS_PLACE.search(body):
        return "text"
    if parameters is None:
        return "constant" if _VALUE.match(body) and ";" not in body else "text"
    is_head = not body.lstrip().startswith("do") and _HEAD.search(body[-_LONGEST_BODY:])
    return "function" if _DECIDES.search(body) and not is_head else "text"


def as_code(macros: list[Macro]) -> str:
    """The constants and functions as C, each on the line of its macro."""
    pieces: list[str] = []
    line = 1
    for each in macros:
        if each.role == "constant":
            piece = f"const __auto_type {each.name} = {each.body};"
        elif each.role == "function":
            listed = ", ".join(
                p if p == "..." else f"__auto_type {p}" for p in each.parameters or ()
            )
            body = each.body if _STATEMENT.match(masked(each.body)) else f"return {each.body}"
            piece = f"__auto_type {each.name}({listed}) {{ {body}; }}"
        else:
            continue
        pieces += ("\n" * (each.line - line), piece)
        line = each.line + piece.count("\n")
    return "".join(pieces)


class Expander:
    """Puts each macro's text in its place. The text may grow only in step with its length."""

    def __init__(self, macros: list[Macro], text: str) -> None:
        counts = Counter(each.name for each in macros)
        self.functions = functions = set(_DEFINED.findall(masked(text))) if macros else set()
        """The names that the text itself defines or declares as functions."""
        self._macros = {
            each.name: each
            for each in reversed(macros)
            if each.role == "text" and len(each.body) < _LONGEST_BODY and each.name not in functions
            # Where the arms of an `#if` differ, none is the meaning, unless it is only a mark.
            if counts[each.name] == 1 or (each.parameters is None and not each.body.strip())
        }
        self._budget = 4 * len(text) + 20_000

    def expanded(self, text: str, within: tuple[str, ...] = ()) -> str:
        if len(within) > _DEEPEST or self._macros.keys().isdisjoint(_WORD.findall(text)):
            return text
        return edited(text, list(self._uses(text, within)))

    def _uses(self, text: str, within: tuple[str, ...]) -> Iterator[Edit]:
        mask, done = masked(text), 0
        ends = partners(mask)
        for word in _WORD.finditer(mask):
            macro = self._macros.get(word[0])
            if not macro or word[0] in within or word.start() < done or self._budget < 0:
                continue
            body, done = macro.body, word.end()
            if macro.parameters is not None:
                if not (opens := _OPENS.match(mask, done)) or opens.end() - 1 not in ends:
                    continue
                done = ends[opens.end() - 1]
                given = _split(text[opens.end() : done - 1])
                body = self._filled(macro, [self.expanded(each, (*within, "")) for each in given])
            self._budget -= len(body) + 1
            body = self.expanded(body.replace("\n", " "), (*within, macro.name))
            yield word.start(), done, f" {body} "

    def _filled(self, macro: Macro, arguments: list[str]) -> str:
        names = ["__VA_ARGS__" if each == "..." else each for each in macro.parameters or ()]
        given = dict(zip(names, [*arguments, *[""] * len(names)], strict=False))
        if "__VA_ARGS__" in given:
            given["__VA_ARGS__"] = ",".join(arguments[len(names) - 1 :])
        if len(macro.body) * max(map(len, arguments)) > 100 * max(self._budget, 0):
            return "0"
        body = edited(macro.body, _slots(masked(macro.body), given))
        return _NO_MORE_ARGUMENTS.sub(")", "".join(each.strip() for each in body.split("##")))


def _slots(mask: str, given: Mapping[str, str]) -> Iterator[Edit]:
    for slot in _SLOT.finditer(mask.replace("##", "  ")):
        if slot[2] in given:
            yield slot.start(), slot.end(), '"text"' if slot[1] else given[slot[2]]


def _split(arguments: str) -> list[str]:
    text = uncommented(arguments)
    depth, cuts = 0, [-1]
    for mark in re.finditer(r"[(),]", masked(text)):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] == "," and not depth:
            cuts.append(mark.start())
    return [
        text[start + 1 : end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)
    ]
