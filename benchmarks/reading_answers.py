"""Count what becomes of the Python, JavaScript and TypeScript blocks in real answers.

uv run python benchmarks/reading_answers.py --answers responses.jsonl.gz --chat chat-history.md

Change the reader only for what `--show` lists: it keeps the held-out half out of sight.
The report calls a block broken if it is "cut off" or has a "syntax error".
"""

import argparse
import math
import re
import time
import tracemalloc
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import aigi_scorer
from aigi_analyzers.source import Limits
from aigi_scorer.inputs.answers import read_answer
from corpora import all_answers, is_held_out

LANGUAGES = ("python", "javascript", "typescript")
OUTCOMES = (
    "scored",
    "unmended edit",
    "unverified",
    "cut off",
    "syntax error",
    "superseded",
    "set aside",
    "lost",
)
HALVES = ("tuning", "held-out")
# Apart from the reader on purpose: a block that it loses or renames must count against it.
TAGGED = re.compile(r"[\s>*-]*(?:`{3,}|~{3,}) ?(?:python3?|py|javascript|jsx?|typescript|tsx?)\s*$")
USUAL_SIZES = {"one answer": 2_000, "a layer": 50_000}
RUNS = 5


def answers_in_chat(path: Path) -> list[str]:
    """In aider's log the user's lines start with `####`, and the program's with `>`."""
    lines = path.read_text(encoding="utf-8").split("\n")
    turns = groupby(lines, key=lambda line: bool(re.match(r"(?:####|>)(?: |$)|# aider ", line)))
    texts = ("\n".join(turn).strip("\n") + "\n" for is_other, turn in turns if not is_other)
    return [text for text in texts if text.strip()]


def half_of(answer: str) -> str:
    return HALVES[is_held_out(answer)]


def report_on(answer: str) -> dict[str, Any]:
    return aigi_scorer.score_texts({"answer.md": answer}).to_dict()


def outcomes(answer: str, report: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """For each block that the report or its tag gives one of our languages: line and fate."""
    lines = enumerate(answer.split("\n"), 1)
    tagged = {number + 1 for number, line in lines if TAGGED.match(line)}
    sources = report["sources"]
    cuts = [found["line"] for found in report["findings"] if "cut off" in found["message"]]
    for source, following in pairwise([*sources, {"line": math.inf}]):
        if source["language"] in LANGUAGES or source["line"] in tagged:
            is_cut = any(source["line"] <= line < following["line"] for line in cuts)
            yield source["line"], outcome_of(source, is_cut)
    for line in sorted(tagged - {source["line"] for source in sources}):
        yield line, "lost"


def outcome_of(source: dict[str, Any], is_cut: bool) -> str:
    if source["language"] not in LANGUAGES:
        return "set aside"
    if source["syntax_valid"] is False:
        return "cut off" if is_cut else "syntax error"
    if re.search(r"the block at line \d", source["skipped"] or ""):
        return "superseded"
    if source["syntax_valid"] is None and source["form"] == "edit":
        return "unmended edit"
    if source["skipped"]:
        return "set aside"
    return "scored" if source["syntax_valid"] else "unverified"


def count(name: str, answers: list[str], show: list[str]) -> None:
    tally: Counter[str] = Counter()
    for answer in answers:
        try:
            report = report_on(answer)
        except Exception as error:
            print(f"no report: {error!r} on {answer[:60]!r}")
            continue
        tally["reports"] += 1
        tally["incomplete"] += report["status"] == "incomplete"
        for line, outcome in outcomes(answer, report):
            tally[outcome] += 1
            if outcome in show:
                excerpt = answer.split("\n")[max(line - 3, 0) : line + 40]
                print(
                    f"--- {outcome}: {zlib.crc32(answer.encode()):08x}:{line}", *excerpt, sep="\n"
                )
    blocks = sum(tally[outcome] for outcome in OUTCOMES)
    print(f"{name}: {len(answers)} answers, {tally['reports']} reports", end="")
    print(f" ({tally['incomplete']} incomplete), {blocks} blocks")
    for outcome in OUTCOMES:
        print(f"  {outcome:14}{tally[outcome]:6}{tally[outcome] / max(blocks, 1):8.1%}")


def cost(job: Callable[[str], object], text: str) -> tuple[float, float]:
    """The least CPU time of several runs in milliseconds, and Python's peak memory in MB."""
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        job(text)
        times.append(time.process_time() - start)
    tracemalloc.start()
    job(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times) * 1000, peak / 1e6


def growth(answers: list[str]) -> None:
    """One text of real answers against its ten parts, so that both sides hold the same code."""
    jobs: dict[str, Callable[[str], object]] = {
        "reading": lambda text: read_answer(text, "answer.md", Limits()),
        "scoring": report_on,
    }
    closed = [answer for answer in answers if "```" in answer and answer.count("```") % 2 == 0]
    for usual, size in USUAL_SIZES.items():
        supply, parts = iter(closed), [""] * 10
        for index in range(len(parts)):
            while len(parts[index]) < size and (answer := next(supply, None)):
                parts[index] += answer + "\n\n"
        for name, job in jobs.items():
            costs = [cost(job, part) for part in parts]
            took, held = (sum(column) / len(parts) for column in zip(*costs, strict=True))
            took_all, held_all = cost(job, "".join(parts))
            print(
                f"{name}, {usual} ({sum(map(len, parts)) // 10_000} kB) and ten times that: "
                f"{took:.0f} -> {took_all:.0f} ms (x{took_all / took:.1f}), "
                f"{held:.2f} -> {held_all:.2f} MB (x{held_all / held:.1f})"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=Path, help="gzipped JSON Lines, each with a `text`")
    parser.add_argument("--chat", type=Path, help="a chat history that aider wrote")
    parser.add_argument("--show", nargs="+", choices=OUTCOMES, default=[], help="print blocks")
    parser.add_argument("--show-half", choices=HALVES, default="tuning")
    parser.add_argument("--growth", action="store_true", help="measure time and memory instead")
    options = parser.parse_args()
    readers = (
        ("answers", options.answers, all_answers),
        ("chat", options.chat, answers_in_chat),
    )
    sets = {name: list(dict.fromkeys(read(path))) for name, path, read in readers if path}
    if not sets:
        parser.error("give --answers, --chat or both")
    for name, answers in sets.items():
        if options.growth:
            print(name)
            growth(answers)
            continue
        for half in HALVES:
            show = options.show if half == options.show_half else []
            count(f"{name}, {half}", [text for text in answers if half_of(text) == half], show)


if __name__ == "__main__":
    main()
