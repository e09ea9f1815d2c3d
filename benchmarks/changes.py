"""Show what changed in the findings between two commits, on any projects.

uv run python benchmarks/changes.py main FOLDER...
uv run python benchmarks/changes.py v1 --to v2 FOLDER... --show 50

The later side is the working tree unless --to is given. Both run on this environment's packages.
`applications.py` lists projects to clone. It exits 1 if any score or finding differs.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
KEPT = Path(tempfile.gettempdir()) / "aigi-scorer-commits"
PACKAGES = ("analyzers", "scorer")
SHOWN = "{path}:{line}: {severity} {rule}{fails}{free}: {message}"


def git(*words: str) -> bytes:
    return subprocess.run(["git", *words], cwd=ROOT, check=True, capture_output=True).stdout


def exported(ref: str) -> Path:
    """It is kept, and so is its cache, which makes the next comparison with it quick."""
    commit = git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
    if not (KEPT / commit).exists():
        KEPT.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=KEPT))
        with tarfile.open(fileobj=io.BytesIO(git("archive", commit, *PACKAGES))) as archive:
            archive.extractall(draft, filter="data")
        draft.rename(KEPT / commit)
    return KEPT / commit


def report_by(checkout: Path, project: Path) -> dict:
    path = os.pathsep.join(str(checkout / each) for each in PACKAGES)
    command = [sys.executable, "-P", "-m", "aigi_scorer", "check", "--format", "json"]
    done = subprocess.run(
        command, cwd=project, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
    )
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def findings_in(report: dict) -> Counter[tuple[str, str]]:
    return Counter(
        (
            each["rule"],
            SHOWN.format(
                **each,
                fails=" (will fail)" * each["will_fail"],
                free=" (not charged)" * (not each["charged"]),
            ),
        )
        for each in report["findings"]
    )


def compare(project: Path, before: dict, after: dict, most: int) -> bool:
    """Print the differences, and say whether there are any."""
    old, new = before["aggregate_scores"], after["aggregate_scores"]
    moved = [f"{name} {old[name]} to {new[name]}" for name in old if old[name] != new[name]]
    then, now = findings_in(before), findings_in(after)
    rows = sorted([(*e, "-") for e in then - now] + [(*e, "+") for e in now - then])
    is_same = before == after
    print(f"{project.name}: {'the same' if is_same else ', '.join(moved) or 'the same scores'}")
    for rule in dict.fromkeys(rule for rule, _, _ in rows):
        own = [(sign, text) for each, text, sign in rows if each == rule]
        signs = Counter(sign for sign, _ in own)
        print(f"  {rule}: {signs['-']} gone, {signs['+']} new")
        for sign, text in own[:most]:
            print(f"    {sign} {text}")
    return not is_same


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ref")
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--to", metavar="REF")
    parser.add_argument("--show", type=int, default=6, help="findings for each rule")
    given = parser.parse_args()
    sides = exported(given.ref), exported(given.to) if given.to else ROOT
    differs = [
        compare(each, *(report_by(side, each) for side in sides), given.show)
        for each in given.projects
    ]
    return int(any(differs))


if __name__ == "__main__":
    sys.exit(main())
