import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_scorer.confidence import Calibration, Factors, Facts, Outcome, Output, rate


def level(value):
    return Factors(*[value] * 5)


def test_without_facts_or_history_only_tunnel_vision_is_evaluated():
    statuses = {name: check.status for name, check in rate(level(0.9)).failure_modes.items()}
    assert statuses.pop("factor_tunnel_vision") == "clear"
    assert list(statuses.values()) == ["not evaluated"] * 4


@pytest.mark.parametrize(
    ("cited", "hedged", "calibrated"),
    [(2, False, (0.89 - 0.2) * 0.85), (3, False, 0.89), (0, True, 0.91)],
)
def test_overconfidence(cited, hedged, calibrated):
    rating = rate(Output(level(0.9), facts=Facts(sources_cited=cited, states_uncertainty=hedged)))
    assert rating.calibrated == pytest.approx(calibrated)


def test_tunnel_vision_caps_the_dominant_factor():
    # The other four add 0.14, so reasoning may add 0.14 * 35/65, which at 1.0 is its weight.
    rating, capped = rate(Factors(1, 0.2, 0.2, 0.2, 0.2)), 0.14 * 35 / 65
    assert rating.failure_modes["factor_tunnel_vision"].detected
    assert rating.factors["reasoning"].contribution == 35
    assert rating.raw == pytest.approx((0.14 + capped) / (0.7 + capped))


@given(st.permutations([0.01, 0.99, 0.05, 0.4, 0.9]), st.sampled_from(["research", "creative"]))
def test_no_factor_stays_above_the_cap(five, task_type):
    rating = rate(Output(Factors(*five), task_type))
    assert max(factor.contribution for factor in rating.factors.values()) <= 35


def test_scores_that_hug_a_threshold_need_a_justification():
    earlier = [rate(level(0.855)), rate(level(0.865))]
    gamed = rate(level(0.86), earlier=earlier)
    assert (gamed.failure_modes["threshold_gaming"].detected, gamed.action) == (True, "review")
    assert rate(Output(level(0.86), justification="tested"), earlier=earlier).action == "accept"
    assert rate(level(0.89), earlier=earlier).action == "accept"


def test_rating_one_output_again_is_not_gaming():
    assert rate(level(0.86), earlier=[rate(level(0.86))] * 5).action == "accept"


@pytest.mark.parametrize(
    ("right", "wrong", "status", "calibrated"),
    [
        (15, 15, "detected", 0.9 - 0.4 * 30 / 40),
        (15, 5, "clear", 0.9),
        (0, 9, "not evaluated", 0.9),
    ],
)
def test_drift(right, wrong, status, calibrated):
    outcomes = [Outcome(True, 0.9)] * right + [Outcome(False, 0.9)] * wrong
    rating = rate(level(0.9), outcomes=outcomes)
    assert rating.failure_modes["calibration_drift"].status == status
    assert rating.calibrated == pytest.approx(calibrated)


@pytest.mark.parametrize(
    ("difficulty", "status", "interval"),
    [(0.5, "detected", (0.35, 0.8)), (0.25, "clear", (0.55, 0.65))],
)
def test_a_swing_between_contexts_widens_the_interval(difficulty, status, interval):
    draft, final = (Output(level(0.8), context=context) for context in ("draft", "release"))
    rating = rate(final, Calibration(difficulty=difficulty), earlier=[rate(draft)])
    assert (rating.failure_modes["context_blindness"].status, rating.interval) == (status, interval)
