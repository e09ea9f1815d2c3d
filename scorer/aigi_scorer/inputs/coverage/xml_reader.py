"""What the readers of XML reports share."""

from pyexpat import ErrorString, ExpatError, ParserCreate

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.report import Tallies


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
