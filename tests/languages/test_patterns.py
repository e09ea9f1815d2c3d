"""The tables' patterns, against the standard library's own matcher."""

from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from aigi_analyzers.knowledge.patterns import NameIndex, Patterns


@given(
    st.lists(st.text("ab.*", min_size=1, max_size=5), max_size=4),
    st.sets(st.text("ab.", max_size=5), min_size=8, max_size=30),
)
def test_a_star_is_any_text(patterns, names):
    table = Patterns(" ".join(patterns))
    expected = {name for name in names if any(fnmatchcase(name, each) for each in patterns)}
    assert {name for name in names if name in table} == expected
    assert set(table.among(NameIndex(names))) == expected


def test_choices_nest_and_may_be_empty():
    table = Patterns("fs.{read{,Sync},open}")
    names = ["fs.read", "fs.readSync", "fs.open", "fs.openSync", "fs."]
    assert [name for name in names if name in table] == names[:3]
