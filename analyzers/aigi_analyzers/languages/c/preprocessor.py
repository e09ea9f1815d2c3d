"""The preprocessor: its lines come out of the text, and its macros and arms of `#if` are kept."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct, field

from aigi_analyzers.languages.c.lexing import Edit, edited, masked, partners, uncommented, unmatched
from aigi_analyzers.source import LimitError, Limits

_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(\w*+)((?:[^\n\\]++|\\.?)*+)", re.MULTILINE | re.DOTALL)
_OPENERS = ("if", "ifdef", "ifndef")
_TURNS = ("elif", "elifdef", "elifndef", "else", "endif")
_CONTINUES = re.compile(r"\s*+(?:else|catch)\b")
_CASE = re.compile(r"\s*+(?:case|default)\b")
_NEAR = 400
_DEFINITION = re.compile(r"\s*+(\w++)(?:\(([^()]*+)\))?(.*)", re.DOTALL)
_WORD = re.compile(r"\b[A-Za-z_]\w*+")
_OPENS = re.compile(r"\s*+\(")
_SLOT = re.compile(r"(?<!#)(#\s*+)?\b([A-Za-z_]\w*+)")
_NEEDS_ITS_PLACE = re.compile(r"#|\b(?:return|goto)\b")
_DECIDES = re.compile(r"\b(?:if|for|while|switch)\b|\?|&&|\|\|")
_STATEMENT = re.compile(r"\s*(?:\{|(?:do|if|for|while|switch)\b)|.*;", re.DOTALL)
_HEAD = re.compile(r"\b(?:for|while|if)\b.*\)\s*\Z", re.DOTALL)
_VALUE = re.compile(r"""[\s(+~-]*+(?:[\d"']|\.\d|[A-Z_\d]++\s*+[-+*/|<])""")
_NO_MORE_ARGUMENTS = re.compile(r",\s*+\)")
# One arm of an `#if` may define a function, and the other a macro that stands in for it.
_DEFINED = re.compile(
    r"(?<!return)(?<!else)(?<=\w)[\s*]++(\w++)\s*+"
    r"\((?:\s*+void\s*+\)|\s*+\w++[ *&]++\w[^;{}()]*+\)|\)(?=\s*+\{))"
)
_DEEPEST = 8
_LONGEST_BODY = 4_000


class Arm(NamedTuple):
    first_line: int
    last_line: int
    if_line: int


class Option(NamedTuple):
    arm: Arm
    start: int
    end: int
    inner: list["Split"]
    builds: int


class Split(NamedTuple):
    start: int
    options: list[Option]
    """The longest first."""
    builds: int


def builds_of(splits: Sequence[Split]) -> int:
    """Conditionals side by side share their builds."""
    return max((each.builds for each in splits), default=1)


def left_out(splits: Sequence[Split], build: int) -> Iterator[Edit]:
    for split in splits:
        kept, within = _choice(split, build)
        yield from ((each.start, each.end, "") for each in split.options if each is not kept)
        yield from left_out(kept.inner, within)


def first_read_in(splits: Sequence[Split], build: int) -> Iterator[Arm]:
    """The arms that no earlier build has."""
    for split in splits:
        kept, within = _choice(split, build)
        if within:
            yield from first_read_in(kept.inner, within)
        elif kept is not split.options[0]:
            yield kept.arm


def _choice(split: Split, build: int) -> tuple[Option, int]:
    """The arm that stays, and the build of what is within it."""
    for option in split.options:
        if build < option.builds:
            return option, build
        build -= option.builds
    return split.options[0], 0


class Directive(NamedTuple):
    word: str
    rest: str
    line: int
    start: int
    end: int


class Stripped(Struct):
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
                given = _split_arguments(text[opens.end() : done - 1])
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


def _split_arguments(arguments: str) -> list[str]:
    text = uncommented(arguments)
    depth, cuts = 0, [-1]
    for mark in re.finditer(r"[(),]", masked(text)):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] == "," and not depth:
            cuts.append(mark.start())
    return [
        text[start + 1 : end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)
    ]
