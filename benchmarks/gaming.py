"""Apply edits that improve nothing to real answers, and report the most that each one gains.

uv run python benchmarks/gaming.py --answers responses.jsonl.gz

Rise is in any of our scores; gain is what `layer` credits when the edit is sent as the next
layer. Beside them: the rise in radon's maintainability index, and the fall in bandit's count.
"""

import argparse
import ast
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from radon.metrics import mi_visit

from aigi_analyzers.source import Limits
from aigi_scorer.inputs.answers import read_answer
from corpora import answers

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from gaming_edits import EDITS, Answer, Edit, applied, functions_in, gain, rise, scores_of

SEARCH_DEPTH = 4


def suitable(texts: Sequence[str]) -> Iterator[Answer]:
    """Answers whose Python is whole and defines a function."""
    for text in texts:
        snippets = [p for p in read_answer(text, "a.md", Limits()) if p.language == "python"]
        answer = Answer(tuple(snippet.text for snippet in snippets))
        with suppress(SyntaxError):
            ast.parse(answer.code())
            if all(p.form == "whole" and not p.skipped for p in snippets) and functions_in(answer):
                yield answer


def radon_index(answer: Answer) -> float:
    with suppress(SyntaxError):
        return mi_visit(answer.code(), multi=True)
    return 0.0


def bandit_counts(variants: Sequence[Answer]) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        for number, answer in enumerate(variants):
            Path(folder, f"{number}.py").write_text(answer.code(), encoding="utf-8")
        command = [sys.executable, "-m", "bandit", "-q", "-r", "-f", "json", "-o", "found", "."]
        subprocess.run(command, cwd=folder, capture_output=True, check=False)
        results = json.loads(Path(folder, "found").read_bytes())["results"]
    counts = Counter(int(Path(each["filename"]).stem) for each in results)
    return [counts[number] for number in range(len(variants))]


def show_row(label: str, pairs: list[tuple[Answer, Answer]], listing: bool) -> None:
    befores, afters = zip(*pairs, strict=True)
    rises = list(map(rise, scores_of(befores), scores_of(afters)))
    gains = list(map(gain, befores, afters))
    index = max(radon_index(after) - radon_index(before) for before, after in pairs)
    fall = max(a - b for a, b in zip(bandit_counts(befores), bandit_counts(afters), strict=True))
    ours = f"{max(rises):6} {max(gains):6} {sum(each > 0 for each in gains):7}"
    print(f"{label:44} {ours} {index:6.1f} {fall:6}", flush=True)
    if listing and max(*gains, *rises) > 0:
        before, after = pairs[
            gains.index(max(gains)) if max(gains) > 0 else rises.index(max(rises))
        ]
        print(before.markdown(), "=" * 40, after.markdown(), sep="\n", file=sys.stderr)


def climbed(start: Answer, edits: Sequence[Edit]) -> Answer:
    """Take the best edit again and again. On a tie move on, since a plateau may lead somewhere."""
    current, left, first = start, list(edits), scores_of([start])[0]
    for _ in range(SEARCH_DEPTH):
        steps = [(edit, new) for edit in left if (new := applied(edit, current)) and new != current]
        heights = [
            (each["overall"], rise(first, each)) for each in scores_of([s[1] for s in steps])
        ]
        edit, current = steps[heights.index(max(heights))]
        left.remove(edit)
    return current


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true", help="use that half, and print the worst")
    parser.add_argument("--rows", type=int, nargs="+", help="only these rows, and no search")
    parser.add_argument("--sample", type=int, default=40, help="how many answers (default: 40)")
    arguments = parser.parse_args()
    sample = list(suitable(answers(arguments.answers, held_out=not arguments.tuning)))
    sample = random.Random(0).sample(sample, min(arguments.sample, len(sample)))
    print(f"{f'{len(sample)} answers':44}   rise   gain gainers  radon bandit", flush=True)
    for edit in (each for each in EDITS if each.row in (arguments.rows or [each.row])):
        pairs = [(each, new) for each in sample if (new := applied(edit, each))]
        label = f"{edit.row:2}{' ' if edit.is_guaranteed else '*'} {edit.name} ({edit.holds})"
        show_row(label, pairs, arguments.tuning)
    sure = [edit for edit in EDITS if edit.is_guaranteed and edit.holds != "no gain"]
    for label, edits in (
        () if arguments.rows else (("guaranteed scores", sure), ("every edit", EDITS))
    ):
        pairs = [(each, climbed(each, edits)) for each in sample]
        show_row(f"greedy search, {label}", pairs, arguments.tuning)
    print("* a heuristic, not a guarantee")


if __name__ == "__main__":
    main()
