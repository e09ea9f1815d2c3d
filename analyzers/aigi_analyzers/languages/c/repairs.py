"""Get past the macros of other files, one statement at a time.

Nothing says what `WINAPI` or `GUARDED_BY(lock)` stands for. So each statement that holds an error
is parsed alone with a few guesses, and the first guess that parses is kept.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Set
from itertools import accumulate, chain, combinations, islice

from tree_sitter import Node as Raw

from aigi_analyzers.languages.c.lexing import MACRO_NAME, Edit, edited, masked, partners
from aigi_analyzers.languages.treesitter.parsing import Grammar, best_tree, errors_in

BLOCK_MACRO = "__block_macro__"
"""`NAME(...) { ... }` is given to the parser as `while (__block_macro__(NAME(...))) { ... }`."""

_STATEMENT = re.compile(r"(?:\bfor\s*+\([^;{}]*+;[^;{}]*+;|[^;{}#])++[;{]?|#.*")
_WORD = re.compile(r"\b([A-Za-z_]\w*+)(\s*+\()?")
_MACRO = re.compile(MACRO_NAME)
_LEAD = re.compile(r"\s*+(?:else\b|(?:public|private|protected|default)\s*+:|case\b[^:]*+:)")
_HEAD = re.compile(r"\s*+(?!(?:if|for|while|switch|catch)\b)(\w++)\s*+\(")
_BARE_HEAD = re.compile(r"\s*+(?!(?:do|try|struct|union|enum)\b)(\w++)\s*+\{")
_ARGUMENT = re.compile(r"(?<=[(,])[\w\s:<>]*+[-+|^\s*&]*+(?=[,)])")
_IS_NO_VALUE = re.compile(
    r"\w\s++\w|[-+|^*&<>]\s*+\Z|\b(?:int|char|long|short|float|double|void|\w+_t)\b"
)
_TOUCHES_BEFORE = re.compile(r"""[\w")\]*&>]\s*+\Z""")
_TOUCHES_AFTER = re.compile(r"""\s*+(?:[\w"*~]|\[\[|\Z)""")
_BESIDE_A_TYPE = re.compile(r"[ \t]++[A-Za-z_]\w*+(?:[\s*]++[A-Za-z_]|\s*+\*++\s*+\))")
_KEYWORDS = frozenset(
    """return else case goto new delete const static struct enum union unsigned signed long short
    int char void float double bool auto typedef extern inline class using throw""".split()
)
_MOST_GUESSES = 40
_MOST_MACROS = 12
_LONGEST_STATEMENT = 1_500

Guess = tuple[Edit, ...]


class Repairs:
    def __init__(self, grammar: Grammar, macros: Set[str], *, sees_headers: bool) -> None:
        """Where a file `sees_headers` of its project, a word in any style may be a macro."""
        self._grammar, self._macros, self._sees_headers = grammar, macros, sees_headers
        self._known: dict[str, Guess] = {}

    def repaired(self, text: str, tree: Raw) -> str:
        edits = []
        for start, statement in _near_errors(text, tree):
            if statement not in self._known:
                self._known[statement] = self._repair(statement)
            edits += [(start + a, start + b, new) for a, b, new in self._known[statement]]
        return edited(text, edits)

    def _repair(self, statement: str) -> Guess:
        guesses = list(islice(self._guesses(statement), _MOST_GUESSES))
        if not guesses or self._parses(statement):
            return ()
        return next((each for each in guesses if self._parses(edited(statement, each))), ())

    def _parses(self, statement: str) -> bool:
        whole = statement + ("}" if statement.endswith("{") else "")
        whole += ";"
        texts = (whole, f"struct S {{ {whole} }};")
        return not best_tree((self._grammar, each) for each in texts)[0].has_error

    def _guesses(self, statement: str) -> Iterator[Guess]:
        ends = partners(statement)
        yield from self._as_statement(statement, ends)
        if self._sees_headers and (word := _BARE_HEAD.fullmatch(statement)):
            yield ((*word.span(1), " "),)
        if types := tuple(_odd_arguments(statement, ends, self._takes_types)):
            yield types
        yield from _without(list(self._macros_in(statement, ends))[:_MOST_MACROS], statement)
        if self._sees_headers and (types := tuple(_odd_arguments(statement, ends, bool))):
            yield types

    def _as_statement(self, statement: str, ends: dict[int, int]) -> Iterator[Guess]:
        """A macro that heads a block, or that brings its own semicolon."""
        head = _HEAD.match(statement)
        if not head or not (end := ends.get(head.end() - 1)):
            return
        name, start, is_macro = head[1], head.start(1), self._is_macro(head[1])
        heads_block = statement[end:].strip() == "{"
        if (heads_block and (is_macro or self._sees_headers)) or "each" in name.lower():
            yield (start, start, f"while ({BLOCK_MACRO}("), (end, end, "))")
            yield ((start, end, f"while ({BLOCK_MACRO}({name}()))"),)
        elif is_macro and not statement[end:].partition("\n")[0].strip():
            yield ((end, end, ";"),)

    def _macros_in(self, statement: str, ends: dict[int, int]) -> Iterator[tuple[int, int]]:
        """The words that touch a neighbour with no operator between, likeliest first."""
        plain, done = [], 0
        for word in _WORD.finditer(statement):
            start, end = word.start(), ends.get(word.end() - 1, word.end(1))
            if start >= done and self._is_macro(word[1]):
                before = statement[max(0, start - 80) : start]
                if _TOUCHES_BEFORE.search(before) or _TOUCHES_AFTER.match(statement, end):
                    yield start, end
                    done = end
            elif word[1] not in _KEYWORDS and _BESIDE_A_TYPE.match(statement, word.end(1)):
                plain.append(word.span(1))
        yield from plain if self._sees_headers else ()

    def _takes_types(self, name: str) -> bool:
        return name in ("va_arg", "container_of") or self._is_macro(name)

    def _is_macro(self, name: str) -> bool:
        return name in self._macros or _MACRO.fullmatch(name) is not None


def _without(macros: list[tuple[int, int]], statement: str) -> Iterator[Guess]:
    """Each left out alone, each taken for a type, and then several left out together."""
    blanks = [(start, end, " ") for start, end in macros]
    yield from ((each,) for each in blanks)
    yield from (((start, end, " int "),) for start, end in macros if statement[end - 1] == ")")
    sizes = dict.fromkeys((len(blanks), len(blanks) - 1, 2, 3))
    yield from chain.from_iterable(combinations(blanks, size) for size in sizes if size > 1)


def _near_errors(text: str, tree: Raw) -> Iterator[tuple[int, str]]:
    """The statements on the lines of an error, or just beside them."""
    mask = masked(text)
    line_ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    rows = {
        row
        for error in errors_in(tree)
        for row in range(error.start_point.row - 1, error.end_point.row + 2)
    }
    for found in _STATEMENT.finditer(mask):
        lead = _LEAD.match(mask, *found.span())
        start = lead.end() if lead else found.start()
        statement = mask[start : found.end()]
        own = range(bisect_left(line_ends, start), bisect_left(line_ends, found.end()) + 1)
        if len(statement.strip()) < _LONGEST_STATEMENT and not rows.isdisjoint(own):
            yield start, statement


def _odd_arguments(
    statement: str, ends: dict[int, int], is_macro: Callable[[str], bool]
) -> Iterator[Edit]:
    """`va_arg(list, char *)`: a macro may be given a type or an operator in place of a value."""
    for word in _WORD.finditer(statement):
        if word[2] and is_macro(word[1]):
            listed = _ARGUMENT.finditer(statement, word.end(), ends.get(word.end() - 1, 0))
            yield from ((*each.span(), "0") for each in listed if _IS_NO_VALUE.search(each[0]))
