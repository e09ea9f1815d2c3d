"""The scored code, line by line, with secrets masked."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.redaction import MASK, Redactor, key_lines
from aigi_scorer.scoring.scorecard import Scorecard

_LONGEST_LINE = 400
Place = tuple[str, int]


class Line(Struct, frozen=True, order=True):
    place: Place
    """Where it stands in the user's files."""
    unmasked: str

    def text(self, redactor: Redactor) -> str:
        """Masking is slow, so it waits until a line is shown."""
        return redactor.line(self.unmasked, self.place)[:_LONGEST_LINE]


class Excerpts:
    """By the user's own files, so that an answer's blocks stand where they were written."""

    def __init__(self, card: Scorecard) -> None:
        self._card = card
        self._texts: dict[str, dict[int, Line]] = {}
        self._by_path: dict[str, list[Entry]] = {}
        for entry in card.program.entries:
            # An edit brings lines from the file of its own answer.
            for path in {entry.snippet.path, *(path for path, _ in entry.places)}:
                self._by_path.setdefault(path, []).append(entry)

    def lines(self, path: str) -> dict[int, str]:
        """By line number. Of an answer, only the blocks that were scored."""
        return {n: line.text(self._card.redactor) for n, line in self._plain(path).items()}

    def around(self, path: str, line: int) -> dict[int, str]:
        """A line and its neighbours."""
        if path not in self._texts:
            self._texts[path] = self._plain(path)
        lines = self._texts[path]
        near = (number for number in range(line - 1, line + 2) if number in lines)
        return {number: lines[number].text(self._card.redactor) for number in near}

    def language_at(self, path: str, line: int) -> str | None:
        """In an answer, a notebook or a page, that of the code which holds the line."""
        for entry in self._by_path.get(path, ()):
            numbers = range(1, entry.snippet.text.count("\n") + 2)
            if any(entry.place(number) == (path, line) for number in numbers):
                return entry.snippet.language
        return None

    def _plain(self, path: str) -> dict[int, Line]:
        entries, redactor = self._by_path.get(path, ()), self._card.redactor
        lines = (line for entry in entries for line in _lines_of(entry, redactor))
        return {line.place[1]: line for line in lines if line.place[0] == path}


def file_name_of(entry: Entry) -> str:
    """A block goes by the name that its answer gives it, if any."""
    return (entry.snippet.is_in_answer and entry.name) or entry.snippet.path


def assembled(name: str, parts: Sequence[Entry], redactor: Redactor) -> dict[int, Line]:
    """One file by line number. If blocks or edits made it, its lines are counted afresh."""
    lines: list[Line] = []
    taken: set[Place] = set()
    # A script and its host both have a line, and only the host has it as it was written.
    for entry in sorted(parts, key=lambda entry: not entry.is_companion):
        own = [line for line in _lines_of(entry, redactor) if line.place not in taken]
        lines += own
        taken.update(line.place for line in own)
    if all(line.place[0] == name for line in lines):
        return dict(sorted((line.place[1], line) for line in lines))
    return dict(enumerate(lines, 1))


def _lines_of(entry: Entry, redactor: Redactor) -> Iterator[Line]:
    texts = entry.snippet.text.rstrip("\n").split("\n")
    hidden, replaced = set(key_lines(entry.snippet.text)), set(_replaced(entry, texts))
    shown = _shown(entry, redactor)
    for number, text in enumerate(texts, 1):
        if SCAFFOLD not in text and number not in replaced and (shown is None or number in shown):
            yield Line(entry.place(number), MASK if number in hidden else text[: 4 * _LONGEST_LINE])


def _replaced(entry: Entry, texts: Sequence[str]) -> Iterator[int]:
    """The lines of the functions that newer code stands in for, with their decorators."""
    for first, last in entry.superseded_spans:
        yield from range(first, last + 1)
        above = min(first - 1, len(texts))
        while above and texts[above - 1].lstrip().startswith("@"):
            yield above
            above -= 1


def _shown(entry: Entry, redactor: Redactor) -> set[int] | None:
    """Data with one secret is where the others are kept, so only its findings' lines show."""
    is_data = entry.is_companion and not (entry.has_front_end or entry.is_recipe)
    if entry.facts and is_data and redactor.holds_secret(entry):
        return {finding.line for finding in entry.facts.findings}
    return None
