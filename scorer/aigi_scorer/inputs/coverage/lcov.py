"""lcov tracefiles, as c8, Jest, Vitest, Node and `coverage lcov` write them."""

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.report import Tallies, Tally


def read_lcov(text: str, name: str) -> Tallies:
    tallies = Tallies()
    tally: Tally | None = None
    for number, line in enumerate(text.split("\n"), 1):
        kind, _, rest = line.strip().partition(":")
        if kind == "SF":
            tally, starts = tallies.of(rest), dict[str, int]()
        elif kind == "end_of_record":
            tally = None
        elif kind in ("DA", "BRDA", "FN", "FNL", "FNA"):
            if tally is None:
                raise ScorerError(f"{name}: line {number}: `{kind}` with no `SF` line before it")
            try:
                _add(kind, [each.strip() for each in rest.split(",")], tally, starts)
            except (ValueError, LookupError):
                shown = line.strip()[:60]
                raise ScorerError(f"{name}: line {number}: cannot read `{shown}`") from None
    if tally is not None:
        raise ScorerError(f"{name}: cut off: the last file has no `end_of_record`")
    return tallies


def _add(kind: str, fields: list[str], tally: Tally, starts: dict[str, int]) -> None:
    match kind, fields:
        case "DA", [line, count, *checksum]:
            tally.add_line(int(line), float(count) > 0)
            if checksum:
                tally.checksums[int(line)] = checksum[0]
        case "BRDA", ["undefined", *_]:
            pass  # Node writes this for code that it cannot place.
        case "BRDA", [line, block, *way, taken] if way:
            tally.add_way(int(line), (block, *way), taken != "-" and float(taken) > 0)
        case "FN", [line, *_, function]:
            if line != "undefined":
                tally.functions.add((function, int(line)))
        case "FNL", [index, line, *_]:
            starts[index] = int(line)
        case "FNA", [index, _, *_, function]:
            tally.functions.add((function, starts[index]))
        case _:
            raise ValueError(kind)
