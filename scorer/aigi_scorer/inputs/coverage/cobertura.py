"""Cobertura XML, as `coverage xml` and Istanbul's reporter write it."""

import re
from pyexpat import ErrorString, ExpatError, ParserCreate

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.report import Tallies

_WAYS = re.compile(r"\((\d{1,4})\s*/\s*(\d{1,4})\)")
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:")


def read_cobertura(text: str, name: str) -> Tallies:
    reader = _Reader(name)
    try:
        reader.parser.Parse(text, True)
    except ExpatError as error:
        reason = ErrorString(error.code)
        raise ScorerError(f"{name}: not valid XML at line {error.lineno}: {reason}") from None
    return reader.tallies


class _Reader:
    def __init__(self, name: str) -> None:
        self.tallies, self.parser = Tallies(), ParserCreate(namespace_separator=" ")
        self._name = name
        self._open: list[tuple[str, dict[str, str]]] = []
        self._sources: list[str] = []
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = lambda _: self._open.pop()
        self.parser.CharacterDataHandler = self._text
        # No coverage tool declares entities, and they can be made to fill the memory.
        self.parser.EntityDeclHandler = self._refuse_entity

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        if not self._open and tag != "coverage":
            raise self._error(f"not Cobertura XML: the root is <{tag}>, not <coverage>")
        if tag == "project" and len(self._open) == 1:
            raise self._error("Clover's XML; ask the runner for lcov or cobertura")
        if tag == "source":
            self._sources.append("")
        elif tag == "class":
            self.tallies.of(self._path(attributes))
        elif tag == "line":
            self._line(attributes)
        self._open.append((tag, attributes))

    def _text(self, text: str) -> None:
        if self._open[-1][0] == "source":
            self._sources[-1] += text

    def _line(self, attributes: dict[str, str]) -> None:
        around = dict(self._open[-5:])
        tally = self.tallies.of(self._path(around.get("class", {})))
        try:
            line, ran = int(attributes["number"]), float(attributes["hits"]) > 0
        except (KeyError, ValueError):
            raise self._error("a <line> needs `number` and `hits`, both numbers") from None
        if "method" in around:
            # The class lists these lines again. Here they only say where the method is.
            tally.functions.add((around["method"].get("name", ""), line))
            return
        tally.add_line(line, ran)
        if ways := _WAYS.search(attributes.get("condition-coverage", "")):
            for way in range(int(ways[2])):
                tally.add_way(line, way, way < int(ways[1]))

    def _path(self, attributes: dict[str, str]) -> str:
        if not (path := attributes.get("filename", "").strip()):
            raise self._error("expected a <class> with a `filename`")
        sources = [each.strip().rstrip("/\\") for each in self._sources]
        # With several sources, nothing says which one a file is under.
        is_under = len(sources) == 1 and sources[0] and not _ABSOLUTE.match(path)
        return f"{sources[0]}/{path}" if is_under else path

    def _refuse_entity(self, *_: object) -> None:
        raise self._error("it declares an entity, which no coverage report does")

    def _error(self, reason: str) -> ScorerError:
        return ScorerError(f"{self._name}: line {self.parser.CurrentLineNumber}: {reason}")
