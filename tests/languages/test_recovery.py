"""Text that would stall a parser is refused, and long valid code of the same shape is not."""

import pytest

from samples import report

CASES = "".join(f"case {n}:\n" for n in range(700))
ROWS = "1, 2, 3,\n" * 700
GARBAGE = {
    **dict.fromkeys(("a.cs", "a.ts"), CASES),
    "a.java": CASES.replace("\n", " // ;\n"),
    **dict.fromkeys(("a.c", "a.cpp", "a.rs"), "1,2,3\n" * 700),
    **dict.fromkeys(("a.go", "a.js"), "def f(x): return x\n" * 700),
    "a.sh": "def f(x): return x;\n" * 700,
}
VALID = {
    "a.java": f"class A {{ void f(int n) {{ switch (n) {{ {CASES} break; }} }} }}\n",
    "a.cpp": f'auto text = R"x(a;b)x";\nint rows[] = {{{ROWS}}};\n',
    "a.rs": f'const TEXT: &str = r#"a;b"#;\nconst ROWS: [u8; 2100] = [{ROWS}];\n',
    "a.sh": "cat <<END\n" + "some (words) here\n" * 700 + "END\n",
}


@pytest.mark.parametrize("name", GARBAGE)
def test_a_long_run_that_fits_nowhere_is_refused(name):
    (source,) = report(GARBAGE[name], name)["sources"]
    assert "expression_length" in source["skipped"]


@pytest.mark.parametrize("name", VALID)
def test_a_long_run_that_is_valid_is_read(name):
    (source,) = report(VALID[name], name)["sources"]
    assert (source["skipped"], source["syntax_valid"]) == (None, True)
