"""A large run stays quick only if its trees are freed without the cycle collector."""

import gc

from aigi_analyzers.ir.model import Node
from aigi_scorer import score_texts
from samples import FIXTURES

_PARITY = FIXTURES / "projects" / "parity"


def nodes_alive():
    return sum(isinstance(each, Node) for each in gc.get_objects())


def test_no_tree_outlives_its_analysis():
    files = {each.name: each.read_text(encoding="utf-8") for each in _PARITY.glob("*.*")}
    assert len(files) > 5
    gc.collect()
    gc.disable()
    try:
        before = nodes_alive()
        score_texts(files)
        assert nodes_alive() == before
    finally:
        gc.enable()
