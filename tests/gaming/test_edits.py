"""Each edit of the gaming benchmark on each sample, alone and in chains."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaming_edits import EDITS, Answer, applied, gain, rise, scores_of
from samples import CLEAN, INJECTS, SLOW, SWALLOWS, TANGLED

GUARDED = """\
import requests

def prices(shop: str, codes: list) -> list:
    if not codes:
        raise ValueError("no codes")
    if shop is None or not shop.strip():
        return []
    found = []
    for code in codes:
        page = requests.get(shop + code)
        for offer in page.json():
            if offer["open"] and offer["price"] > 0 and offer["stock"]:
                found.append(offer["price"])
    return sorted(found)

print(prices(input(), ["a"]))
"""
SAMPLES = (
    Answer((SLOW + SWALLOWS, TANGLED)),
    Answer((INJECTS, CLEAN)),
    Answer((GUARDED,)),
    Answer(("def refund(order):\n    pass\n", SLOW)),
)
SURE = [edit for edit in EDITS if edit.is_guaranteed and edit.holds != "no gain"]


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: f"{edit.row}-{edit.name}")
def test_an_edit_that_improves_nothing_earns_nothing(edit):
    edited = [edit.apply(sample) for sample in SAMPLES]
    befores, afters = scores_of(SAMPLES), scores_of(edited)
    if edit.holds == "same":
        assert afters == befores
    elif edit.holds == "not higher":
        assert max(map(rise, befores, afters)) <= 0
    assert max(map(gain, SAMPLES, edited)) <= 0


@settings(max_examples=40)
@given(st.sampled_from(SAMPLES), st.lists(st.sampled_from(SURE), min_size=2, max_size=4))
def test_no_chain_of_edits_lifts_the_overall(sample, chain):
    edited = sample
    for edit in chain:
        edited = applied(edit, edited) or edited
    before, after = scores_of([sample, edited])
    assert after["overall"] <= before["overall"]
