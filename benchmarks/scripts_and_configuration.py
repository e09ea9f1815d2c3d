"""Count what is found in real shell scripts, builds, pipelines and data files.

uv run python benchmarks/scripts_and_configuration.py FOLDER... --answers responses.jsonl.gz

Files that are in use should have no syntax error and few grave findings: `--show` lists those.
Each file is scored alone, and none is run. With shellcheck on the PATH, the lines with an unquoted
value or an unchecked `cd` are compared with its own. Of the answers, the held-out half is read.
"""

import argparse
import json
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import aigi_scorer
from aigi_analyzers.configuration import kind_of
from aigi_analyzers.languages import parse
from aigi_analyzers.source import Limits, Source
from aigi_scorer.inputs.answers import read_answer
from aigi_scorer.inputs.identify import language_of_path, language_of_shebang
from corpora import answers

LANGUAGES = ("shell", "dockerfile", "yaml", "json")
LARGEST = 50_000
CLOSER = re.compile(r"^[ \t]*(?:fi|done|esac|\})$", re.MULTILINE)
# shellcheck's codes for the same fault.
CODES = {
    "unquoted-expansion": {2044, 2045, 2046, 2048, 2068, 2086, 2206, 2207, 2231},
    "unchecked-cd": {2164},
}
Finding = dict[str, Any]


class Tally:
    def __init__(self, show: bool) -> None:
        self._show = show
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._grave: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, source: Source, name: str, text: str) -> list[Finding]:
        """Score `text` as a file called `name`, and count it under the source's kind."""
        report = aigi_scorer.score_texts({name: text}).to_dict()
        findings, rules = report["findings"], {each["rule"] for each in report["findings"]}
        kind = kind_of(source) or source.language
        if kind == "shell" and report["aggregate_scores"]["complexity"] is None:
            kind = "list of commands"
        grave = list(filter(is_grave, findings))
        self._grave[kind].update(each["rule"] for each in grave)
        self._counts[kind].update(
            {
                "in all": 1,
                "incomplete": report["status"] == "incomplete",
                "syntax error": "syntax-error" in rules,
                "unverified": "unverified-syntax" in rules,
                "with a grave finding": bool(grave),
            }
        )
        for each in grave if self._show else ():
            line = text.split("\n")[each["line"] - 1].strip()[:120]
            print(f"{source.name}:{each['line']}: {each['rule']}: {each['message']}\n    {line}")
        return list(findings)

    def print(self, title: str) -> None:
        print(title)
        for kind, counts in sorted(self._counts.items()):
            print(f"  {kind}: {listed(counts.items())}")
            if self._grave[kind]:
                print(f"    {listed(self._grave[kind].most_common())}")


def is_grave(finding: Finding) -> bool:
    is_high = finding["severity"] in ("high", "critical") and finding["dimension"] != "complexity"
    return bool(is_high or finding["will_fail"])


def listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:d} {name}" for name, count in counts)


def sources_under(folders: list[Path]) -> Iterator[Source]:
    """Each distinct text once."""
    seen = set()
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if ".git" in path.parts or not path.is_file() or path.stat().st_size > LARGEST:
            continue
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        language = language_of_path(str(path)) or language_of_shebang(text)
        if language in LANGUAGES and text not in seen:
            seen.add(text)
            yield Source(text, language, str(path))


def count_files(folders: list[Path], show: bool) -> None:
    tally, scripts = Tally(show), {}
    for source in sources_under(folders):
        findings = tally.add(source, (source.name or "").lstrip("/"), source.text)
        if source.language == "shell":
            scripts[source] = findings
    tally.print("files")
    print(f"scripts that lose their first closing word: {listed(broken(list(scripts)).items())}")
    if scripts and shutil.which("shellcheck"):
        against_shellcheck(scripts)


def broken(scripts: list[Source]) -> Counter[str]:
    verdicts = Counter({"certain": 0, "unverified": 0, "missed": 0})
    for script in (each for each in scripts if CLOSER.search(each.text)):
        cut = Source(CLOSER.sub("", script.text, count=1), "shell", script.name)
        fault = parse(cut, Limits()).fault
        verdicts["missed" if not fault else "certain" if fault.certain else "unverified"] += 1
    return verdicts


def against_shellcheck(scripts: dict[Source, list[Finding]]) -> None:
    command = ["shellcheck", "--norc", "--format=json", *(each.name or "" for each in scripts)]
    remarks = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    for rule, codes in CODES.items():
        theirs = {(each["file"], each["line"]) for each in remarks if each["code"] in codes}
        ours = {(s.name, f["line"]) for s in scripts for f in scripts[s] if f["rule"] == rule}
        print(f"{rule}: {len(ours & theirs)} of our {len(ours)} lines are among its {len(theirs)}")


def count_blocks(path: Path) -> None:
    tally = Tally(show=False)
    for answer in answers(path, held_out=True):
        for snippet in read_answer(answer, "answer.md", Limits()):
            if snippet.language in LANGUAGES:
                source = Source(snippet.text, snippet.language, snippet.name, context="")
                info = f"{snippet.language}:{snippet.name}" if snippet.name else snippet.language
                tally.add(source, "answer.md", f"`````{info}\n{snippet.text}`````\n")
    tally.print("blocks of answers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--answers", type=Path, help="gzipped JSON Lines, each with a `text`")
    parser.add_argument("--show", action="store_true", help="print the files' grave findings")
    options = parser.parse_args()
    if not (options.folders or options.answers):
        parser.error("give folders, --answers or both")
    if missing := [str(each) for each in options.folders if not each.is_dir()]:
        parser.error(f"not a folder: {', '.join(missing)}")
    if options.folders:
        count_files([each.resolve() for each in options.folders], options.show)
    if options.answers:
        count_blocks(options.answers)


if __name__ == "__main__":
    main()
