import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_scorer.confidence import Calibration, CodeEvidence, Factors, Facts, Output, rate

MIXED = Factors(0.8, 0.6, 0.7, 0.5, 0.4)
FIVE = st.tuples(*[st.floats(0, 1)] * 5)
MAYBE = st.none() | st.booleans()
FACTS = st.builds(Facts, st.none() | st.floats(0, 1), MAYBE, MAYBE, MAYBE, st.integers(0, 5))
TYPES = st.sampled_from(["analysis", "research", "creative", "code"])


def flags(rating):
    return [flag.name for flag in rating.flags]


@pytest.mark.parametrize(
    ("task_type", "raw"),
    [
        ("analysis", 0.24 + 0.12 + 0.14 + 0.1 + 0.04),
        ("Research", 0.16 + 0.21 + 0.105 + 0.1 + 0.04),
        ("creative", 0.12 + 0.06 + 0.21 + 0.175 + 0.04),
        ("code", 0.2 + 0.09 + 0.21 + 0.125 + 0.02),
        (None, 0.64),
        ("poetry", 0.64),
    ],
)
def test_each_task_type_has_its_weights(task_type, raw):
    rating = rate(Output(MIXED, task_type))
    assert (rating.raw, rating.calibrated) == pytest.approx((raw, raw))
    assert rating.overrides == {}
    assert ("unknown_task_type" in flags(rating)) == (task_type == "poetry")


@pytest.mark.parametrize(
    ("facts", "raw"),
    [
        (Facts(historical_accuracy=0.69), 0.54),
        (Facts(historical_accuracy=0.7), 0.64),
        (Facts(states_uncertainty=True), 0.66),
        (Facts(states_uncertainty=False), 0.63),
        # The other four add 0.52 at a weight of 0.8, which shrinks to 0.6.
        (Facts(safety_task=True), 0.4 * 0.6 + 0.52 * 0.75),
        (Facts(conflicting_sources=True), 0.3 * 0.7 + (0.24 + 0.06 + 0.1 + 0.04) * 0.875),
    ],
)
def test_overrides(facts, raw):
    assert rate(Output(MIXED, facts=facts)).raw == pytest.approx(raw)


def test_corrections_multiply_and_set_the_action():
    rating = rate(MIXED, Calibration(model_bias=0.1, difficulty=0.2))
    assert (rating.raw, rating.calibrated, rating.action) == (0.64, 0.4608, "reject")
    assert rating.interval == (0.4108, 0.5108)
    assert rating.metadata["calibration"]["model_bias"] == 0.1


def test_actions_at_their_thresholds():
    actions = [rate(Factors(*[v] * 5)).action for v in (0.851, 0.85, 0.65, 0.649, 0.5, 0.499)]
    assert actions == ["accept", "review", "review", "iterate", "iterate", "reject"]


def test_critical_weaknesses_come_first_with_advice():
    rating = rate(Factors(0.3, 0.29, 0.1, 0.5, 0.2))
    assert [w.factor for w in rating.weakest] == ["consistency", "uncertainty", "sources"]
    assert flags(rating).count("critical_weakness") == 3
    assert len({w.suggestion for w in rating.weakest}) == 3


def test_a_safety_task_tolerates_less_uncertainty():
    assert "critical_weakness" not in flags(rate(MIXED))
    assert "critical_weakness" in flags(rate(Output(MIXED, facts=Facts(safety_task=True))))


def test_three_high_factors_ask_for_a_check():
    assert "overconfidence_check" in flags(rate(Factors(0.71, 0.71, 0.71, 0.5, 0.5)))
    assert "overconfidence_check" not in flags(rate(Factors(0.71, 0.71, 0.7, 0.5, 0.5)))


@given(FIVE, TYPES, FACTS)
def test_every_rating_adds_up(five, task_type, facts):
    rating = rate(Output(Factors(*five), task_type, facts))
    parts = rating.factors.values()
    assert sum(part.contribution for part in parts) == pytest.approx(100, abs=1e-9)
    assert sum(part.weight for part in parts) == pytest.approx(1)
    penalty = 0.2 * rating.failure_modes["overconfidence_inflation"].detected
    assert rating.raw == pytest.approx(sum(p.score * p.weight for p in parts) - penalty, abs=1e-8)
    assert 0 <= rating.interval[0] <= rating.calibrated <= rating.interval[1] <= 1


def test_evidence_about_code():
    # Completeness is (0.3 + 0.7 * 0.5) * 0.8.
    rating = rate(CodeEvidence(0.8, 0.6, 1, 0.5, 1))
    assert rating.raw == pytest.approx(0.2 + 0.09 + 0.3 + 0.25 * 0.52 + 0.05)


@pytest.mark.parametrize("hedged", [True, False])
def test_code_is_neither_paid_nor_fined_for_hedging(hedged):
    facts = Facts(states_uncertainty=hedged, sources_cited=0)
    assert rate(Output(CodeEvidence(0.9, 0.9, 0.9, 1, 0.7), facts=facts)).calibrated == 0.89


@given(FIVE, FIVE)
def test_better_evidence_about_code_never_rates_lower(one, other):
    worse, better = CodeEvidence(*one), CodeEvidence(*map(max, one, other))
    assert rate(better).calibrated >= rate(worse).calibrated
