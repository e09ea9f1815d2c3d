"""Compare function lists and cyclomatic counts with lizard's, and account for every difference.

uv run python benchmarks/lizard_parity.py FOLDER... [--language go] [--show KIND]

It reads the Go, Java, Rust, C, C++ and C# files under the folders, and builds or runs none of them.
Both tools' decisions are sorted by construct. A gap in one construct is put down to a cause from
lizard_differences.py only if the function's text, or its file, holds the syntax that
the cause names. One function may differ for several causes.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import lizard

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages import FAMILIES, parse
from aigi_analyzers.metrics.complexity import cyclomatic, decisions
from aigi_analyzers.source import LimitError, Limits, Source
from lizard_differences import CAUSES

LANGUAGES = {
    ".go": "go", ".java": "java", ".rs": "rust", ".cs": "csharp", ".c": "c", ".cc": "cpp",
    ".cpp": "cpp", ".hpp": "cpp",
}  # fmt: skip
BY_TOKEN = {
    "if": "if", "else": "if", "for": "loop", "while": "loop", "loop": "loop", "case": "case",
    "=>": "case", "catch": "catch", "&&": "and, or", "||": "and, or", "?": "?", "??": "?",
}  # fmt: skip
BY_NODE = {
    m.Branch: "if", m.Loop: "loop", m.Case: "case", m.Handler: "catch", m.Logical: "and, or",
    m.Assert: "assert",
}  # fmt: skip


@dataclass(eq=False)
class Listed:
    """A function as one tool sees it."""

    name: str
    line: int
    end_line: int
    count: int
    constructs: Counter[str] = field(default_factory=Counter)
    host: "Listed | None" = None
    kind: str = "function"


@dataclass
class Tally:
    totals: Counter[str] = field(default_factory=Counter)
    differences: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def by_lizard(path: Path, text: str) -> list[Listed]:
    counted: dict[object, Counter[str]] = defaultdict(Counter)

    def record(tokens, reader):
        """Tokens are drawn one at a time, so a count belongs to the one drawn last."""
        context, add = reader.context, reader.context.add_condition

        def add_condition(step=1):
            construct = "#if" if token.startswith("#") else BY_TOKEN.get(token, token)
            counted[context.current_function][construct] += step
            add(step)

        context.add_condition = add_condition
        for token in tokens:
            yield token

    analyse = lizard.FileAnalyzer([record, *lizard.get_extensions([])]).analyze_source_code
    return [
        Listed(f.name, f.start_line, f.end_line, f.cyclomatic_complexity, counted[f])
        for f in analyse(path.name, text).function_list
    ]


def by_us(text: str, language: str) -> list[Listed] | None:
    try:
        module = parse(Source(text, language), Limits()).module
    except LimitError:
        return None
    listed: dict[m.Function, Listed] = {}
    for unit in module.units if module else ():
        if unit.kind in ("module", "initialiser"):
            continue
        count = cyclomatic(unit, module)
        one = listed[unit] = Listed(unit.name, unit.line, unit.end_line, count)
        one.host, one.kind = listed.get(unit.unit), kind_of(unit)
        one.constructs["?"] = module.early_exits.get(unit, 0)
        for node in module.own(unit):
            if not any(isinstance(each, m.Assert) for each in node.ancestors()):
                one.constructs[construct_of(node)] += decisions(node)
    return list(listed.values()) if module else None


def kind_of(unit: m.Function) -> str:
    if unit.kind == "value":
        return "closure"
    if {"get", "set"}.intersection(unit.modifiers):
        return "accessor"
    return "function" if unit.unit.parent is None else "inner function"


def construct_of(node: m.Node) -> str:
    return "?" if getattr(node, "operator", "") == "??" else BY_NODE.get(type(node), "?")


def paired(ours: list[Listed], theirs: list[Listed]) -> dict[Listed, Listed]:
    """By the last line: the tools differ on whether annotations and result types come first."""
    waiting, pairs = defaultdict(list), {}
    for other in sorted(theirs, key=lambda each: -each.line):
        waiting[other.end_line].append(other)
    for mine in ours:
        if waiting[mine.end_line]:
            pairs[mine] = waiting[mine.end_line].pop()
    return pairs


@lru_cache(maxsize=64)
def holds(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.MULTILINE) is not None


def cause_of(language: str, gap: str, text: str, file: str) -> str:
    for cause in CAUSES:
        is_apt = language in cause.languages.split() and re.fullmatch(cause.gap, gap)
        if is_apt and holds(cause.syntax, text) and holds(cause.in_file, file):
            return cause.reason
    return f"unexplained: {gap}"


def gaps(mine: Counter[str], other: Counter[str]) -> Iterator[str]:
    for construct in sorted({*mine, *other}):
        if mine[construct] != other[construct]:
            yield f"{'we' if mine[construct] > other[construct] else 'lizard'}: more {construct}"


def compare(path: Path, language: str, tally: Tally) -> None:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    ours, theirs, lines = by_us(text, language), by_lizard(path, text), text.split("\n")
    tally.totals["files"] += 1
    if ours is None:
        tally.differences["a file that we refuse"].append(str(path))
        return

    pairs = paired(ours, theirs)
    for function, found in differences(ours, theirs, pairs):
        written = "\n".join(lines[function.line - 1 : function.end_line])
        for reason in {cause_of(language, gap, written, text) for gap in found}:
            tally.differences[reason].append(f"{path}:{function.line} {function.name}")
    equal = sum(mine.count == other.count for mine, other in pairs.items())
    tally.totals.update(ours=len(ours), lizard=len(theirs), both=len(pairs), equal=equal)


def differences(
    ours: list[Listed], theirs: list[Listed], pairs: dict[Listed, Listed]
) -> Iterator[tuple[Listed, list[str]]]:
    """lizard gives the decisions of a function that it does not list to the one around that."""
    inner: dict[Listed | None, Counter[str]] = defaultdict(Counter)
    for mine in reversed([each for each in ours if each not in pairs]):
        inner[mine.host] += mine.constructs + inner[mine]
        yield mine, [f"we: {mine.kind}"]
    for other in set(theirs).difference(pairs.values()):
        yield other, ["lizard: function"]
    for mine, other in pairs.items():
        if mine.count != other.count:
            found = list(gaps(mine.constructs + inner[mine], other.constructs))
            yield mine, found + ["inner decisions"] * any(inner[mine].values()) or ["total"]


def report(language: str, tally: Tally, show: str | None) -> None:
    files, ours, theirs, both, equal = (
        tally.totals[each] for each in ("files", "ours", "lizard", "both", "equal")
    )
    print(f"\n{language}: {files} files, {ours} functions of ours, {theirs} of lizard's")
    print(f"  we list {both / max(theirs, 1):.2%} of lizard's ({both})")
    print(f"  of those, the count is equal for {equal / max(both, 1):.2%} ({equal})")
    for reason, places in sorted(tally.differences.items(), key=lambda each: -len(each[1])):
        print(f"  {len(places):6}  {reason}")
        for place in sorted(places) if show and show in reason else ():
            print(f"            {place}")


def files_in(folders: list[Path], wanted: Container[str]) -> Iterator[tuple[Path, str]]:
    for path in sorted(each for folder in folders for each in folder.rglob("*")):
        language = LANGUAGES.get(path.suffix, "")
        if language in wanted and path.is_file():
            yield path, language


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--language", action="append", choices=sorted(set(LANGUAGES.values())))
    parser.add_argument("--show", metavar="KIND", help="list the places whose cause has this text")
    options = parser.parse_args()
    if missing := [str(each) for each in options.folders if not each.is_dir()]:
        parser.error(f"not a folder: {', '.join(missing)}")
    tallies: dict[str, Tally] = defaultdict(Tally)
    for path, language in files_in(options.folders, options.language or FAMILIES):
        compare(path, language, tallies[language])
    for language, tally in sorted(tallies.items()):
        report(language, tally, options.show)


if __name__ == "__main__":
    main()
