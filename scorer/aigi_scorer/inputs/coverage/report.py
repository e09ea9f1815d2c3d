"""What a coverage tool measured, whatever the format that it wrote."""

from collections.abc import Mapping

from msgspec import Struct, field


class FileCoverage(Struct, frozen=True):
    lines: Mapping[int, bool]
    """Each line that was watched, and whether it ran."""
    branches: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    """For each line that branches, how many of its ways were taken, and how many it has."""
    functions: frozenset[tuple[str, int]] = frozenset()
    """Each function's name and first line."""
    excluded: frozenset[int] | None = None
    """Lines that the tool was told to pass over. None where the format does not list them."""
    checksums: Mapping[int, str] = field(default_factory=dict)
    is_by_block: bool = False
    """The tool watched runs of lines, which take in blank ones and comments."""


class CoverageReport(Struct, frozen=True):
    format: str
    files: Mapping[str, FileCoverage]
    """By path as the tool wrote it, with forward slashes."""
    owners: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each of those paths, the files in the tree that it may mean, from the project's root."""

    @property
    def has_branches(self) -> bool:
        return any(each.branches for each in self.files.values())


class Tally:
    """One file's figures, which a report may spread over several records."""

    def __init__(self) -> None:
        self.functions: set[tuple[str, int]] = set()
        self.excluded: set[int] | None = None
        self.checksums: dict[int, str] = {}
        self._blocks: list[tuple[int, int, bool]] = []
        self._lines: dict[int, bool] = {}
        self._ways: dict[int, dict[object, bool]] = {}

    def add_line(self, line: int, ran: bool) -> None:
        self._lines[line] = ran or self._lines.get(line, False)

    def add_block(self, first: int, last: int, ran: bool) -> None:
        self._blocks.append((first, last, ran))

    def add_way(self, line: int, way: object, taken: bool) -> None:
        ways = self._ways.setdefault(line, {})
        ways[way] = taken or ways.get(way, False)

    def total(self) -> FileCoverage:
        # Blocks meet on a line but never nest, so each line is visited a bounded number of times.
        done = 0
        for first, last, ran in sorted(self._blocks):
            for line in range(max(first, done), last + 1):
                self.add_line(line, ran)
            done = max(done, last)
        return FileCoverage(
            self._lines,
            {line: (sum(ways.values()), len(ways)) for line, ways in self._ways.items()},
            frozenset(self.functions),
            None if self.excluded is None else frozenset(self.excluded),
            self.checksums,
            bool(self._blocks),
        )


class Tallies(dict[str, Tally]):
    def of(self, path: str) -> Tally:
        return self.setdefault(path.strip().replace("\\", "/"), Tally())
