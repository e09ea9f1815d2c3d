"""coverage.py's JSON, lcov tracefiles and Go's profiles."""

from typing import Any

from aigi_analyzers.regexes import regex
from aigi_scorer._decoding import parse_json
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.report import Tallies, Tally

_BLOCK = regex(r"(.+):(\d{1,7})\.\d+,(\d{1,7})\.\d+ (\d+) (\d+)")
_LONGEST_BLOCK = 100_000


def read_coverage_py(text: str, name: str) -> Tallies:
    document = parse_json(text, name)
    files = document.get("files") if isinstance(document, dict) else None
    if not isinstance(files, dict):
        if '"statementMap"' in text or '"branchesTrue"' in text:
            raise ScorerError(f"{name}: Istanbul's JSON; ask the runner for lcov or cobertura")
        raise ScorerError(f"{name}: not coverage.py's JSON: it has no `files` object")
    tallies = Tallies()
    for path, record in files.items():
        if not isinstance(record, dict):
            raise ScorerError(f"{name}: the entry for {path} is not an object")
        _add(record, tallies.of(path), f"{name}: {path}")
    return tallies


def _add(record: dict[str, Any], tally: Tally, where: str) -> None:
    for state in ("executed", "missing"):
        _add_state(record, state, tally, where)
    if (excluded := record.get("excluded_lines")) is not None:
        tally.excluded = set(_lines(excluded, f"{where}: `excluded_lines`"))
    functions = record.get("functions")
    for function, region in functions.items() if isinstance(functions, dict) else ():
        if function and isinstance(region, dict) and type(region.get("start_line")) is int:
            tally.functions.add((function, region["start_line"]))


def _add_state(record: dict[str, Any], state: str, tally: Tally, where: str) -> None:
    ran = state == "executed"
    for line in _lines(record.get(f"{state}_lines"), f"{where}: `{state}_lines`"):
        # An empty file is given a line 0.
        if line > 0:
            tally.add_line(line, ran)
    pairs = record.get(f"{state}_branches") or []
    for pair in pairs if isinstance(pairs, list) else [pairs]:
        if len(_lines(pair, f"{where}: an item of `{state}_branches`")) != 2:
            raise ScorerError(f"{where}: `{state}_branches` must hold pairs of line numbers")
        tally.add_way(pair[0], pair[1], ran)


def _lines(value: object, what: str) -> list[int]:
    if not isinstance(value, list) or any(type(each) is not int for each in value):
        raise ScorerError(f"{what} must be a list of line numbers")
    return value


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
                _add_record(kind, [each.strip() for each in rest.split(",")], tally, starts)
            except (ValueError, LookupError):
                shown = line.strip()[:60]
                raise ScorerError(f"{name}: line {number}: cannot read `{shown}`") from None
    if tally is not None:
        raise ScorerError(f"{name}: cut off: the last file has no `end_of_record`")
    return tallies


def _add_record(kind: str, fields: list[str], tally: Tally, starts: dict[str, int]) -> None:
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
