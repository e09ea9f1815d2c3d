"""The scored code, line by line, with secret values masked."""

from functools import cached_property

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer._masking import MASK, masked_by_sight
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.scorecard import Scorecard

_LONGEST_LINE = 400
_SHORTEST_SECRET = 6
_QUOTED = regex(r"""(["'`])((?:\\.|(?!\1).)*)\1""")
_ASSIGNED = regex(r"""[=:]\s*([^\s"'`].*)""")


class Excerpts:
    def __init__(self, card: Scorecard) -> None:
        self._card = card
        self._texts: dict[str, dict[int, str]] = {}
        self._by_path: dict[str, list[Entry]] = {}
        for entry in card.program.entries:
            self._by_path.setdefault(entry.piece.path, []).append(entry)

    def lines(self, path: str) -> dict[int, str]:
        """By line number. Of an answer, only the blocks that were scored."""
        lines = self._plain(path)
        exposed = self._secret_lines.get(path, ())
        return {n: self._masked(text, n in exposed)[:_LONGEST_LINE] for n, text in lines.items()}

    def _plain(self, path: str) -> dict[int, str]:
        lines: dict[int, str] = {}
        for entry in self._by_path.get(path, ()):
            for number, text in enumerate(entry.piece.text.rstrip("\n").split("\n"), 1):
                if SCAFFOLD not in text:
                    lines[entry.place(number)[1]] = text[: 4 * _LONGEST_LINE]
        return lines

    def around(self, path: str, line: int) -> dict[int, str]:
        """A line and its neighbours. Masking a whole file for each finding would be slow."""
        if path not in self._texts:
            self._texts[path] = self._plain(path)
        lines, exposed = self._texts[path], self._secret_lines.get(path, ())
        near = (number for number in range(line - 1, line + 2) if number in lines)
        return {n: self._masked(lines[n], n in exposed)[:_LONGEST_LINE] for n in near}

    def _masked(self, text: str, is_exposed: bool) -> str:
        if is_exposed:
            text = (
                _QUOTED.sub(rf"\1{MASK}\1", text)
                if _QUOTED.search(text)
                else _ASSIGNED.sub(f"= {MASK}", text)
            )
        # A file that does not parse has no findings to go by.
        return masked_by_sight(self._without_values(text))

    @cached_property
    def _secret_lines(self) -> dict[str, set[int]]:
        """From the analysis itself, so that an ignore or a setting unmasks nothing."""
        lines: dict[str, set[int]] = {}
        for entry in self._card.program.entries:
            for finding in entry.facts.findings if entry.facts else ():
                if finding.rule == "hardcoded-secret":
                    path, line = entry.place(finding.line)
                    lines.setdefault(path, set()).add(line)
        return lines

    @cached_property
    def _values(self) -> dict[str, list[str]]:
        """A secret is masked wherever else it stands. By its first characters, longest first."""
        values: set[str] = set()
        for path, numbers in self._secret_lines.items():
            plain = self._plain(path)
            last = (_QUOTED.findall(plain.get(number, ""))[-1:] for number in numbers)
            values.update(value for each in last for _, value in each)
        by_start: dict[str, list[str]] = {}
        for value in sorted(values, key=lambda value: (-len(value), value)):
            if len(value) >= _SHORTEST_SECRET:
                by_start.setdefault(value[:_SHORTEST_SECRET], []).append(value)
        return by_start

    def _without_values(self, text: str) -> str:
        """One look-up for each place, however many secrets there are."""
        by_start, parts, done = self._values, [], 0
        for start in range(len(text) if by_start else 0):
            for value in by_start.get(text[start : start + _SHORTEST_SECRET], ()):
                if start >= done and text.startswith(value, start):
                    parts += [text[done:start], MASK]
                    done = start + len(value)
        return "".join(parts) + text[done:]
