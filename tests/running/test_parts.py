"""Packing, the store's bound and the shares, at sizes that the command would take long to reach."""

import json
import os
from dataclasses import fields
from operator import attrgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_analyzers.results import Step
from aigi_analyzers.source import Limits
from aigi_scorer.cache.packing import pack, unpack
from aigi_scorer.cache.store import Store
from aigi_scorer.inputs.files import read_file
from aigi_scorer.pipeline.batching import shares_of
from aigi_scorer.pipeline.serialisation import entries_by_file, entries_in, parcel_of
from aigi_scorer.scoring.entries import Entry

ATOMS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(st.characters()),
    st.binary(),
    st.builds(Step, st.integers(), st.text()),
)
VALUES = st.recursive(
    ATOMS,
    lambda each: st.one_of(
        st.lists(each),
        st.lists(each).map(tuple),
        each.map(lambda one: (one, one, 1, one)),
        st.frozensets(ATOMS, max_size=1),
        st.dictionaries(st.text(), each),
    ),
)


@given(VALUES)
def test_plain_data_comes_back_with_its_types(value):
    assert repr(unpack(pack(value))) == repr(value)


def test_the_facts_of_every_language_come_back(write, files):
    contents = attrgetter(*(each.name for each in fields(Entry)))
    folder = write(files)
    read = [read_file(folder / name, name, Limits()) for name in files if name[-4:] != ".txt"]
    for file, found in zip(read, entries_by_file(read, Limits()), strict=True):
        back = entries_in(parcel_of(found, file), file)
        assert list(map(contents, back)) == list(map(contents, found))


@pytest.mark.parametrize(
    "kind", ["pathlib:Path", "aigi_scorer.cli.main:main", "aigi_analyzers.absent:A", "this:s"]
)
def test_nothing_but_our_own_records_is_made(kind, capsys):
    with pytest.raises(ValueError, match=r"not (plain|packed) data"):
        unpack(json.dumps([[kind, 1, 1, 0]]).encode())
    assert capsys.readouterr().out == ""


def test_the_store_stays_in_bounds_and_keeps_what_is_used(tmp_path):
    store = Store(tmp_path, "1", most_bytes=400_000)
    (tmp_path / "notes.txt").write_text("mine")
    os.utime(tmp_path / "notes.txt", (0, 0))
    for number in range(200):
        store.put(store.key(number), b"x" * 10_000)
        os.utime(tmp_path / store.key(number), (number, number))
        assert store.get(store.key(0))
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 400_000
    assert [bool(store.get(store.key(number))) for number in (1, 199)] == [False, True]
    assert (tmp_path / "notes.txt").exists()


def test_an_entry_does_not_answer_to_another_key(tmp_path):
    store = Store(tmp_path, "1")
    store.put(store.key("clean"), b"passed")
    (tmp_path / store.key("clean")).rename(tmp_path / store.key("faulty"))
    assert store.get(store.key("faulty")) is None


@given(st.lists(st.integers(0, 2_000_000)), st.integers(1, 8), st.sets(st.integers(0, 9)))
def test_each_file_is_in_one_share(sizes, jobs, for_engines):
    shares = shares_of(dict(enumerate(sizes)), jobs, for_engines)
    assert sorted(number for share in shares for number in share) == list(range(len(sizes)))


@pytest.mark.parametrize("count", [10, 100, 1000])
def test_two_processes_end_together_after_few_shares(count):
    sizes = {number: 1000 * (1 + number * 7 % 35) for number in range(count)}
    shares, loads = shares_of(sizes, 2, for_engines=sizes), [0, 0]
    for share in shares:
        loads[loads.index(min(loads))] += sum(sizes[number] for number in share)
    assert max(loads) - min(loads) <= 50_000
    assert len(shares) <= 4 + sum(loads) // 1_000_000


def test_without_engines_a_slow_process_is_given_less():
    sizes = {number: 1000 * (1 + number * 7 % 35) for number in range(100)}
    ends, paces = [0, 0], (1, 1.5)
    for share in shares_of(sizes, 2, for_engines=()):
        free = ends.index(min(ends))
        ends[free] += paces[free] * sum(sizes[number] for number in share)
    assert max(ends) - min(ends) <= 50_000
