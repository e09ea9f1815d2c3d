"""Functions that are generated here, so that their lines can be known by running them."""

import sys
from itertools import product
from typing import get_args

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from aigi_analyzers.test_reach import instructions
from aigi_analyzers.test_reach.interpreter import following
from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.scoring.coverage_measures import coverage_measures, reached_lines
from aigi_scorer.settings import Settings
from samples import block, report

TESTS = st.sampled_from(
    ["a > b", "a == 0", "not seen", "a in seen", "a % 2 and b", "len(seen) < 2 or a < 0"]
)
SIMPLE = st.sampled_from(
    ["a += b", "b = a // b", "seen.append(a)", "a = seen[b]", "return a", "raise ValueError(a)"]
)


def indented(lines):
    return [f"    {line}" for line in lines]


def compound(blocks):
    def choice(test, then, otherwise):
        return [f"if {test}:", *indented(then), "else:", *indented(otherwise)]

    def loop(body, test, jump):
        return ["for b in range(3):", f"    if {test}:", f"        {jump}", *indented(body)]

    def attempt(body, error, handler):
        return ["try:", *indented(body), f"except {error}:", *indented(handler)]

    return st.one_of(
        st.builds(choice, TESTS, blocks, blocks),
        st.builds(loop, blocks, TESTS, st.sampled_from(["break", "continue"])),
        st.builds(attempt, blocks, st.sampled_from(["ValueError", "LookupError"]), blocks),
        st.builds(list.__add__, blocks, blocks),
    )


def lines_run(code, arguments):
    names, lines = {}, set()
    exec(compile(code, "made", "exec"), names)

    def trace(frame, event, _):
        if event == "line" and frame.f_code.co_filename == "made":
            lines.add(frame.f_lineno)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        names["f"](*arguments, [])
    except (ValueError, ArithmeticError, LookupError):
        pass
    finally:
        sys.settrace(before)
    return lines


@settings(max_examples=25, phases=[Phase.generate])
@given(
    st.recursive(SIMPLE.map(lambda line: [line]), compound, max_leaves=8),
    st.tuples(st.integers(-2, 3), st.integers(-2, 3)),
)
def test_with_constant_arguments_the_estimate_is_exact(body, arguments):
    code = "\n".join(["def f(a, b, seen):", *indented(body)]) + "\n"
    call = f"f({arguments[0]}, {arguments[1]}, [])"
    test = f"from a import f\ndef test_f():\n    with pytest.raises(Exception):\n        {call}\n"
    reached = report({"a.py": code, "test_a.py": "import pytest\n" + test})["sources"][0]
    assert set(reached["reached_lines"]) == lines_run(code, arguments) | {1}


def test_every_instruction_has_a_step():
    assert set(following.MACHINE.steps) == set(get_args(instructions.Instruction))


def test_a_fault_of_ours_ends_one_test_and_is_given_as_the_reason(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setitem(following.MACHINE.steps, instructions.While, lambda *_: [][0])
    code = "def f(a):\n    while a:\n        a -= 1\ndef g(a):\n    return a\n"
    test = "from a import *\ndef test_f():\n    assert f(1)\ndef test_g():\n    assert g(1)\n"
    program = check_texts([{"a.py": code, "test_a.py": test}], Settings())[0].program
    figures, reasons = coverage_measures([0], [], program)
    assert 5 in reached_lines(0, program)
    assert "tested_line" not in figures
    assert reasons["tested_line"] == "following the tests failed (IndexError)"
    found = report({"a.py": code, "test_a.py": test})["findings"]
    assert any(each["message"].endswith(reasons["tested_line"]) for each in found)


MISFITS = "None -1 1e999 2**70 'a' '\\ud800' [] [[1]] (1,'a') {1:2} {1} C C() f x x()".split()
USES = [
    "a + b, a * b, a % b, a << b, a ** b, a < b, a == b, a in b, -a",
    "a[b], a[b:b], a(*b, **b), {a: b}, {k: v for k, v in a}",
    "a.join(b), a.split(b), a.pop(b), a.insert(b, b), a.update(b), a.sort(key=b), a.get(b)",
    "range(a, b), round(a, b), sum(a, b), max(a, b), isinstance(a, b), hasattr(a, b), dict(a)",
]


@pytest.mark.parametrize("use", USES)
def test_values_that_do_not_fit_an_operation_are_no_fault(use):
    code = f"class C: pass\ndef f(a, b):\n    {use}\n    return 1\n"
    tests = [f"def test_{n}(): f({a}, {b})" for n, (a, b) in enumerate(product(MISFITS, repeat=2))]
    files = {"a.py": code, "test_a.py": "\n".join(["from a import *", *tests, "assert f(1, 1)"])}
    assert 4 in report(files)["sources"][0]["reached_lines"]


def test_neither_a_comment_nor_their_order_picks_among_rival_blocks():
    rivals = [f"def limit():\n    return {n}\n" for n in (1, 2)]
    user = "def f():\n    if limit() == 1:\n        return 'a'\n    return 'b'\n"
    test = "def test_f():\n    assert f()\n"
    reached = set()
    for one, other in (rivals, rivals[::-1]):
        for before in (["# a\n", "# b\n"], ["# b\n", "# a\n"]):
            blocks = [user, before[0] + one, before[1] + other, test]
            found = report("".join(map(block, blocks)), "a.md")["sources"][0]
            reached.add(tuple(found["reached_lines"]))
    assert len(reached) == 1
