"""Time and space classes, as the reports give them."""

from collections.abc import Sequence
from typing import Any

from aigi_analyzers.project import Place
from aigi_scorer.scoring.program import Program

_NAMES = ("time_complexity", "space_complexity")


class Classes:
    """Each answer has the two classes, and under `unmeasured` the reason for any that is None."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def of_unit(self, place: Place) -> dict[str, Any]:
        return self.of_sources([place[0]])

    def of_sources(self, sources: Sequence[int]) -> dict[str, Any]:
        reason = "this version does not measure it"
        return {**dict.fromkeys(_NAMES), "unmeasured": dict.fromkeys(_NAMES, reason)}
