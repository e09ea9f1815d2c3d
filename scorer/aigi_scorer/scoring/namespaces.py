"""Which names a block may lean on. One that is a whole, named file has only its own."""

from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from aigi_analyzers.memoising import Memoised
from aigi_analyzers.results import FileFacts, Finding
from aigi_analyzers.rules.correctness.missing_export import MISSING_EXPORT
from aigi_analyzers.rules.correctness.undefined_name import undefined_name
from aigi_scorer.scoring.entries import Entry
from aigi_scorer.scoring.program import Program


class Namespaces:
    def __init__(self, program: Program) -> None:
        self._program, self._project = program, program.project
        self.is_file = Memoised(self._is_file)

    def is_in_rest_of_file(self, index: int, name: str) -> bool:
        """The project's version of a file supplies what a block that may be for it leaves out."""
        place = self._project.placements.get(self._program.entries[index])
        if place and not place.path:
            return any(each and name in each.defines for each in self._context.values())
        facts = self._context.get(place.path) if place else None
        return bool(facts and (name in facts.defines or facts.symbols.passes_on))

    def may_be_added(self, index: int, name: str) -> bool:
        """By a block with no name, which may be meant for any file, or an earlier one for this."""
        file = self._program.entries[index].name
        earlier = (each.snippet.text for each in self._program.set_aside if each.name == file)
        return name in self._unnamed or any(name in each for each in earlier)

    def ranked(self, finding: Finding, index: int) -> Finding:
        if finding.fails_in_a_file and self._is_lacked_by_a_file(finding, index):
            return replace(finding, severity="high", confidence="high", will_fail=True)
        return finding

    def _is_lacked_by_a_file(self, finding: Finding, index: int) -> bool:
        if finding.rule != MISSING_EXPORT.name:
            return self.is_file(index)
        file, _, name = finding.subject.rpartition(" ")
        home = self._by_name.get(file)
        return home is not None and self.is_file(home) and not self.may_be_added(home, name)

    def _is_file(self, index: int) -> bool:
        entry, member = self._program.entries[index], self._program.members[index]
        if not (entry.snippet.is_in_answer and entry.name and member.is_whole):
            return False
        place = self._project.placements.get(entry)
        if place and place.is_located:
            return place.is_whole
        if entry.snippet.extent == "part" or self._parts[entry.name] > 1 or entry.is_completed:
            return False
        has_head = any(not each.deferred for each in member.facts.dependencies)
        return entry.snippet.extent == "all" or (has_head and not _extends_something(entry))

    @cached_property
    def _parts(self) -> Counter[str | None]:
        return Counter(each.name for each in self._program.entries)

    @cached_property
    def _by_name(self) -> dict[str | None, int]:
        return {each.name: index for index, each in enumerate(self._program.entries)}

    @cached_property
    def _context(self) -> dict[str | None, FileFacts | None]:
        return {each.name: each.facts for each in self._project.context}

    @cached_property
    def _unnamed(self) -> set[str]:
        blocks = (e for e in self._program.entries if e.snippet.is_in_answer and not e.name)
        return {name for each in blocks if each.facts for name in each.facts.defines}


def _extends_something(entry: Entry) -> bool:
    """Its top level works on an object that it never made, as in `@app.route` or `urls += ...`."""
    findings = entry.facts.findings if entry.facts else ()
    undefined = (each for each in findings if each.rule == undefined_name.name)
    return any(e.subject.islower() and e.confidence == "low" for e in undefined)
