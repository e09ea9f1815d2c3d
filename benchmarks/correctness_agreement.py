"""How well the correctness score agrees with what happened when the code was run.

uv run --with pyflakes==3.4.0 python benchmarks/correctness_agreement.py DATA_FOLDER
uv run python benchmarks/correctness_agreement.py DATA_FOLDER --language go --misses alarms --code

Figures are for the half of the problems that no rule was tuned on, unless --tuning is given.
An alarm is a `will_fail` on code that passed, and an escape is failed code without one.
"""

import argparse
import ast
import statistics
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from aigi_scorer.pipeline.checking import check_paths
from corpora import NPM, PYTHON, library
from labelled import add_options, cards_of, languages_of, rows_of, show_miss

SETS = {
    "Codex": "pass_humaneval_codex",
    "EvalPlus": "pass_evalplus",
    "BigCodeBench": "pass_bigcodebench",
    "HumanEval-X": "pass_humaneval_x",
    "DebugBench": "pairs_debugbench",
}


@dataclass(frozen=True)
class Verdict:
    will_fail: bool
    score: float
    reason: str = ""


def ours(rows: Sequence[dict]) -> list[Verdict]:
    verdicts = []
    for card in cards_of(rows):
        fatal = [charge.finding for charge in card.charges if charge.finding.will_fail]
        reason = "; ".join(f"{each.rule}, line {each.line}: {each.message}" for each in fatal)
        verdicts.append(Verdict(bool(fatal), card.scores["correctness"] or 0, reason))
    return verdicts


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

    return [verdict(row["code"]) for row in rows]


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
        f"precision {precision} ({right}/{len(flagged)})"
        f"  recall {right / max(1, failed):.3f} of {failed}"
        f"  pass above fail {statistics.mean(shares or [0.5]):.3f} over {len(shares)}"
    )


def show_set(name: str, rows: Sequence[dict], options: argparse.Namespace) -> None:
    verdicts = ours(rows)
    for row, verdict in zip(rows, verdicts, strict=True):
        is_miss = verdict.will_fail == bool(row["label"])
        if is_miss and options.misses == ("alarms" if row["label"] else "escapes"):
            show_miss(row, verdict.reason or row.get("bug_type", "failed"), options)
    print(f"{name:23} aigi-scorer  {figures(rows, verdicts)}")
    if rows[0]["language"] == "python" and find_spec("pyflakes"):
        print(f"{name:23} pyflakes     {figures(rows, pyflakes(rows))}")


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
    add_options(parser, ["alarms", "escapes"])
    options = parser.parse_args()
    for name, stem in SETS.items():
        for language in languages_of(options):
            if rows := rows_of(options.data / f"{stem}.jsonl.gz", language, options):
                show_set(f"{name} {language}", rows, options)
    if not (options.language or options.sample or options.misses):
        show_libraries()


if __name__ == "__main__":
    main()
