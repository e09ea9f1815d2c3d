"""Take the preprocessor's lines out of the text, and keep every arm of `#if` that can stay."""

import re
from collections.abc import Iterator
from dataclasses import field
from itertools import pairwise
from typing import NamedTuple

from aigi_analyzers.languages.c.lexing import Edit, edited, masked, unmatched
from aigi_analyzers.languages.c.splits import Arm, Option, Split, builds_of, first_read_in, left_out
from aigi_analyzers.records import record
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import LimitError, Limits

_DIRECTIVE = regex(r"^[ \t]*+#[ \t]*+(\w*+)((?:[^\n\\]++|\\.?)*+)", re.MULTILINE | re.DOTALL)
_OPENERS = ("if", "ifdef", "ifndef")
_TURNS = ("elif", "elifdef", "elifndef", "else", "endif")
_CONTINUES = regex(r"\s*+(?:else|catch)\b")
_CASE = regex(r"\s*+(?:case|default)\b")
_NEAR = 400


class Directive(NamedTuple):
    word: str
    rest: str
    line: int
    start: int
    end: int


@record(frozen=False)
class Stripped:
    text: str = ""
    directives: list[Directive] = field(default_factory=list)
    """All but the conditionals, and those under `#if 0`."""
    splits_brackets: bool = False
    """Some arm opens a bracket that it does not close, so that counting them proves nothing."""
    chosen: list[Arm] = field(default_factory=list)
    """Where only one arm could stay, those that are new in the build asked for."""
    builds: int = 1


def strip_directives(text: str, limits: Limits, build: int) -> Stripped:
    """Of arms that each hold a piece of one statement, one stays."""
    mask = masked(text)
    directives = list(_directives(text, mask))
    blanks = [(each.start, each.end, " " * (each.end - each.start)) for each in directives]
    code = edited(mask.replace("\n", " "), blanks)
    found = Stripped()
    edits: dict[int, Edit] = {each.start: (each.start, each.end, "") for each in directives}
    never: list[Edit] = []
    splits: list[Split] = []
    for chain in _conditionals(directives, limits):
        arms = [(first.end, second.start) for first, second in pairwise(chain)]
        if chain[0].word == "if" and chain[0].rest.strip() in ("0", "false"):
            never.append((chain[0].start, arms.pop(0)[1], ""))
            chain = chain[1:]
        texts = [code[start:end].strip() for start, end in arms]
        edits |= {each[0]: each for each in _resolved(chain, texts, code, splits, found)}
    edits |= {each[0]: each for each in (*left_out(splits, build), *never)}
    found.chosen, found.builds = list(first_read_in(splits, build)), builds_of(splits)
    found.text = edited(text, edits.values())
    found.directives = list(_outside(directives, sorted(never)))
    return found


def _directives(text: str, mask: str) -> Iterator[Directive]:
    line, counted = 1, 0
    for found in _DIRECTIVE.finditer(mask):
        start, rest = found.start(1), found.start(2)
        line, counted = line + text.count("\n", counted, start), start
        written = text[rest : rest + len(found[2].rstrip())]
        yield Directive(found[1], written, line, mask.rindex("#", 0, start), found.end())


def _conditionals(directives: list[Directive], limits: Limits) -> Iterator[list[Directive]]:
    """Each `#if` with its `#elif`, `#else` and `#endif`."""
    opened: list[list[Directive]] = []
    for each in directives:
        if each.word in _OPENERS:
            opened.append([each])
        elif each.word in _TURNS and opened:
            opened[-1].append(each)
            if each.word == "endif":
                yield opened.pop()
        if len(opened) > limits.nesting_depth:
            raise LimitError("nesting_depth", limits)


def _resolved(
    chain: list[Directive], texts: list[str], code: str, splits: list[Split], found: Stripped
) -> Iterator[Edit]:
    """Arms of whole statements stay a choice, and items of a list follow one another."""
    endings = {text[-1] for text in texts if text}
    is_balanced = all(unmatched(each) is None for each in texts)
    found.splits_brackets |= not is_balanced
    is_whole = is_balanced and endings <= set(";}")
    if is_whole and _stands_alone(chain, texts, code):
        yield from _as_choice(chain)
    elif not is_whole and not (is_balanced and endings == {","}):
        splits.append(_split(chain, texts, splits))


def _as_choice(chain: list[Directive]) -> Iterator[Edit]:
    words = ["if X", *("else" if each.word == "else" else "elif X" for each in chain[1:-1])]
    for each, word in zip(chain, [*words, "endif"], strict=True):
        yield each.start, each.end, f"#{word}"


def _split(chain: list[Directive], texts: list[str], earlier: list[Split]) -> Split:
    """Takes over those of the `earlier` ones that stand within it."""
    options = []
    for (first, second), text in reversed([*zip(pairwise(chain), texts, strict=True)]):
        inner = []
        while earlier and earlier[-1].start > first.start:
            inner.append(earlier.pop())
        if text:
            arm = Arm(first.line, second.line, chain[0].line)
            option = Option(arm, first.start, second.start, inner, builds_of(inner))
            options.append((-len("".join(text.split())), option))
    longest_first = [option for _, option in sorted(options)]
    return Split(chain[0].start, longest_first, sum(each.builds for each in longest_first))


def _stands_alone(chain: list[Directive], texts: list[str], code: str) -> bool:
    before = code[max(0, chain[0].start - _NEAR) : chain[0].start].rstrip()[-1:]
    starts = [*texts, code[chain[-1].end : chain[-1].end + _NEAR]]
    return (
        any(texts)
        and chain[0].word != "else"
        and before in ";{}:"
        and not any(map(_CONTINUES.match, starts))
        and not any(map(_CASE.match, texts))
    )


def _outside(directives: list[Directive], spans: list[Edit]) -> Iterator[Directive]:
    pending, until = spans[::-1], 0
    for each in directives:
        while pending and pending[-1][0] <= each.start:
            until = max(until, pending.pop()[1])
        if each.start >= until and each.word not in (*_OPENERS, *_TURNS):
            yield each
