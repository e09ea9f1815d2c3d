"""Reports that coverage.py 7.18, c8, Jest and Node 20 wrote for the code in fixtures/coverage."""

import pytest

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.coverage import read_coverage
from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.scoring.coverage_measures import reached_lines
from aigi_scorer.scoring.program import Program
from aigi_scorer.settings import Settings
from samples import FIXTURES

COVERED = FIXTURES / "coverage"
PRICES, CART = "shop/prices.py", "web/cart.js"
REPORTS = {
    "coverage.json": ("coverage.py", PRICES),
    "coverage.lcov": ("lcov", PRICES),
    "coverage.xml": ("cobertura", PRICES),
    "c8.lcov": ("lcov", CART),
    "c8.xml": ("cobertura", CART),
    "jest.lcov": ("lcov", CART),
    "jest.xml": ("cobertura", CART),
    "node.lcov": ("lcov", CART),
}
RAN = {PRICES: {10, 13, 14, 19, 32, 38, 42}, CART: {5, 8, 13, 20, 25}}
MISSED = {PRICES: {11, 21, 31, 41}, CART: {6, 18, 32, 34}}


def text_of(name):
    return (COVERED / name).read_text(encoding="utf-8")


def program(files, report):
    entries = check_texts([files], Settings())[0].entries
    return Program(entries, (), read_coverage(COVERED / "reports" / report))


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_replaces_the_estimate(report):
    kind, name = REPORTS[report]
    linked = program({name: text_of(name)}, report)
    assert linked.coverage_note() == {
        "source": "measured",
        "format": kind,
        "measured": [name],
        "stale": [],
        "not_in_report": [],
    }
    reached = set(reached_lines(0, linked))
    assert reached >= RAN[name]
    assert not reached & MISSED[name]


@pytest.mark.parametrize("report", REPORTS)
@pytest.mark.parametrize("edit", ["line added", "lines removed"])
def test_a_report_of_other_text_is_stale(report, edit):
    name = REPORTS[report][1]
    lines = text_of(name).split("\n")
    start, end = (15, 22) if name == PRICES else (3, 10)
    lines = ["", *lines] if edit == "line added" else lines[:start] + lines[end:]
    linked = program({name: "\n".join(lines)}, report)
    note = linked.coverage_note()
    assert (note["source"], [each["path"] for each in note["stale"]]) == ("estimated", [name])
    assert reached_lines(0, linked) is None


def test_a_checksum_shows_an_edit_within_a_line():
    note = program({PRICES: text_of(PRICES).replace("< 50", "< 60")}, "coverage.lcov")
    assert note.coverage_note()["stale"][0]["reason"] == "line 40 does not match its checksum"


@pytest.mark.parametrize("report", ["coverage.json", "coverage.xml"])
@pytest.mark.parametrize("name", ["prices.py", "app/shop/prices.py", "/home/a/shop/prices.py"])
def test_paths_match_by_their_ends(report, name):
    assert program({name: text_of(PRICES)}, report).coverage_note()["measured"] == [name]


def test_a_namesake_in_another_folder_is_not_in_the_report():
    files = {PRICES: text_of(PRICES), "old/prices.py": text_of(PRICES)}
    note = program(files, "coverage.xml").coverage_note()
    assert (note["source"], note["not_in_report"]) == ("mixed", ["old/prices.py"])


def test_a_path_that_fits_two_sources_measures_neither():
    files = {f"{folder}/{PRICES}": text_of(PRICES) for folder in "ab"}
    note = program(files, "coverage.json").coverage_note()
    assert (note["measured"], len(note["stale"])) == ([], 2)


def test_lcov_records_of_one_file_are_merged(tmp_path):
    (tmp_path / "r").write_text(
        "SF:src\\a.js\nFNL:0,1,3\nFNA:0,1,f\nDA:1,1\nDA:2,0\nBRDA:1,e0,jump to 2, or not,-\n"
        "BRDA:1,0,1,1\nend_of_record\nSF:src/a.js\nDA:1,0\nDA:2,3\nend_of_record\n"
    )
    [(name, file)] = read_coverage(tmp_path / "r").files.items()
    assert (name, file.lines, file.branches) == ("src/a.js", {1: True, 2: True}, {1: (1, 2)})
    assert file.functions == {("f", 1)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Name Stmts Miss", "not a coverage report"),
        ("SQLite format 3\0", "run `coverage json`"),
        ('{"files": ', "not valid JSON"),
        ('{"files": {}}', "lists no files"),
        ('{"a.js": {"statementMap": {}}}', "Istanbul"),
        ('{"files": {"a.py": {"executed_lines": ["1"]}}}', "a.py: `executed_lines` must be"),
        ("SF:a.js\nDA:1,x\nend_of_record", "line 2: cannot read `DA:1,x`"),
        ("SF:a.js\nDA:1,1\n", "cut off"),
        ("TN:\nDA:1,1\n", "no `SF` line"),
        ("<coverage><packages>", "not valid XML"),
        ("<testsuites/>", "the root is <testsuites>"),
        ("<coverage><project/></coverage>", "Clover"),
        ('<!DOCTYPE c [<!ENTITY a "b">]><coverage/>', "declares an entity"),
        ('<coverage><class filename="a"><line number="1"/></class></coverage>', "`hits`"),
    ],
)
def test_an_unreadable_report_names_the_cause(tmp_path, content, cause):
    (tmp_path / "r").write_text(content)
    with pytest.raises(ScorerError, match=cause):
        read_coverage(tmp_path / "r")
