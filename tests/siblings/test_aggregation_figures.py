import math
import random
import statistics
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_scorer.aggregation import (
    ConfidenceScore,
    aggregate_scores,
    analyze_by_agent_type,
    calculate_weighted_average,
    detect_outliers,
    generate_summary,
    group_by_agent_type,
    identify_low_performers,
    validate_score_range,
)
from aigi_scorer.errors import ScorerError

SHARES = st.lists(st.floats(0, 1), min_size=1, max_size=40)


def panel(*values, kind="dev"):
    return [ConfidenceScore(f"{kind}{n}", kind, value) for n, value in enumerate(values, 1)]


@pytest.mark.parametrize(
    ("values", "mean", "stddev", "confidence", "outliers"),
    [
        # Deviations -0.2, 0, 0.2: variance 0.08 / 3. (0.6 + (1 - 0.326599) + 3/5) / 3.
        ((0.4, 0.6, 0.8), 0.6, 0.163299, 0.624467, []),
        # Squares 0.25 + 0.01 + 0.01 + 0.0225 + 0.0225 over 5. Fences 0.725 and 0.925.
        ((0.2, 0.8, 0.8, 0.85, 0.85), 0.7, 0.250998, 0.732668, [0.2]),
        ((0.0, 1.0), 0.5, 0.5, 0.3, []),
        ((0.7,), 0.7, 0, 0.633333, []),
    ],
)
def test_figures_worked_on_paper(values, mean, stddev, confidence, outliers):
    result = aggregate_scores(panel(*values))
    found = (result.aggregate_score, result.statistics.stddev, result.confidence)
    assert found == pytest.approx((mean, stddev, confidence), abs=1e-6)
    assert [entry.score for entry in result.outliers] == outliers
    assert result.is_valid


def assert_agrees_with_the_standard_library(values):
    result, ordered = aggregate_scores(panel(*values)), sorted(values)
    found = result.statistics
    assert (found.min, found.max, found.count) == (ordered[0], ordered[-1], len(values))
    assert (found.median, found.range) == (statistics.median(values), ordered[-1] - ordered[0])
    exact = [f(values) for f in (statistics.mean, statistics.pstdev, statistics.pvariance)]
    assert [found.average, found.stddev, found.variance] == pytest.approx(exact, abs=1e-12)
    assert 0 <= result.confidence <= 1
    if len(values) >= 4:
        first, third = ordered[len(values) // 4], ordered[3 * len(values) // 4]
        low, high = first - 1.5 * (third - first) - 1e-9, third + 1.5 * (third - first) + 1e-9
        assert [o.score for o in result.outliers] == [v for v in values if not low <= v <= high]


@given(SHARES)
def test_any_panel_agrees_with_the_standard_library(values):
    assert_agrees_with_the_standard_library(values)


@pytest.mark.parametrize("shape", ["skewed", "ties", "equal", "sorted", "misleading sample"])
def test_a_panel_too_large_to_sort_whole_is_still_exact(shape):
    chance = random.Random(1)
    draw = {
        "skewed": lambda n: chance.betavariate(8, 2),
        "ties": lambda n: round(chance.random(), 1),
        "equal": lambda n: 0.1,
        "sorted": lambda n: n / 6_002,
        "misleading sample": lambda n: chance.random() if n % 41 else 1.0,
    }[shape]
    assert_agrees_with_the_standard_library([draw(n) for n in range(6_002)])


@given(SHARES, st.randoms(use_true_random=False))
def test_order_and_invalid_rows_move_no_figure(values, chance):
    mixed = panel(*values, math.nan, 85, "0.5", True)
    chance.shuffle(mixed)
    clean, dirty = aggregate_scores(panel(*values)), aggregate_scores(mixed)
    assert dirty.confidence == pytest.approx(clean.confidence, abs=1e-12)
    assert len(dirty.validation_errors) == 4
    assert not dirty.passes(0)


def test_the_range_of_a_score():
    assert all(map(validate_score_range, (0, 1, 0.5, Fraction(1, 3))))
    assert not any(map(validate_score_range, (-0.01, 85, math.nan, math.inf, True, "1", None)))


@pytest.mark.parametrize("nothing", [None, []])
def test_no_scores_have_no_mean(nothing):
    result = aggregate_scores(nothing)
    assert (result.aggregate_score, result.confidence, result.is_valid) == (None, 0, False)
    assert result.unmeasured["aggregateScore"] == "no valid score"
    assert "the list is empty" in generate_summary(result)


def test_the_gate_reads_the_mean_and_ignores_float_noise():
    assert aggregate_scores(panel(0.7, 0.1)).passes(0.4)
    zeros = aggregate_scores(panel(0, 0, 0, 0, 0))
    assert zeros.confidence == pytest.approx(2 / 3)
    assert not zeros.passes(0.5)


def test_outliers_lie_strictly_outside_the_fences():
    scores = panel(0.35, 0.5, 0.55, 0.6, 0.7)
    assert detect_outliers(scores).count == 0
    strict = detect_outliers(scores, 1.0)
    assert (strict.outliers, strict.percentage) == ((scores[0],), 20)
    assert strict.is_outlier(0.71)
    assert not strict.is_outlier(scores[-1])
    assert detect_outliers(panel(0.9, 0.9, 0.0)).bounds is None


def test_weighted_average():
    weighted = calculate_weighted_average(panel(0.9, 0.6, 0.3), {"dev1": 5, "dev2": 4})
    assert weighted.weighted_score == pytest.approx(0.72)
    assert list(weighted.normalized_weights.values()) == pytest.approx([0.5, 0.4, 0.1])
    assert list(weighted.contributions.values()) == pytest.approx([0.45, 0.24, 0.03])


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(1e-6, 1e308)), min_size=1, max_size=9))
def test_a_weighted_average_stays_among_its_scores(pairs):
    values, weights = zip(*pairs, strict=True)
    named = {f"dev{n}": weight for n, weight in enumerate(weights, 1)}
    weighted = calculate_weighted_average(panel(*values), named)
    assert min(values) - 1e-12 <= weighted.weighted_score <= max(values) + 1e-12
    assert sum(weighted.normalized_weights.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ({"dev1": -1}, "dev1 must be 0 or more"),
        ({"dev1": math.nan}, "dev1 must be 0 or more"),
        ({"dev1": 0}, "add up to zero"),
        ({"ghost": 1}, "ghost, which has no score"),
    ],
)
def test_unusable_weights(weights, cause):
    with pytest.raises(ScorerError, match=cause):
        calculate_weighted_average(panel(0.9), weights)


def test_a_weak_type_makes_all_its_agents_low_performers():
    weak, level = panel(0.95, 0.45, kind="qa"), panel(0.7, 0.8)
    assert group_by_agent_type(weak + level) == {"qa": weak, "dev": level}
    assert analyze_by_agent_type(weak + level)["qa"].stddev == pytest.approx(0.25)
    assert identify_low_performers(weak + level) == weak
    assert identify_low_performers(weak + level, 0.7) == []


def test_a_faulty_statistic_costs_only_itself():
    plugged = {"lowest": lambda v: v[0], "broken": lambda v: 1 / 0, "odd": lambda v: math.nan}
    result = aggregate_scores(panel(0.9, 0.2), statistics=plugged)
    assert result.custom_statistics == {"lowest": 0.2, "broken": None, "odd": None}
    assert result.unmeasured["broken"].startswith("ZeroDivisionError")
