"""A coverage report, laid over the sources that it fits."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from aigi_scorer.inputs.coverage import CoverageReport, FileCoverage
from aigi_scorer.inputs.coverage.matching import Match, matches
from aigi_scorer.inputs.coverage.staleness import mismatch
from aigi_scorer.scoring.entries import Entry


class Measurement:
    def __init__(
        self,
        report: CoverageReport | None,
        entries: Sequence[Entry],
        tests: Collection[int],
        from_root: Callable[[str], str],
    ) -> None:
        self.report, self._from_root = report, from_root
        self.files: dict[int, FileCoverage] = {}
        """By source. Any other source keeps its estimate."""
        self._labels = [entry.label for entry in entries]
        self._stale: dict[int, str] = {}
        self._absent: list[int] = []
        if report is not None:
            self._lay_over(report, entries, tests)

    def _lay_over(
        self, report: CoverageReport, entries: Sequence[Entry], tests: Collection[int]
    ) -> None:
        # A block need not be any file of the tree.
        files = {e.name: self._from_root(e.snippet.path) for e in entries if not e.snippet.is_block}

        def may_mean(path: str, source: str) -> bool:
            owners = report.owners.get(path) if source in files else None
            return not owners or files[source] in owners

        found = matches((entry.name for entry in entries if entry.name), report.files, may_mean)
        for index, entry in enumerate(entries):
            if not (entry.units and "coverage" in entry.measured):
                continue
            match = found.get(entry.name or "")
            reason = _objection(match, entry, report) if match else None
            if match and not reason:
                self.files[index] = report.files[match.paths[0]]
            elif index not in tests:
                self._explain(index, entry, None if match and match.is_partial else reason)

    def _explain(self, index: int, entry: Entry, objection: str | None) -> None:
        """Note why a source keeps its estimate."""
        if objection:
            self._stale[index] = objection
        elif entry.facts and not entry.facts.is_empty:
            self._absent.append(index)

    def note(self) -> dict[str, Any]:
        """Where the figures come from, for a report."""
        labels, is_partial = self._labels, self._stale or self._absent
        stale = sorted({(labels[index], reason) for index, reason in self._stale.items()})
        return {
            "source": "estimated" if not self.files else "mixed" if is_partial else "measured",
            "format": self.report.format if self.report else None,
            "measured": sorted({labels[index] for index in self.files}),
            "stale": [{"path": path, "reason": reason} for path, reason in stale],
            "not_in_report": sorted({labels[index] for index in self._absent}),
        }


def _objection(match: Match, entry: Entry, report: CoverageReport) -> str | None:
    if len(match.paths) > 1:
        return f"several files of the report fit it: {', '.join(match.paths[:3])}"
    if match.is_shared or (
        len(report.owners.get(match.paths[0], ())) > 1 and not entry.snippet.is_block
    ):
        return f"the report's {match.paths[0]} fits several sources"
    if entry.snippet.form != "whole":
        return "only a part of the file was given"
    return mismatch(report.files[match.paths[0]], entry.snippet.text, entry.units)
