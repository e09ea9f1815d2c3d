import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_scorer.confidence import History, Outcome, Output, fit_curve
from aigi_scorer.confidence.calibration import calibration_error
from aigi_scorer.errors import ScorerError


def tally(right, total, **given):
    return [Outcome(n < right, **given) for n in range(total)]


def test_calibration_error_worked_on_paper():
    # Three at 0.9 miss by 0.7 in all, and one at 0.2 by 0.8.
    pairs = [(0.9, True), (0.9, True), (0.9, False), (0.2, True)]
    assert calibration_error(pairs) == pytest.approx(1.5 / 4)


def test_a_fit_recovers_the_rates_that_were_seen():
    curve = fit_curve(tally(300, 1000, stated=0.6) + tally(800, 1000, stated=0.9))
    assert [curve.predict(stated=s) for s in (0.6, 0.9)] == pytest.approx([0.3, 0.8], abs=0.005)


def test_a_fit_tells_models_apart():
    outcomes = tally(90, 100, stated=0.9, model="big") + tally(40, 100, stated=0.9, model="small")
    predicted = [fit_curve(outcomes).predict(stated=0.9, model=m) for m in ("big", "small")]
    assert predicted == pytest.approx([0.9, 0.4], abs=0.03)


def test_a_fit_calibrates_outcomes_that_it_never_saw():
    chance = random.Random(3)
    said = [round(chance.uniform(0.5, 1), 2) for _ in range(4_000)]
    outcomes = [Outcome(chance.random() < stated - 0.3, stated=stated) for stated in said]
    curve, unseen = fit_curve(outcomes[:2_000]), outcomes[2_000:]
    assert calibration_error([(o.stated, o.correct) for o in unseen]) > 0.25
    assert calibration_error([(curve.predict(stated=o.stated), o.correct) for o in unseen]) < 0.05


def test_a_group_is_held_out_whole():
    # Each question's answers are all right or all wrong, which the others cannot foretell.
    outcomes = [Outcome(q < 3, 0.5, group=f"q{q}") for q in range(5) for _ in range(20)]
    assert fit_curve(outcomes).held_out_error == pytest.approx(0.6, abs=0.01)
    assert fit_curve(outcomes[:80]).held_out_error is None


@given(st.lists(st.builds(Outcome, st.booleans(), st.floats(0, 1)), min_size=10, max_size=20))
def test_few_outcomes_never_give_certainty(outcomes):
    curve = fit_curve(outcomes)
    assert all(0.001 < curve.predict(raw) < 0.999 for raw in (0, 1))


def test_nine_outcomes_are_too_few():
    with pytest.raises(ScorerError, match="needs 10 outcomes, and there are 9"):
        fit_curve(tally(5, 9, raw=0.5))


def test_drift_is_caught_after_a_fit_and_cured_by_the_next(tmp_path):
    history, answer = History(tmp_path / "runs.db"), Output("Yes.", task="quiz", stated=0.9)
    history.record(("quiz", outcome) for outcome in tally(80, 100, stated=0.9))
    history.record(("other", outcome) for outcome in tally(0, 50, stated=0.9))
    assert history.fit("quiz").drift.status == "not evaluated"
    assert history.rate(answer).calibrated == pytest.approx(0.8, abs=0.01)

    history.record(("quiz", outcome) for outcome in tally(16, 40, stated=0.9))
    assert history.standing("quiz").drift.detected
    assert history.rate(answer).calibrated == pytest.approx(0.8 - 0.4 * 40 / 50, abs=0.01)

    assert not history.fit("quiz", last=40).drift.detected
    assert history.rate(answer).calibrated == pytest.approx(0.4, abs=0.01)
