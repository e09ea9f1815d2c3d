"""How the tables name library functions."""

import re
from collections.abc import Iterable
from functools import cached_property

_PARTS = re.compile(r"[{},]|[^{},]+")
# Or a long batch would remember every name that it ever met.
_MOST_REMEMBERED = 4_000


class Patterns:
    """Resolved names, split by spaces. `*` is any text and `{a,b}` a choice.

    A name is dotted from its module, with `()` for a call's result: `requests.Session().get`.
    A variable of unknown value is in angle brackets: `<cursor>.execute`.
    """

    def __init__(self, patterns: str = "") -> None:
        self._patterns = patterns

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def __or__(self, other: "Patterns") -> "Patterns":
        return Patterns(f"{self._patterns} {other._patterns}".strip())

    def __contains__(self, name: str) -> bool:
        return self._verdicts[name]

    def among(self, names: "NameIndex") -> list[str]:
        verdicts = self._verdicts
        likely: list[str] = []
        for tail in verdicts.tails & names.tails:
            likely += names.by_tail[tail]
        for piece in verdicts.clues:
            if piece in names.joined:
                likely += [name for name in names.every if piece in name]
        return likely and list(filter(verdicts.__getitem__, set(likely)))

    @cached_property
    def _verdicts(self) -> "_Verdicts":
        return _Verdicts({each for word in self._patterns.split() for each in _spelled_out(word)})


class NameIndex:
    """Names, kept so that a table need not be asked about each."""

    def __init__(self, names: Iterable[str]) -> None:
        self.every = list(names)
        self.joined = "\n".join(self.every)
        self.by_tail: dict[str, list[str]] = {}
        for name in self.every:
            self.by_tail.setdefault(name.rpartition(".")[2], []).append(name)
        self.tails = set(self.by_tail)


class _Verdicts(dict[str, bool]):
    """No regular expressions: compiling the tables' would take longer than scoring a file."""

    def __init__(self, patterns: set[str]) -> None:
        self._exact = {each for each in patterns if "*" not in each}
        # A name that matches has one of the tails as its last part, or else holds one of the clues.
        self._by_tail: dict[str, list[list[str]]] = {}
        self._by_clue: dict[str, list[list[str]]] = {}
        for pattern in patterns - self._exact:
            tail, pieces = pattern.rpartition(".")[2], pattern.split("*")
            if "*" in tail:
                self._by_clue.setdefault(max(pieces, key=len), []).append(pieces)
            else:
                self._by_tail.setdefault(tail, []).append(pieces)
        self.tails = {*self._by_tail, *(each.rpartition(".")[2] for each in self._exact)}
        self.clues = tuple(self._by_clue)

    def __missing__(self, name: str) -> bool:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        possible = self._by_tail.get(name.rpartition(".")[2], [])
        for clue in self.clues:
            if clue in name:
                possible = [*possible, *self._by_clue[clue]]
        fits = bool(possible) and any(_is_made_of(name, pieces) for pieces in possible)
        self[name] = verdict = fits or name in self._exact
        return verdict


def _spelled_out(pattern: str) -> set[str]:
    if "{" not in pattern:
        return {pattern}
    spelled: set[str] = {""}
    # For each open brace: what came before it, and the ways that are finished within it.
    around: list[tuple[set[str], set[str]]] = []
    for part in _PARTS.findall(pattern):
        if part == "{":
            around.append((spelled, set()))
            spelled = {""}
        elif part == "," and around:
            around[-1][1].update(spelled)
            spelled = {""}
        elif part == "}" and around:
            starts, ways = around.pop()
            spelled = {start + way for way in ways | spelled for start in starts}
        else:
            spelled = {each + part for each in spelled}
    return spelled


def _is_made_of(name: str, pieces: list[str]) -> bool:
    """Whether the name is these pieces, in order, with any text between them."""
    if not (name.startswith(pieces[0]) and name.endswith(pieces[-1])):
        return False
    position, end = len(pieces[0]), len(name) - len(pieces[-1])
    for piece in pieces[1:-1]:
        if (found := name.find(piece, position, end)) < 0:
            return False
        position = found + len(piece)
    return position <= end


NOTHING = Patterns()
