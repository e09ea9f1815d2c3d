"""JaCoCo's XML, as Maven and Gradle write it."""

from aigi_scorer.inputs.coverage.xml_reader import XmlReader

_MOST_WAYS = 10_000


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
