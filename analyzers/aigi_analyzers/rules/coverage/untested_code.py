"""Logic that no supplied test checks."""

from aigi_analyzers.rules.rule import Rule

UNTESTED_CODE = Rule(
    "untested-code",
    "coverage",
    "tested_line",
    "low",
    fix="Add tests that assert on its results, with one case for each branch.",
    docs="""Logic that no supplied test checks.

    It costs little and never blocks, because aiGI writes its tests after scoring. A test counts
    only if it can run, and if its assertion depends on a call to the code.

    Bad (a.py):
        def fee(age):
            return 0 if age < 5 else age * 2
    Good (a.py):
        def fee(age):
            return 0 if age < 5 else age * 2
        def test_fee():
            assert fee(4) == 0
            assert fee(5) == 10
    """,
)
