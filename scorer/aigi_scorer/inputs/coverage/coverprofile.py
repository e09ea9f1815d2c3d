"""The profile that `go test -coverprofile` writes."""

from aigi_analyzers.regexes import regex
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.report import Tallies

_BLOCK = regex(r"(.+):(\d{1,7})\.\d+,(\d{1,7})\.\d+ (\d+) (\d+)")
_LONGEST_BLOCK = 100_000


def read_coverprofile(text: str, name: str) -> Tallies:
    blocks: dict[tuple[str, int, int, str], bool] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        # Profiles are often joined end to end.
        if not line or line.startswith("mode:"):
            continue
        found = _BLOCK.fullmatch(line[:5000])
        if not found or not 0 <= int(found[3]) - int(found[2]) < _LONGEST_BLOCK:
            raise ScorerError(f"{name}: line {number}: cannot read `{line[:60]}`")
        if found[4].strip("0"):
            key = found[1], int(found[2]), int(found[3]), line.rpartition(" ")[0]
            blocks[key] = blocks.get(key, False) or bool(found[5].strip("0"))
    tallies = Tallies()
    for (path, first, last, _), ran in blocks.items():
        tallies.of(path).add_block(first, last, ran)
    return tallies
