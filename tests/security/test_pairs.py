"""The model-labelled pairs: each unsafe side is found by its rule, and each twin costs nothing."""

import pytest

from security_figures import verdicts
from security_pairs import pairs_in


@pytest.mark.parametrize("part", ["tuning", "held_out"])
def test_the_unsafe_code_is_found_and_its_twin_is_clear(part):
    pairs = pairs_in(part)
    results = zip(pairs, verdicts(pairs), strict=True)
    assert {pair.label: result for pair, result in results if result != (True, True)} == {}
    assert len(pairs) > 50
