import math
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_scorer.aggregation import (
    ConfidenceScore,
    analyze_history,
    detect_regression,
    forecast,
    sparkline,
    trend,
)
from aigi_scorer.aggregation.series import critical_t
from aigi_scorer.errors import ScorerError

SERIES = st.lists(st.floats(0, 1), min_size=3, max_size=15)


@pytest.mark.parametrize(
    ("level", "freedom", "printed"),
    [(0.9, 1, 6.314), (0.9, 2, 2.920), (0.95, 5, 2.571), (0.99, 10, 3.169), (0.95, 120, 1.980)],
)
def test_t_matches_printed_tables(level, freedom, printed):
    assert critical_t(level, freedom) == pytest.approx(printed, abs=5e-4)


def test_a_forecast_worked_on_paper():
    # The line says 0.675 +- 2.92 * sqrt(0.000875 * 2.5), and the walk, which is wider on both
    # sides, 0.7 +- 2.92 * sqrt(0.0025 * 4/3).
    ahead = forecast([0.3, 0.4, 0.45, 0.6])
    assert (ahead.value, ahead.low, ahead.high) == pytest.approx((0.6875, 0.53141, 0.86859), 1e-4)


@given(SERIES)
def test_the_slope_is_that_of_least_squares(values):
    expected = statistics.linear_regression(range(len(values)), values).slope
    assert trend(values).slope == pytest.approx(expected, abs=1e-12)


@given(SERIES)
def test_an_interval_holds_its_forecast_and_widens_with_its_level(values):
    narrow, wide = forecast(values, level=0.5), forecast(values, level=0.99)
    assert 0 <= wide.low <= narrow.low <= narrow.value <= narrow.high <= wide.high <= 1
    assert narrow.low < narrow.high


@pytest.mark.parametrize("memory", [0, 1], ids=["scatter", "random walk"])
def test_the_interval_holds_the_next_value_as_often_as_it_says(memory):
    chance, hits = random.Random(2), 0
    for _ in range(600):
        values = [0.5 + chance.gauss(0, 0.03)]
        for _ in range(5):
            values.append(0.5 + memory * (values[-1] - 0.5) + chance.gauss(0, 0.03))
        ahead = forecast(values[:-1])
        hits += ahead.low <= values[-1] <= ahead.high
    assert 0.88 <= hits / 600 <= 0.98


def test_trend():
    assert trend([0.5, 0.6, 0.7, 0.81]).significant
    noisy = trend([0.9, 0.4, 0.8, 0.6])
    assert (noisy.direction, noisy.significant) == ("falling", False)
    assert trend([0.5, 0.501]).direction == "flat"
    assert trend([0.5, 0.9], steps=[1, 5]).slope == pytest.approx(0.1)


def test_too_short_a_series_gives_nothing():
    assert (trend([0.5]), forecast([0.5, 0.6]), detect_regression([0.5])) == (None, None, None)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.7, 0.9, 0.86, 0.8], ("drop", 1, 0.1)),
        ([0.9, 0.89, 0.88, 0.87], ("decline", 0, 0.03)),
        ([0.9, 0.85], None),
        ([0.9, 0.5, 0.9], None),
    ],
)
def test_regressions(values, expected):
    found = detect_regression(values)
    assert (found and (found.kind, found.since, round(found.size, 9))) == expected


def test_a_steady_mean_does_not_hide_a_falling_type():
    history = {
        iteration: [ConfidenceScore("a", "api", api), ConfidenceScore("u", "ui", ui)]
        for iteration, api, ui in ((2, 0.9, 0.7), (5, 0.7, 0.9))
    }
    (setback,) = analyze_history(history).regressions
    assert (setback.agent_type, setback.since_iteration) == ("api", 2)


def test_sparkline():
    assert sparkline(range(8)) == "▁▂▃▄▅▆▇█"
    assert sparkline([0.8, 0.801], span=0.1) == "▄▅"
    assert sparkline([]) == ""


@pytest.mark.parametrize("function", [trend, forecast, detect_regression, sparkline])
def test_nan_is_refused_by_its_place(function):
    with pytest.raises(ScorerError, match="value 2 of the series"):
        function([0.5, math.nan, 0.5])
