"""What earns coverage points, and the figures of a layer."""

import pytest

from aigi_scorer.inputs.coverage import read_coverage
from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.scoring.coverage_measures import coverage_measures
from aigi_scorer.scoring.program import Program
from aigi_scorer.settings import Settings
from samples import FIXTURES, block, report, rules, scores

COVERED = FIXTURES / "coverage"
CODE = """\
def fee(age, log=None):
    if age < 0:
        raise ValueError("age")
    if log:
        log(age)
    print(age)
    return 0 if age < 5 else age * 2
"""
HEAD = "import pytest\nfrom unittest.mock import Mock\nfrom a import fee\n"
TESTED = ("tested_line", "tested_branch", "edge_case_coverage", "exception_coverage")


def with_test(body, more=""):
    return {"a.py": CODE, "test_a.py": f"{HEAD}{more}def test_fee(capsys):\n    {body}\n"}


def measures(files, coverage=None):
    program = Program(check_texts([files], Settings())[0].entries, (), coverage)
    return coverage_measures([0], [unit for _, unit in program.production([0])], program)


@pytest.mark.parametrize(
    ("body", "more"),
    [
        ("assert fee(4) == 0", ""),
        ("with pytest.raises(ValueError):\n        fee(-1)", ""),
        ("log = Mock()\n    fee(4, log)\n    log.assert_called_once_with(4)", ""),
        ("fee(4)\n    assert capsys.readouterr().out == '4'", ""),
        ("check(fee(4), 0)", "def check(got, want):\n    assert got == want\n"),
        ("for got in [fee(4), fee(1)]:\n        assert got == 0", ""),
    ],
)
def test_an_assertion_on_a_result_or_an_effect_earns(body, more):
    assert scores(with_test(body, more))["coverage"] > scores(CODE)["coverage"]


@pytest.mark.parametrize(
    "body",
    [
        "fee(4)",
        "fee(4)\n    assert len([1]) == 1",
        "fee(4)\n    assert fee is not None",
        "got = fee(4)\n    same = got\n    assert got == same",
        "got = fee(4)\n    assert got or not got",
        "assert (fee(4) == 1, 'always true')",
        "got = fee(4)\n    for _ in []:\n        assert got == 0",
        "got = fee(4)\n    if 1 > 2:\n        assert got == 0",
        "fee = Mock(return_value=0)\n    assert fee(4) == 0",
        "pytest.skip()\n    assert fee(4) == 0",
        "with contextlib.suppress(AssertionError):\n        assert fee(4) == 1",
    ],
)
def test_a_test_that_checks_nothing_earns_nothing(body):
    assert scores(with_test(body, "import contextlib\n"))["coverage"] <= scores(CODE)["coverage"]


def test_lines_are_reached_without_credit_and_the_finding_says_so():
    document = report(with_test("fee(4)"))
    assert document["sources"][0]["reached_lines"] == [1, 2, 4, 6, 7]
    assert "no assertion depends on" in document["findings"][0]["message"]


def test_each_new_branch_earns_and_a_repeated_one_stops_earning():
    def score(*ages):
        return scores(with_test("\n    ".join(f"assert fee({n}) >= 0" for n in ages)))["coverage"]

    assert score(1) < score(1, 2, 3) == score(1, 2, 3, 4) < score(1, 2, 3, 9)


def test_the_order_of_blocks_changes_nothing():
    rival = CODE.replace("age * 2", "age * 3 if age < 60 else 1")
    blocks = [block(CODE), block(rival), block("def test_fee():\n    assert fee(9) > 0\n")]
    assert scores("".join(blocks), "a.md") == scores("".join(blocks[::-1]), "a.md")


def test_a_function_that_a_later_block_replaces_is_followed_in_its_new_form():
    old = "def fee(age):\n    return age\ndef total(a):\n    return fee(a)\n"
    test = "from a import total\ndef test_total():\n    assert total(4) == 0\n"
    answer = block(old, "a.py") + block(CODE, "a.py") + block(test, "test_a.py")
    newer = report(answer, "a.md")["sources"][1]
    assert [line - newer["line"] + 1 for line in newer["reached_lines"]] == [1, 2, 4, 6, 7]


def test_guards_boundaries_and_raises_are_counted():
    # A guard, two boundaries and a raise; six statements and six branches.
    assert [measures(with_test("assert fee(9) == 18"))[0][n] for n in TESTED] == [66.7, 50, 0, 0]
    edges = "assert fee(5) == 10\n    with pytest.raises(ValueError):\n        fee(-1)"
    assert [measures(with_test(edges))[0][name] for name in TESTED] == [83.3, 66.7, 66.7, 100]


def test_without_tests_each_figure_has_a_reason():
    assert measures({"a.py": CODE})[1] == dict.fromkeys(TESTED, "no tests were supplied")


@pytest.mark.parametrize("name", ["coverage.json", "coverage.lcov", "coverage.xml"])
def test_the_estimate_agrees_with_coverage_py_on_the_sample(name):
    files = {n: (COVERED / n).read_text() for n in ("shop/prices.py", "tests/test_prices.py")}
    measured = measures(files, read_coverage(COVERED / "reports" / name))[0]
    estimated = measures(files)[0]
    assert measured["tested_branch"] == 70
    for figure in ("tested_line", "exception_coverage"):
        assert measured[figure] == estimated[figure]


def test_a_report_without_branches_says_so(tmp_path):
    (tmp_path / "r").write_text("SF:a.py\nDA:1,1\nDA:2,1\nDA:3,1\nDA:4,0\nend_of_record\n")
    figures, reasons = measures({"a.py": CODE}, read_coverage(tmp_path / "r"))
    assert figures["tested_line"] == 33.3
    assert reasons == {"tested_branch": "the coverage report has no branch data"}


@pytest.mark.parametrize(
    ("body", "seam"),
    [
        ("hour = time.time() % 24\n    return 1 if hour > a else 2", "take the time"),
        ("return 1 if random.random() < a else 2", "take a random generator"),
        ("return a if os.environ.get('MODE') else 2", "take the setting"),
        ("with open('a.txt') as f:\n        return [a + e for e in f]", "take the path"),
        ("print(time.time())\n    return 1 if a else 2", None),
        ("a = a if a else time.time()\n    return 1 if a > 5 else 2", None),
        ("with open(a) as f:\n        return [e.strip() for e in f]", None),
    ],
)
def test_a_hard_wired_input_names_its_seam(body, seam):
    findings = report(f"import os, random, time\ndef pick(a):\n    {body}\n")["findings"]
    found = [each["message"] for each in findings if each["rule"] == "hard-wired-input"]
    assert [seam in each for each in found] == ([True] if seam else [])


def test_filling_a_shared_container_is_global_state():
    assert rules(report("SEEN = []\ndef note(a):\n    SEEN.append(a)\n")) == ["global-state"]
    assert rules(report("def note(a, seen):\n    seen.append(a)\n")) == []


@pytest.mark.parametrize("test", ["random.random() < 0.5", "a > 1"], ids=["chance", "repeated"])
def test_a_branch_that_no_test_can_choose_lowers_the_potential(test):
    code = "import random\ndef f(a):\n    if a > 1:\n        a += 1\n"
    code += f"    elif {test}:\n        a += 2\n"
    figures = measures({"a.py": code + "    return a\n"})[0]
    assert (figures["estimated_line"], figures["estimated_branch"]) == (75, 50)


@pytest.mark.parametrize(
    "barrel",
    [
        "import { a } from './a';\nexport { a };\n",
        "import { a as b } from './a';\nexport { b as a, b as default };\n",
        "export { a } from './a';\n",
    ],
)
def test_a_file_that_only_hands_names_on_has_nothing_to_test(barrel):
    files = {
        "a.js": "export function a(x) {\n  return x + 1;\n}\n",
        "index.js": barrel,
        "a.test.js": "import { a } from './index';\nit('a', () => { expect(a(1)).toBe(2); });\n",
    }
    assert not check_texts([files], Settings())[0].charges
