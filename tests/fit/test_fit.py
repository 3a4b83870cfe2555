"""Fits, judged on curves whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

import msresearch as ms
from msresearch.fit import _bootstrap

X = np.linspace(0, 1, 11)


def table(x, estimates):
    return pd.DataFrame({"density": x, "estimate": estimates})


def noisy(x, values, error, seed=0):
    values = np.random.default_rng(seed).normal(values, error)
    errors = 1.96 * np.broadcast_to(error, values.shape)
    return table(x, [ms.Estimate(y, y - e, y + e) for y, e in zip(values, errors, strict=True)])


def scaled(seed, error=0.004):
    sizes = np.repeat([16, 32, 64, 128, 256], 7)
    u = np.tile(np.linspace(-1.2, 1.2, 7), 5)
    shares = special.ndtr(0.3 - u + 0.1 * u * u + 2 / sizes + 20 / sizes**2)
    return noisy(0.4 + u * sizes**-0.75 / 4, shares, error, seed).assign(rows=sizes, cols=sizes)


FITS = {
    "crossing": (
        lambda s: ms.fit.crossing(noisy(X, np.exp(-3 * X), 0.01, s), level=0.3),
        -np.log(0.3) / 3,
    ),
    "sharp crossing": (
        lambda s: ms.fit.crossing(noisy(X, special.expit(12 * X - 5), 1e-3, s)),
        5 / 12,
    ),
    "peak": (lambda s: ms.fit.peak(noisy(X, X * np.exp(-2.3 * X), 1e-3, s)), 1 / 2.3),
    "exact peak": (lambda s: ms.fit.peak(noisy(X, X * np.exp(-2.3 * X), 1e-9, s)), 1 / 2.3),
    "power law": (
        lambda s: ms.fit.power_law(
            noisy(x := 2.0 ** np.arange(2, 9), x**-0.5 + x**-2.5, 0.01 * x**-0.5, s)
        ),
        -0.5,
    ),
    "logarithm": (
        lambda s: ms.fit.logarithm(
            noisy(x := 2.0 ** np.arange(3, 12), 0.2 * np.log(x) + 3 / x - 9 / x**2, 0.003, s)
        ),
        0.2,
    ),
    "threshold": (lambda s: ms.fit.threshold(scaled(s)), 0.4),
    "threshold at a given nu": (lambda s: ms.fit.threshold(scaled(s), nu=4 / 3), 0.4),
    "threshold of three sizes": (lambda s: ms.fit.threshold(scaled(s).head(21)), 0.4),
    "nu": (lambda s: ms.fit.threshold(scaled(s), level=special.ndtr(0.3)).nu, 4 / 3),
}


@pytest.mark.parametrize("name", FITS)
def test_a_fitted_interval_covers_the_truth_and_is_not_idly_wide(name, monkeypatch):
    monkeypatch.setattr(_bootstrap, "_RESAMPLES", 80)
    fit, truth = FITS[name]
    fits = [fit(seed) for seed in range(30)]
    assert sum(each.low <= truth <= each.high for each in fits) >= 26
    assert np.median([each.high - each.low for each in fits]) < 0.12 * abs(truth)


def test_the_interval_holds_what_the_neighbouring_windows_give():
    found = FITS["exact peak"][0](0)
    at = found.windows.value.tolist().index(found.value)
    near = found.windows.value.iloc[at - 1 : at + 2]
    assert found.window_shift == (near - found.value).abs().max() > 1e-4
    assert near.between(found.low - 1e-12, found.high + 1e-12).all() and found.method == "fitted"


def test_the_code_of_a_fit_gives_it_again():
    runs = ms.sweep([f"12x12/{mines}" for mines in range(6, 36, 2)], 1000, seed=1, metrics="spans")
    by_mines = ms.fit.crossing(runs.points("spans"), x="mines")
    for found in ms.fit.crossing(runs.points("spans")), by_mines:
        assert eval(found.code, {"ms": ms}) == found
        assert found.seed == 1 and found.n == 1000 * int(
            found.windows.index[found.windows.value == found.value][0].split()[0]
        )


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda: ms.fit.crossing(noisy(X, X, 0.01), level=2), "crosses 2 nowhere"),
        (lambda: ms.fit.crossing(noisy(X, X, 5)), "nowhere"),
        (lambda: ms.fit.crossing(noisy(X, np.sin(7 * X), 0.01)), "3 times"),
        (lambda: ms.fit.peak(noisy(X, X, 0.01)), "no clear peak"),
        (lambda: ms.fit.peak(noisy([1, 2], [1, 2], 0.1)), "at least 3 points"),
        (lambda: ms.fit.crossing(noisy([0, 1], [0, 1], 0.01)), "only one window"),
        (lambda: ms.fit.peak(noisy([0, 1, 3], [0, 1, 0], 0.01)), "only one window"),
        (lambda: ms.fit.power_law(noisy([1, 2], [1, 4], 0.01)), "only one window"),
        (lambda: ms.fit.logarithm(noisy(X + 1, np.cos(30 * X), 0.01)), "misses the points"),
        (lambda: ms.fit.power_law(noisy([1, 2], [-1, -2], 0.1)), "above 0"),
        (
            lambda: ms.fit.threshold(
                scaled(0).assign(estimate=noisy(0, [0.5] * 35, 0.01).estimate)
            ),
            "sharpen|noisy",
        ),
    ],
)
def test_data_that_cannot_give_a_fit_fail_in_words(fit, cause):
    with pytest.raises(ms.fit.FitError, match=cause):
        fit()


def test_a_hopeless_fit_gives_up_at_the_first_redrawn_set_too_many():
    with pytest.raises(ms.fit.FitError, match=r"11 of \d\d redrawn sets"):
        ms.fit.power_law(table([1, 2, 4], [ms.Estimate(1, -9, 11)] * 3))


def test_points_from_the_same_boards_are_refused():
    d = ms.sample("easy", 100, seed=1)["bbbv"]
    with pytest.raises(ValueError, match="same boards"):
        ms.fit.crossing(table([10, 20], [d.probability(high=10), d.probability(high=20)]))


@pytest.mark.parametrize("call", [ms.fit.peak, ms.fit.threshold, ms.plot.estimates])
def test_what_is_no_table_is_refused_with_the_cure(call):
    runs = ms.sweep(["9x9/5", "9x9/10"], 10, seed=1)
    with pytest.raises(TypeError, match=r"sweep\.points\("):
        call(runs, "bbbv")
    with pytest.raises(TypeError, match=r"pd\.DataFrame\("):
        call([5, 10], [run["bbbv"].mean() for run in runs])


def test_the_code_of_a_fit_samples_a_shared_run_once():
    run = ms.sample("expert", 20_000, seed=1)
    means = [run.where(openings=k)["bbbv"].mean() for k in range(9, 18)]
    found = ms.fit.crossing(table(range(9, 18), means), level=174)
    assert found.code.count("ms.sample(") == 1 and eval(found.code, {"ms": ms}) == found


@pytest.mark.parametrize("count", [4, 5, 7])
def test_points_that_lie_exactly_on_a_parabola_or_a_line_give_its_peak_or_crossing(count):
    x = np.arange(1.0, count + 1)

    def table(y):
        return pd.DataFrame(
            {"density": x, "estimate": [ms.Estimate(v, v - 1e-3, v + 1e-3) for v in y]}
        )

    assert ms.fit.peak(table(9 - (x - 2.2) ** 2)).value == pytest.approx(2.2)
    assert ms.fit.crossing(table(0.1 * x), level=0.15).value == pytest.approx(1.5)
