"""The same functions, written in every language, get the same complexity and classes."""

import subprocess
import sys
from functools import cache

import pytest

from samples import FIXTURES, report

FILES = sorted(p for p in (FIXTURES / "projects/parity").iterdir() if p.is_file())
MEASURES = ("cyclomatic", "cognitive", "time_complexity", "space_complexity")
EXPECTED = {
    "clamp": (3, 2, "O(1)", "O(1)"),
    "grade": (4, 4, "O(1)", "O(1)"),
    "isleapyear": (4, 2, "O(1)", "O(1)"),
    "daysinmonth": (4, 1, "O(1)", "O(1)"),
    "countinversions": (4, 6, "O(n^2)", "O(1)"),
    "fibonacci": (2, 2, "O(2^n)", "O(n)"),
    "binarysearch": (4, 5, "O(log n)", "O(1)"),
    "median": (1, 0, "O(n log n)", "O(n)"),
    "haspairwithsum": (3, 3, "O(n)", "O(n)"),
    "positives": (3, 3, "O(n)", "O(n)"),
}
# Shell has no natural form for some of them.
FEWEST = {".sh": 5}


@cache
def source_of(path):
    (source,) = report(path.read_text(encoding="utf-8"), path.name)["sources"]
    return source


def measures_of(path):
    """By name, whatever its style. A helper that one language needs is left out."""
    functions = {f["name"].replace("_", "").lower(): f for f in source_of(path)["functions"]}
    return {
        name: tuple(functions[name][measure] for measure in MEASURES)
        for name in EXPECTED
        if name in functions
    }


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_language_holds_the_functions(path):
    assert source_of(path)["syntax_valid"] is True
    assert len(measures_of(path)) >= FEWEST.get(path.suffix, len(EXPECTED))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_same_function_measures_the_same(path):
    found = measures_of(path)
    assert found == {name: EXPECTED[name] for name in found}


@pytest.mark.parametrize(
    ("name", "loaded"),
    [("a.py", []), ("a.go", ["tree_sitter_go"]), ("a.cs", ["tree_sitter_c_sharp"])],
)
def test_a_grammar_loads_only_when_its_language_turns_up(name, loaded):
    program = (
        f"import sys, aigi_scorer; aigi_scorer.score_texts({{{name!r}: 'x = 1'}});"
        "print(*(m for m in sys.modules if m.startswith('tree_sitter_') and '.' not in m))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert printed.stdout.decode().split() == loaded
