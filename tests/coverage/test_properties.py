"""Functions that are generated here, so that their lines can be known by running them."""

import sys

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from aigi_analyzers.test_reach.interpreter import following
from samples import report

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


def test_a_step_that_trips_ends_one_test_and_not_the_run(monkeypatch):
    monkeypatch.setitem(following._STEPS, "while", lambda *_: [][0])
    code = "def f(a):\n    while a:\n        a -= 1\ndef g(a):\n    return a\n"
    test = "from a import *\ndef test_f():\n    assert f(1)\ndef test_g():\n    assert g(1)\n"
    assert 5 in report({"a.py": code, "test_a.py": test})["sources"][0]["reached_lines"]
