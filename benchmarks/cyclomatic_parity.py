"""Compare each function's cyclomatic complexity with radon's and with ESLint's.

uv run python benchmarks/cyclomatic_parity.py [--show]

Needs Node.js and npm. A function that either side lacks counts as a disagreement.
"""

import argparse
import ast
import json
import subprocess
from collections import Counter
from pathlib import Path

from radon.visitors import ComplexityVisitor

import aigi_scorer
from corpora import CACHE, library

PYTHON = ("requests", "flask", "click", "rich", "httpx", "werkzeug")
NPM = ("express", "axios", "rxjs", "eslint", "mobx", "@trpc/server")
LINTER = ("eslint@9.39.5", "@typescript-eslint/parser@8.77.0", "typescript@5.9.3")
SCRIPT = """
const { Linter } = require("eslint"), fs = require("fs"), counts = {};
const config = {
  files: ["**/*.js", "**/*.ts", "**/*.tsx", "**/*.cjs", "**/*.mjs"],
  languageOptions: { parser: require("@typescript-eslint/parser") },
  linterOptions: { noInlineConfig: true },
  rules: { complexity: ["error", 0] },
};
for (const path of JSON.parse(fs.readFileSync(0, "utf8")))
  counts[path] = new Linter()
    .verify(fs.readFileSync(path, "utf8"), config, "file." + path.split(".").pop())
    .filter((each) => each.ruleId === "complexity" && !/^Class (field|static)/.test(each.message))
    .map((each) => Number(/complexity of (\\d+)/.exec(each.message)[1]));
console.log(JSON.stringify(counts));
"""


def by_radon(paths: list[str]) -> dict[str, list[int]]:
    """Each definition is handed over by itself: radon does not list those in nested classes."""
    kinds = ast.FunctionDef | ast.AsyncFunctionDef
    return {
        path: [
            ComplexityVisitor.from_ast(node).functions[0].complexity
            for node in ast.walk(ast.parse(Path(path).read_bytes()))
            if isinstance(node, kinds)
        ]
        for path in paths
    }


def by_eslint(paths: list[str]) -> dict[str, list[int]]:
    home = CACHE / "linter"
    if not (home / "node_modules").exists():
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", home, *LINTER],
            check=True,
        )
    printed = subprocess.check_output(
        ["node", "-e", SCRIPT], input=json.dumps(paths).encode(), cwd=home
    )
    return json.loads(printed)


def is_function(name: str) -> bool:
    """Top-level code and class initialisers are units of ours, and not functions."""
    return name == "<anonymous>" or not name.startswith("<")


def compare(name: str, show: bool) -> tuple[int, int]:
    """Files are compared as sets of counts, since the tools place a function on different lines."""
    sources = aigi_scorer.score_paths(library(name), settings={}).to_dict()["sources"]
    ours = {
        source["path"]: [f["cyclomatic"] for f in source["functions"] if is_function(f["name"])]
        for source in sources
        if not source["skipped"] and (source["language"] == "python") == (name in PYTHON)
    }
    theirs = (by_radon if name in PYTHON else by_eslint)(list(ours))
    equal = total = 0
    for path in ours:
        mine, other = Counter(ours[path]), Counter(theirs[path])
        equal += (mine & other).total()
        total += max(mine.total(), other.total())
        if show and mine != other:
            print(f"  {path}: ours {dict(mine - other)}, theirs {dict(other - mine)}")
    return equal, total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="list the files that differ")
    show = parser.parse_args().show
    for peer, names in (("radon", PYTHON), ("ESLint", NPM)):
        results = {name: compare(name, show) for name in names}
        results[f"all, against {peer}"] = tuple(map(sum, zip(*results.values(), strict=True)))
        for name, (equal, total) in results.items():
            print(f"{name:22} {equal:6} of {total:6}  {equal / total:.2%}")


if __name__ == "__main__":
    main()
