"""The scored code, line by line, with secret values masked."""

import re
from functools import cached_property

from aigi_analyzers.source import SCAFFOLD
from aigi_scorer._masking import MASK, masked_by_sight
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.scorecard import Scorecard

_LONGEST_LINE = 400
_SHORTEST_SECRET = 6
_QUOTED = re.compile(r"""(["'`])((?:\\.|(?!\1).)*)\1""")
_ASSIGNED = re.compile(r"""[=:]\s*([^\s"'`].*)""")


class Excerpts:
    def __init__(self, card: Scorecard) -> None:
        self._card = card
        self._by_path: dict[str, list[Entry]] = {}
        for entry in card.program.entries:
            self._by_path.setdefault(entry.piece.path, []).append(entry)

    def lines(self, path: str) -> dict[int, str]:
        """By line number. Of an answer, only the blocks that were scored."""
        lines = self._plain(path)
        exposed = {line for each, line in self._secret_places if each == path}
        return {n: self._masked(text, n in exposed)[:_LONGEST_LINE] for n, text in lines.items()}

    def _plain(self, path: str) -> dict[int, str]:
        lines: dict[int, str] = {}
        for entry in self._by_path.get(path, ()):
            for number, text in enumerate(entry.piece.text.rstrip("\n").split("\n"), 1):
                if SCAFFOLD not in text:
                    lines[entry.place(number)[1]] = text[: 4 * _LONGEST_LINE]
        return lines

    def _masked(self, text: str, is_exposed: bool) -> str:
        if is_exposed:
            text = (
                _QUOTED.sub(rf"\1{MASK}\1", text)
                if _QUOTED.search(text)
                else _ASSIGNED.sub(f"= {MASK}", text)
            )
        # A file that does not parse has no findings to go by.
        return masked_by_sight(self._values.sub(MASK, text))

    @cached_property
    def _secret_places(self) -> set[tuple[str, int]]:
        """From the analysis itself, so that an ignore or a setting unmasks nothing."""
        return {
            entry.place(finding.line)
            for entry in self._card.program.entries
            for finding in (entry.facts.findings if entry.facts else ())
            if finding.rule == "hardcoded-secret"
        }

    @cached_property
    def _values(self) -> re.Pattern[str]:
        """A secret is masked wherever else it stands."""
        plain = {path: self._plain(path) for path in {path for path, _ in self._secret_places}}
        last = (
            _QUOTED.findall(plain[path].get(line, ""))[-1:] for path, line in self._secret_places
        )
        values = {value for each in last for _, value in each if len(value) >= _SHORTEST_SECRET}
        return re.compile(
            "|".join(map(re.escape, sorted(values, key=lambda v: (-len(v), v)))) or "(?!)"
        )
