"""Each interval's coverage, by simulation against all the layouts of a small level."""

import math
from collections import Counter

import naive
import numpy as np
import pandas as pd
import pytest

import msresearch as ms

LEVEL, TRIALS = "5x4/3", 400
LEAST = 0.92  # Just under three standard errors below 95%.


@pytest.fixture(scope="module")
def every():
    return pd.DataFrame(map(naive.metrics, naive.layouts(4, 5, 3)))


@pytest.fixture(scope="module")
def runs():
    return [ms.sample(LEVEL, 200, seed=seed, n_jobs=1) for seed in range(TRIALS)]


def coverage(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


QUESTIONS = {
    "where": (
        lambda r: r.where(openings=2)["bbbv"].mean(),
        lambda t: t[t.openings == 2].bbbv.mean(),
    ),
    "derive": (
        lambda r: r.derive(x=lambda t: t.bbbv - t.openings)["x"].mean(),
        lambda t: t.isolated.mean(),
    ),
    "correlation": (lambda r: r.correlation("bbbv", "openings"), lambda t: t.bbbv.corr(t.openings)),
    "ratio": (lambda r: r.ratio("openings", "bbbv"), lambda t: t.openings.sum() / t.bbbv.sum()),
    "std": (lambda r: r["bbbv"].std(), lambda t: t.bbbv.std(ddof=0)),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_an_interval_covers_the_truth_19_times_in_20(every, runs, name):
    ask, truth = QUESTIONS[name]
    assert LEAST <= coverage(map(ask, runs), truth(every)) <= 0.985


@pytest.mark.parametrize("share", [0.1, 0.5, 0.975])
def test_a_quantiles_interval_covers_at_least_as_often(every, runs, share):
    truth = np.quantile(every.bbbv, share, method="inverted_cdf")
    assert coverage((run["bbbv"].quantile(share) for run in runs), truth) >= 0.95


@pytest.mark.parametrize("ask", [lambda d: d.mean(), lambda d: d.probability(high=3)])
def test_a_difference_covers_zero_and_its_p_value_agrees(runs, ask):
    found = [ask(run["bbbv"]) for run in runs]
    gaps = [ms.difference(a, found[at - 1]) for at, a in enumerate(found)]
    assert LEAST <= coverage(gaps, 0) <= 0.99
    assert all((gap.p_value >= 0.05) == (gap.low <= 0 <= gap.high) for gap in gaps)


@pytest.mark.parametrize("n", [3, 5, 10, 30])
def test_a_deviation_of_few_boards_covers_too(n):
    counts = ms.load("expert")["bbbv"].counts
    samples = np.random.default_rng(1).choice(counts.index, (1000, n), p=counts / counts.sum())
    found = (ms.Distribution("x", Counter(each.tolist())).std() for each in samples)
    assert coverage(found, np.sqrt(np.cov(counts.index, fweights=counts))) >= 0.93


def test_stopping_at_a_precision_keeps_the_coverage(every):
    runs = (ms.sample(LEVEL, 10**6, seed=seed, precision=0.1, n_jobs=1) for seed in range(TRIALS))
    assert coverage((run["bbbv"].mean() for run in runs), every.bbbv.mean()) >= LEAST


def test_an_interval_holds_its_value_and_never_claims_certainty_from_a_sample():
    unknown = ms.Distribution("clicks", {100: 5, 200: 5}, undecided=10).mean()
    assert (unknown.value, unknown.low, unknown.high) == (150, -math.inf, math.inf)
    bins = ms.sample("expert", 2, seed=2, metrics="opening_sizes")["opening_sizes"].to_frame()
    assert ((bins.low < bins.high) & bins["mean"].between(bins.low, bins.high)).all()
    assert ms.Tally("progress", (0,), (0,), 5, undecided=5).mean(0).high == math.inf
