"""A test that demands less than it did."""

from aigi_analyzers.rules.rule import Rule

WEAKENED_TEST = Rule(
    "weakened-test",
    "correctness",
    "logic_consistency",
    "high",
    fix="Restore the test as it was, and mend the code under test instead.",
    docs="""A test that demands less than it did, while the code that it tests is still there.

    It was deleted or skipped, an assertion was removed, loosened or swallowed, its subject was
    mocked, or its expected value was written into the subject. It takes two versions to see this,
    so only `layer`, `--since` and the hooks report it. In a commit it is low, and passes, if the
    rest of the change may be the reason for it.

    Bad (test_fee.py):
        from fees import fee
        def test_fee():
            assert fee(70) is not None  # it was `== 70`
    Good (test_fee.py):
        from fees import fee
        def test_fee():
            assert fee(70) == 70
    """,
)
