"""The JSON that `coverage json` writes."""

from typing import Any

from aigi_scorer._decoding import parse_json
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage.report import Tallies, Tally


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
