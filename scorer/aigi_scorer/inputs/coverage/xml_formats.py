"""Cobertura's XML, as `coverage xml` and Istanbul write it, and JaCoCo's."""

from pyexpat import ErrorString, ExpatError, ParserCreate

from aigi_analyzers.regexes import regex
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.report import Tallies

_WAYS = regex(r"\((\d{1,4})\s*/\s*(\d{1,4})\)")
_ABSOLUTE = regex(r"[/\\]|[A-Za-z]:")
_MOST_WAYS = 10_000


class XmlReader:
    def __init__(self, name: str) -> None:
        self.tallies = Tallies()
        self.open: list[tuple[str, dict[str, str]]] = []
        """The elements around the current one, with their attributes."""
        self._name, self._parser = name, ParserCreate(namespace_separator=" ")
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = lambda _: self.open.pop()
        self._parser.CharacterDataHandler = self.text
        # No coverage tool declares entities, and they can be made to fill the memory.
        self._parser.EntityDeclHandler = self._refuse_entity

    def read(self, text: str) -> Tallies:
        try:
            self._parser.Parse(text, True)
        except ExpatError as error:
            where = f"{self._name}: not valid XML at line {error.lineno}"
            raise ScorerError(f"{where}: {ErrorString(error.code)}") from None
        return self.tallies

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        """Called as each one opens."""

    def text(self, text: str) -> None:
        """Called for the text in the innermost open element."""

    def error(self, reason: str) -> ScorerError:
        return ScorerError(f"{self._name}: line {self._parser.CurrentLineNumber}: {reason}")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        self.element(tag, attributes)
        self.open.append((tag, attributes))

    def _refuse_entity(self, *_: object) -> None:
        raise self.error("it declares an entity, which no coverage report does")


class Cobertura(XmlReader):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._sources: list[str] = []

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.open and tag != "coverage":
            raise self.error(f"not Cobertura XML: the root is <{tag}>, not <coverage>")
        if tag == "project" and len(self.open) == 1:
            raise self.error("Clover's XML; ask the runner for lcov or cobertura")
        if tag == "source":
            self._sources.append("")
        elif tag == "class":
            self.tallies.of(self._path(attributes))
        elif tag == "line":
            self._line(attributes)

    def text(self, text: str) -> None:
        if self.open[-1][0] == "source":
            self._sources[-1] += text

    def _line(self, attributes: dict[str, str]) -> None:
        around = dict(self.open[-5:])
        tally = self.tallies.of(self._path(around.get("class", {})))
        try:
            line, ran = int(attributes["number"]), float(attributes["hits"]) > 0
        except (KeyError, ValueError):
            raise self.error("a <line> needs `number` and `hits`, both numbers") from None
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
            raise self.error("expected a <class> with a `filename`")
        sources = [each.strip().rstrip("/\\") for each in self._sources]
        # With several sources, nothing says which one a file is under.
        is_under = len(sources) == 1 and sources[0] and not _ABSOLUTE.match(path)
        return f"{sources[0]}/{path}" if is_under else path


class Jacoco(XmlReader):
    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag != "line":
            return
        around = dict(self.open[-2:])
        if "sourcefile" not in around:
            raise self.error("a <line> must stand in a <sourcefile>")
        steps = (around.get(each, {}).get("name", "") for each in ("package", "sourcefile"))
        tally = self.tallies.of("/".join(filter(None, steps)))
        try:
            line, ran = int(attributes["nr"]), int(attributes["ci"]) > 0
            taken, missed = int(attributes.get("cb", 0)), int(attributes.get("mb", 0))
        except (KeyError, ValueError):
            raise self.error(
                "a <line> needs `nr` and `ci`, and all its counts are numbers"
            ) from None
        tally.add_line(line, ran)
        for way in range(min(taken + missed, _MOST_WAYS)):
            tally.add_way(line, way, way < taken)
