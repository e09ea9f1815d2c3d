"""Cobertura XML, as `coverage xml` and Istanbul's reporter write it."""

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.coverage.xml_reader import XmlReader

_WAYS = regex(r"\((\d{1,4})\s*/\s*(\d{1,4})\)")
_ABSOLUTE = regex(r"[/\\]|[A-Za-z]:")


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
