"""Time and space classes, as the reports give them."""

from collections.abc import Sequence
from typing import Any

from aigi_analyzers.big_o.linking import Total
from aigi_analyzers.big_o.summary import Bound, Reason
from aigi_analyzers.linking import Place
from aigi_scorer.scoring.program import Program

_NOT_ANALYSED = "the code was not analysed"
_WHEN_CONSTANT = {
    "time": "no work grows with the input",
    "space": "nothing that it holds grows with the input",
}


class Classes:
    """Each answer has the two classes, and under `unmeasured` the reason for any that is None."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def of_unit(self, place: Place) -> dict[str, Any]:
        if not self._program.measuring("performance", place[:1]):
            return self.of_sources(place[:1])
        return self._described(self._program.linked.costs.of(place), place[0])

    def of_sources(self, sources: Sequence[int]) -> dict[str, Any]:
        if measuring := self._program.measuring("performance", sources):
            return self._described(self._program.linked.costs.of_sources(measuring), measuring[0])
        reasons = (self._program.members[index].facts.why_unmeasured for index in sources)
        return self._described(None, 0, next(reasons, _NOT_ANALYSED))

    def _described(
        self, total: Total | None, home: int, why_none: str = _NOT_ANALYSED
    ) -> dict[str, Any]:
        answer: dict[str, Any] = {}
        unmeasured = {}
        for what, constant in _WHEN_CONSTANT.items():
            bound: Bound | None = getattr(total, what, None)
            label = bound.growth.label if bound else None
            steps = " x ".join(self._step(each, home) for each in bound.reasons) if bound else ""
            answer[f"{what}_complexity"] = label
            answer[f"{what}_derivation"] = label and (constant if label == "O(1)" else steps)
            if label is None:
                unmeasured[f"{what}_complexity"] = steps or why_none
        return {**answer, "unmeasured": unmeasured}

    def _step(self, reason: Reason, home: int) -> str:
        entries = self._program.entries
        path, line = entries[home if reason.source is None else reason.source].place(reason.line)
        where = "" if path == entries[home].snippet.path else f"{path}, "
        return f"{reason.text} ({where}line {line})"
