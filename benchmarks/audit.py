"""How many findings on real applications are right, by the labels in `audit_labels`.

uv run python benchmarks/audit.py first-try           each round, as it was first read
uv run python benchmarks/audit.py today CLONES [N...] the same applications, scored again
uv run python benchmarks/audit.py sample CLONES N     a new round's findings, for a reader
uv run python benchmarks/audit.py record              write the figures that `explain` gives

CLONES holds each repository of `applications.ROUNDS` as OWNER+NAME, at its commit.
`audit_labels/README.md` has the reader's instructions.
"""

import argparse
import json
import subprocess
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from aigi_scorer.reports.rules import RECORD
from applications import MODEL_WRITTEN, ROUNDS

LABELS = Path(__file__).with_name("audit_labels")
# How many are read of each rank that does not block, in each application.
SAMPLED = {"medium": 8, "medium, complexity": 2, "low": 2}
RANKS = ("will fail", "blocking", *SAMPLED)
# The rules of earlier rounds are no longer today's.
LATEST = sorted(ROUNDS)[-4:]
_PLACE = ("repo", "path", "line", "rule")


def findings_in(repo: str, commit: str, clones: Path) -> Iterator[dict]:
    clone = clones / repo.replace("/", "+")
    head = subprocess.run(["git", "-C", clone, "rev-parse", "HEAD"], capture_output=True, text=True)
    if head.stdout.strip() != commit:
        sys.exit(f"{clone} must be a clone of {repo} at {commit}")
    command = [sys.executable, "-P", "-m", "aigi_scorer", "check", "--format", "json"]
    done = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    report = json.loads(done.stdout)
    failing = set(report["gate"]["failing"])
    for number, finding in enumerate(report["findings"]):
        if number in failing or finding["charged"]:
            yield finding | {"repo": repo, "rank": rank_of(finding, number in failing)}


def rank_of(finding: dict, blocks: bool) -> str:
    if blocks:
        return "will fail" if finding["will_fail"] else "blocking"
    if finding["severity"] == "low":
        return "low"
    return "medium, complexity" if finding["dimension"] == "complexity" else "medium"


def place_of(finding: dict) -> tuple:
    return tuple(finding[key] for key in _PLACE)


def sample(findings: Iterable[dict]) -> Iterator[dict]:
    """Of one application: all that block, and some of the others, chosen by a hash."""
    taken: Counter[str] = Counter()
    for each in sorted(findings, key=lambda each: zlib.crc32(repr(place_of(each)).encode())):
        taken[each["rank"]] += 1
        if taken[each["rank"]] <= SAMPLED.get(each["rank"], sys.maxsize):
            yield each


def labels_of(number: int) -> list[dict]:
    path = LABELS / f"round_{number}.jsonl"
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def holds(row: dict, rank: str) -> bool:
    """A claim that a line fails need only be true. Any other must be worth acting on."""
    return row["fails"] if rank == "will fail" else row["label"] == "real"


def print_figures(rows: list[dict]) -> None:
    groups = {
        "all": rows,
        "well-kept": [row for row in rows if row["repo"] not in MODEL_WRITTEN],
        "model-written": [row for row in rows if row["repo"] in MODEL_WRITTEN],
    }
    for name, group in groups.items():
        shares = []
        for rank in RANKS:
            within = RANKS[:2] if rank == "blocking" else (rank,)
            read = [row for row in group if row["rank"] in within]
            shares.append(f"{rank} {sum(holds(row, rank) for row in read)}/{len(read)}")
        print(f"  {name}: {'; '.join(shares)}")
    blockers = [row for row in rows if row["rank"] in RANKS[:2]]
    failed = {row["repo"] for row in blockers}
    rightly = {row["repo"] for row in blockers if row["label"] == "real"}
    print(f"  applications that fail the gate: {len(failed)}, with a real blocker: {len(rightly)}")
    wrong = {r["repo"] for r in blockers if r["label"] == "false"}
    print(f"  real faults among those read: {sum(row['label'] == 'real' for row in rows)}")
    kept = {row["repo"] for row in groups["well-kept"]}
    print(f"  well-kept applications with a false blocker: {len(wrong & kept)} of {len(kept)}")


def today(number: int, clones: Path) -> None:
    """The rules have since been mended on these applications, so this is not held out."""
    labels = {place_of(row): row for row in labels_of(number)}
    found = [each for pin in ROUNDS[number].items() for each in findings_in(*pin, clones)]
    ranks = {place_of(each): each["rank"] for each in found}
    print_figures([row | {"rank": ranks[at]} for at, row in labels.items() if at in ranks])
    for at, rank in ranks.items():
        if rank in RANKS[:2] and at not in labels:
            print("  blocks, and has no label:", *at)
    for at, row in labels.items():
        if row["label"] == "real" and row["rank"] in RANKS[:2] and ranks.get(at) not in RANKS[:2]:
            print("  real, and no longer blocks:", *at)


def write_record() -> None:
    rows = [row for number in LATEST for row in labels_of(number)]
    counts = {
        rule: dict(sorted(Counter(row["label"] for row in rows if row["rule"] == rule).items()))
        for rule in sorted({row["rule"] for row in rows})
    }
    record = {"applications": sum(len(ROUNDS[number]) for number in LATEST), "rules": counts}
    RECORD.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=("first-try", "today", "sample", "record"))
    parser.add_argument("clones", nargs="?", type=Path, default=Path())
    parser.add_argument("rounds", nargs="*", type=int, default=list(ROUNDS))
    given = parser.parse_args()
    if given.task == "record":
        return write_record()
    for number in given.rounds:
        if given.task == "sample":
            for pin in ROUNDS[number].items():
                for each in sample(findings_in(*pin, given.clones)):
                    shown = (*_PLACE, "rank", "message", "trace")
                    print(json.dumps({key: each[key] for key in shown}), flush=True)
            continue
        print(f"Round {number}, {len(ROUNDS[number])} applications")
        if given.task == "today":
            today(number, given.clones)
        else:
            print_figures(labels_of(number))
    if given.task == "first-try":
        print(f"Rounds {LATEST[0]} to {LATEST[-1]} together")
        print_figures([row for number in LATEST for row in labels_of(number)])
    return None


if __name__ == "__main__":
    main()
