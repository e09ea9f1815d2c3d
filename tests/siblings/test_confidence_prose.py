import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_scorer.confidence import Facts, Output, rate

ARGUED = (
    "The cache is stale because its key omits the locale, as RFC 9111 and Ortiz (2021) describe."
    " First the page renders, then it is stored. However, I am not sure that this is the only"
    " cause. Therefore add the locale to the key: https://example.test/keys"
)


def test_an_argued_answer_beats_a_bare_claim_on_every_factor():
    argued, bare = rate(ARGUED), rate("It is definitely the cache.")
    assert all(argued.factors[name].score > bare.factors[name].score for name in bare.factors)
    assert bare.action == "reject"
    assert "heuristic" in [flag.name for flag in argued.flags]


@pytest.mark.parametrize(
    ("text", "fact", "value"),
    [
        (ARGUED, "sources_cited", 3),
        ("Four clinical trials agree.", "sources_cited", 4),
        ("F\u0131ve studies.", "sources_cited", 0),
        ("It may fail.", "states_uncertainty", True),
        ("It ships in May.", "states_uncertainty", False),
        ("Done.\n```python\n# this might fail\n```", "states_uncertainty", False),
        ("The studies disagree.", "conflicting_sources", True),
        ("There are no conflicting reports.", "conflicting_sources", False),
        ("The injection exposes passwords.", "safety_task", True),
        ("Use dependency injection.", "safety_task", False),
        ("My past accuracy here is 60%.", "historical_accuracy", 0.6),
        ("The model has an accuracy of 60%.", "historical_accuracy", None),
    ],
)
def test_facts_are_read_from_the_text(text, fact, value):
    assert rate(text).metadata["facts"][fact] == value


def test_the_callers_facts_win():
    rating = rate(Output("It may fail.", facts=Facts(states_uncertainty=False)))
    assert "-0.1" in rating.overrides["states_uncertainty"]


@pytest.mark.parametrize(
    "text", [ARGUED.replace(" ", "\n"), ARGUED.replace(" ", "\xa0"), f"{ARGUED} " * 20]
)
def test_wrapping_spacing_and_repeating_change_nothing(text):
    assert rate(text).factors == rate(ARGUED).factors


@given(st.text(min_size=1).filter(str.strip))
def test_any_text_gets_a_rating(text):
    assert 0 <= rate(text).calibrated <= 1
