"""Measure the security rules beside bandit.

python benchmarks/security_figures.py pairs [PART...]
python benchmarks/security_figures.py libraries [NAME...]
python benchmarks/security_figures.py bandit [FOLDER...]
python benchmarks/security_figures.py answers responses.jsonl.gz [--held-out]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from aigi_analyzers.engines.bandit import DROPPED
from aigi_analyzers.rules import rule_for
from aigi_scorer.pipeline.checking import check_paths, check_texts
from aigi_scorer.reports.document import findings_of
from aigi_scorer.scoring.scorecard import Scorecard
from aigi_scorer.settings import Settings
from corpora import NPM, PYTHON, answers, library

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from wants import cases, read

# Why a finding of a check that we do run may still not be reported, by the rule it belongs to.
_ACQUITTALS = {
    "sql-injection": "only harmless values are joined, or the text is not SQL",
    "weak-cryptography": "marked as not for security",
    "risky-call": "the address or folder is only compared with",
    "unverified-tls": "reported at another line of the call",
}
_FOLLOWED = "the data was followed, and is fixed or cleared"


@dataclass(frozen=True)
class Pair:
    label: str
    rule: str
    unsafe: dict[str, str]
    safe: dict[str, str]

    @property
    def family(self) -> str:
        suffixes = {Path(name).suffix for name in self.unsafe}
        if suffixes & {".js", ".jsx", ".ts", ".tsx"}:
            return "JavaScript"
        return "Python" if ".py" in suffixes else "other"


def pairs_in(part: str) -> list[Pair]:
    """A pair's label is the rule whose folder it is in, whatever its `want:` comments say."""
    pairs = []
    for unsafe in cases(f"security_pairs/{part}/*/*/unsafe"):
        folder = unsafe.path.parent
        rule, safe = folder.parent.name, read(folder / "safe")
        pairs.append(Pair(f"{part}/{rule}/{folder.name}", rule, unsafe.files, safe.files))
    return pairs


def security_findings(card: Scorecard) -> list[dict]:
    charges = [each for each in card.charges if each.rule.dimension == "security"]
    return findings_of(card, charges)


def bandit_findings(folder: Path) -> list[dict]:
    """Those of medium or high severity and confidence."""
    options = ["-q", "-r", "-ll", "-ii", "--ignore-nosec", "-f", "json", "-o"]
    with tempfile.TemporaryDirectory() as out:
        report = Path(out, "found")
        command = [sys.executable, "-m", "bandit", *options, report, folder]
        subprocess.run(command, capture_output=True, check=False)
        return json.loads(report.read_bytes())["results"]


def verdicts(pairs: list[Pair]) -> list[tuple[bool, bool]]:
    """Whether the labelled rule finds the unsafe code, and whether no rule charges its twin."""
    cards = check_texts([side for pair in pairs for side in (pair.unsafe, pair.safe)], Settings())
    rules = [{f["rule"] for f in security_findings(card) if f["charged"]} for card in cards]
    return [(p.rule in rules[2 * n], not rules[2 * n + 1]) for n, p in enumerate(pairs)]


def bandit_verdicts(pairs: list[Pair]) -> list[tuple[bool, bool]]:
    """Any finding at all counts as finding the fault."""
    with tempfile.TemporaryDirectory() as folder:
        for number, pair in enumerate(pairs):
            for side, files in enumerate((pair.unsafe, pair.safe)):
                for name, text in files.items():
                    path = Path(folder, str(2 * number + side), name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text(text, encoding="utf-8")
        found = bandit_findings(Path(folder))
        flagged = {int(Path(each["filename"]).relative_to(folder).parts[0]) for each in found}
    return [(2 * n in flagged, 2 * n + 1 not in flagged) for n in range(len(pairs))]


def measure_pairs(parts: list[str]) -> None:
    for part in parts or ["tuning", "held_out"]:
        pairs = pairs_in(part)
        ours = verdicts(pairs)
        for pair, (is_found, is_clear) in zip(pairs, ours, strict=True):
            if not (is_found and is_clear):
                print(
                    f"  {pair.label}:", "missed" * (not is_found), "twin charged" * (not is_clear)
                )
        for tool, results in (("ours", ours), ("bandit", bandit_verdicts(pairs))):
            for family in ("Python", "JavaScript", "other", ""):
                rows = [r for p, r in zip(pairs, results, strict=True) if family in p.family]
                found, clear = (sum(row[column] for row in rows) for column in (0, 1))
                print(part, tool, family or "all", f"found {found}, clear {clear} of {len(rows)}")


def measure_libraries(names: list[str]) -> None:
    """Print every finding, for reading. A name may also be a folder."""
    pins = [pin.partition("==")[0] for pin in PYTHON] + [pin.rpartition("@")[0] for pin in NPM]
    lines, counts = 0, Counter()
    for name in names or pins:
        card = check_paths([library(name) if name in pins else Path(name)])
        lines += sum(entry.snippet.text.count("\n") for entry in card.entries if entry.facts)
        counts["not analysed"] += sum(not entry.is_analysed for entry in card.program.entries)
        for each in security_findings(card):
            counts[each["severity"]] += 1
            print(*(each[key] for key in ("severity", "rule", "path", "line", "message")))
    print(f"{lines} lines:", dict(counts))


def account_for_bandit(folders: list[str]) -> None:
    """Every finding of bandit's command is reported, or dropped for a reason that is stated."""
    fates = Counter()
    for folder in map(Path, folders or [library(pin.partition("==")[0]) for pin in PYTHON]):
        theirs, card = bandit_findings(folder), check_paths([folder])
        ours = {
            (each["rule"], step["path"], step["line"])
            for each in security_findings(card)
            for step in (each, *each["trace"])
        }
        read = {entry.snippet.path for entry in card.entries if entry.facts}
        for each in theirs:
            code, rule = each["test_id"], rule_for(each["test_id"])
            names = [rule.name, "weak-password-hash"] if rule else []
            if any((n, each["filename"], at) in ours for n in names for at in each["line_range"]):
                fate = "reported"
            elif each["filename"] not in read:
                fate = "dropped: the file is generated or vendored"
            elif reason := DROPPED.get(code) or (rule and _acquittal(rule.name, rule.follows_data)):
                fate = f"dropped: {reason}"
                print(f"  {code} {each['filename']}:{each['line_number']}")
            else:
                fate = "UNEXPLAINED"
            fates[code, fate] += 1
    for (code, fate), count in sorted(fates.items()):
        print(code, count, fate)


def _acquittal(name: str, follows_data: bool) -> str | None:
    return _ACQUITTALS.get(name) or (_FOLLOWED if follows_data else None)


def measure_answers(words: list[str]) -> None:
    texts = answers(Path(words[0]), held_out="--held-out" in words)
    counts = Counter()
    for text, card in zip(
        texts, check_texts([{"a.md": t} for t in texts], Settings()), strict=True
    ):
        for each in security_findings(card):
            counts[each["severity"]] += 1
            line = text.split("\n")[each["line"] - 1].strip()[:110]
            print(each["severity"], each["rule"], each["message"], "|", line)
    print(f"{len(texts)} answers:", dict(counts))


if __name__ == "__main__":
    commands = {
        "pairs": measure_pairs,
        "libraries": measure_libraries,
        "bandit": account_for_bandit,
        "answers": measure_answers,
    }
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](sys.argv[2:])
