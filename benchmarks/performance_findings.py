"""Print a fixed sample of the performance findings in libraries and real answers, to be read.

uv run python benchmarks/performance_findings.py responses.jsonl.gz [FOLDER ...] [--seed 2]

The answers are the held-out half. Folders are read as well as the pinned libraries.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from aigi_scorer import score_paths
from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.reports.document import report_of
from aigi_scorer.settings import Settings
from calibrate import HELD_OUT, TUNING
from corpora import answers, library

LINES_BEFORE, LINES_AFTER = 6, 2


def findings(path: Path, folders: list[Path]) -> Iterator[tuple[str, dict, str]]:
    """Each charged finding, with where it is from and the text that it points into."""
    pinned = {name: library(name) for name in (*TUNING, *HELD_OUT, "eslint", "express", "axios")}
    for name, folder in (pinned | {each.name: each for each in folders}).items():
        for each in score_paths([folder]).to_dict()["findings"]:
            if each["dimension"] == "performance" and each["charged"]:
                yield name, each, Path(each["path"]).read_text(encoding="utf-8")
    texts = answers(path, held_out=True)
    cards = check_texts([{"answer.md": text} for text in texts], Settings())
    for text, card in zip(texts, cards, strict=True):
        for each in report_of(card)["findings"]:
            if each["dimension"] == "performance" and each["charged"]:
                yield "answer", each, text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    found = list(findings(options.answers, options.folders))
    print(len(found), "findings:", dict(Counter(each["rule"] for _, each, _ in found)))
    found.sort(key=lambda each: (each[2], each[1]["line"], each[1]["rule"]))
    Random(options.seed).shuffle(found)
    for number, (origin, finding, text) in enumerate(found[: options.count], 1):
        line = finding["line"]
        print(f"\n{number}. {origin}, {finding['rule']}: {finding['message']}")
        for at, shown in enumerate(text.split("\n")[: line + LINES_AFTER], 1):
            if at >= line - LINES_BEFORE and shown.strip():
                print(">" if at == line else " ", shown[:110])


if __name__ == "__main__":
    main()
