"""How well `reached_lines` agrees with measured runs of tests.

    uv run python benchmarks/coverage_reach.py reach.jsonl

Each row is {group, path, code, test, body_lines, executed_lines}: a module, one test file, the
lines of the module's function bodies, and the lines that coverage.py saw run. Rows are halved by
project. The baseline marks every function that the test reaches through a call graph by name.
"""

import argparse
import ast
import json
import math
import zlib
from collections import Counter
from pathlib import Path

from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.scoring.coverage_measures import reached_lines
from aigi_scorer.settings import Settings

TEST = "tests/test_subject.py"


def half_of(row: dict) -> str:
    return "held out" if zlib.crc32(row["group"].encode()) % 2 else "tuning"


def estimates(rows: list[dict]) -> list[set[int]]:
    jobs = [{row["path"]: row["code"], TEST: row["test"]} for row in rows]
    found = []
    for row, card in zip(rows, check_texts(jobs, Settings()), strict=True):
        index = [entry.name for entry in card.program.entries].index(row["path"])
        found.append(set(reached_lines(index, card.program) or ()))
    return found


def by_names(row: dict) -> set[int]:
    def names(tree: ast.AST) -> set[str]:
        return {getattr(n, "id", None) or getattr(n, "attr", "") for n in ast.walk(tree)}

    functions: dict[str, list[ast.AST]] = {}
    for holder in ast.walk(ast.parse(row["code"])):
        for node in ast.iter_child_nodes(holder):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                name = getattr(holder, "name", "") if node.name == "__init__" else node.name
                functions.setdefault(name, []).append(node)
    pending, lines = list(names(ast.parse(row["test"]))), set()
    for name in pending:
        for function in functions.pop(name, ()):
            lines.update(range(function.lineno, function.end_lineno + 1))
            pending += names(function)
    return lines


def agreement(rows: list[dict], guesses: list[set[int]]) -> str:
    counts = Counter(
        (line in guess, line in row["executed_lines"])
        for row, guess in zip(rows, guesses, strict=True)
        for line in row["body_lines"]
    )
    hit, extra = counts[True, True], counts[True, False]
    missed, rest = counts[False, True], counts[False, False]
    scale = math.sqrt((hit + extra) * (hit + missed) * (rest + extra) * (rest + missed))
    matthews = (hit * rest - extra * missed) / scale if scale else math.nan
    precision, recall = hit / max(1, hit + extra), hit / max(1, hit + missed)
    return f"Matthews {matthews:.3f}  precision {precision:.3f}  recall {recall:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rows", type=Path)
    parser.add_argument("--half", choices=("tuning", "held out"), action="append")
    options = parser.parse_args()
    every = [json.loads(line) for line in options.rows.read_text(encoding="utf-8").splitlines()]
    for half in options.half or ("tuning", "held out"):
        rows = [row for row in every if half_of(row) == half]
        print(f"{half}: {len(rows)} rows, {sum(len(row['body_lines']) for row in rows)} lines")
        print("  aigi-scorer ", agreement(rows, estimates(rows)))
        print("  by names    ", agreement(rows, [by_names(row) for row in rows]))


if __name__ == "__main__":
    main()
