"""How well the correctness score agrees with what happened when the code was run.

uv run --with pyflakes==3.4.0 python benchmarks/correctness_agreement.py DATA_FOLDER [--tuning]

Figures are for the half of the problems that no rule was tuned on, unless --tuning is given.
"""

import argparse
import ast
import gzip
import json
import statistics
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from aigi_scorer.scoring.checking import check_paths, check_texts
from aigi_scorer.settings import Settings
from corpora import NPM, PYTHON, library

SETS = {
    "Codex": ("pass_humaneval_codex", "python"),
    "EvalPlus": ("pass_evalplus", "python"),
    "BigCodeBench": ("pass_bigcodebench", "python"),
    "HumanEval-X Python": ("pass_humaneval_x", "python"),
    "HumanEval-X JavaScript": ("pass_humaneval_x", "javascript"),
    "DebugBench": ("pairs_debugbench", "python"),
}
FILE_NAMES = {"python": "solution.py", "javascript": "solution.js"}


@dataclass(frozen=True)
class Verdict:
    will_fail: bool
    score: float


def rows_of(folder: Path, name: str, *, held_out: bool) -> list[dict]:
    file_name, language = SETS[name]
    with gzip.open(folder / f"{file_name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["language"] == language]
    return [row for row in rows if zlib.crc32(row["group"].encode()) % 2 == held_out]


def ours(rows: Sequence[dict]) -> list[Verdict]:
    cards = check_texts([{FILE_NAMES[row["language"]]: row["code"]} for row in rows], Settings())
    return [
        Verdict(any(c.finding.will_fail for c in card.charges), card.scores["correctness"] or 0)
        for card in cards
    ]


def pyflakes(rows: Sequence[dict]) -> list[Verdict]:
    """Broken syntax or an undefined name will fail. Fewer messages score higher."""
    from pyflakes import checker, messages

    def verdict(code: str) -> Verdict:
        try:
            with warnings.catch_warnings(action="ignore"):
                found = checker.Checker(ast.parse(code)).messages
        except SyntaxError:
            return Verdict(True, float("-inf"))
        fatal = (messages.UndefinedName, messages.UndefinedLocal)
        return Verdict(any(isinstance(each, fatal) for each in found), -len(found))

    return [verdict(row["code"]) for row in rows if row["language"] == "python"]


def figures(rows: Sequence[dict], verdicts: Sequence[Verdict]) -> str:
    flagged = [row["label"] for row, each in zip(rows, verdicts, strict=True) if each.will_fail]
    right, failed = flagged.count(0), sum(row["label"] == 0 for row in rows)
    problems: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for row, verdict in zip(rows, verdicts, strict=True):
        problems[row.get("pair", row["group"])][row["label"]].append(verdict.score)
    shares = [
        statistics.mean((good > bad) + (good == bad) / 2 for good in passes for bad in fails)
        for fails, passes in problems.values()
        if fails and passes
    ]
    precision = f"{right / len(flagged):.3f}" if flagged else "    -"
    return (
        f"precision {precision} ({right}/{len(flagged)})  recall {right / failed:.3f} of {failed}"
        f"  pass above fail {statistics.mean(shares):.3f} over {len(shares)}"
    )


def show_sets(folder: Path, *, held_out: bool) -> None:
    judges: dict[str, Callable[[Sequence[dict]], list[Verdict]]] = {
        "aigi-scorer": ours,
        "pyflakes": pyflakes,
    }
    for name in SETS:
        rows = rows_of(folder, name, held_out=held_out)
        for judge, verdicts_of in judges.items():
            if verdicts := verdicts_of(rows):
                print(f"{name:23} {judge:12} {figures(rows, verdicts)}")


def show_libraries() -> None:
    """These libraries work, so every `will_fail` counts as false."""
    lines = alarms = 0
    for pin in (*PYTHON, *NPM):
        card = check_paths([library(pin.rpartition("==" if pin in PYTHON else "@")[0])], {})
        lines += sum(member.source.text.count("\n") for member in card.program.members)
        for charge in card.charges:
            if charge.finding.will_fail:
                alarms += 1
                path, line = card.program.entries[charge.source].place(charge.finding.line)
                print(f"{pin} {Path(path).name}:{line} {charge.finding.message}")
    print(f"{alarms} will_fail in {lines:,} lines: {alarms * 50_000 / lines:.2f} in 50,000")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    show_sets(arguments.data, held_out=not arguments.tuning)
    show_libraries()


if __name__ == "__main__":
    main()
