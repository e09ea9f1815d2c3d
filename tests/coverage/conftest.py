import pytest

from aigi_analyzers.test_reach.interpreter import following


@pytest.fixture(autouse=True)
def faults_fail_the_test(monkeypatch):
    """A fault of the interpreter would otherwise be only a reason in the report."""
    monkeypatch.setattr(following, "_failure", lambda error: pytest.fail(repr(error)))
