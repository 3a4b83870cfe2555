"""Each interval's coverage, by simulation against all the layouts of a small level."""

import math
import re
from collections import Counter

import naive
import numpy as np
import pandas as pd
import pytest
from scipy import stats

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
    "var": (lambda r: r["bbbv"].var(), lambda t: t.bbbv.var(ddof=0)),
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


def samples_of_cascade(n):
    """Draw from a million Expert boards, whose first click opens a very skewed number of cells."""
    counts = ms.load("expert", metrics="cascade")["cascade"].counts
    samples = np.random.default_rng(1).choice(counts.index, (2000, n), p=counts / counts.sum())
    return samples, np.repeat(counts.index.to_numpy(), counts)


@pytest.mark.parametrize("n", [10, 30, 100])
def test_the_mean_of_a_few_skewed_values_covers_and_stays_above_zero(n):
    samples, population = samples_of_cascade(n)
    means = [ms.Distribution("x", Counter(each.tolist())).mean() for each in samples]
    bins = [ms.Tally("x", (int(x.sum()),), (int(x @ x),), n).mean(0) for x in samples]
    assert 0.935 <= coverage(means, population.mean()) <= 0.97
    assert coverage(bins, population.mean()) >= 0.935
    assert min(each.low for each in means + bins) >= 0


def test_the_mean_of_a_function_and_a_ratio_allow_for_skewness_too():
    cascade, bbbv = (ms.load("expert", metrics=x)[x].mean().value for x in ("cascade", "bbbv"))
    request = {"metrics": ["cascade", "bbbv"], "n_jobs": 1}
    runs = [ms.sample("expert", 20, seed=seed, **request) for seed in range(TRIALS)]
    assert coverage((run.mean(lambda t: -t.cascade / 2) for run in runs), -cascade / 2) >= LEAST
    assert coverage((run.ratio("cascade", "bbbv") for run in runs), cascade / bbbv) >= LEAST


def test_the_deviation_of_a_hundred_skewed_values_covers():
    samples, population = samples_of_cascade(100)
    found = (ms.Distribution("x", Counter(each.tolist())).std() for each in samples)
    assert coverage(found, population.std()) >= LEAST


def test_a_difference_of_metrics_may_be_below_zero_though_none_was_seen():
    run = ms.sample("expert", 4, seed=1, metrics="cascade").derive(x=lambda t: t.cascade)
    assert run["x"].mean().low < 0 == run["cascade"].mean().low


def test_the_mean_of_a_thousand_boards_has_students_interval():
    values = ms.measure(ms.generate("expert", 1000, seed=1), "cascade").cascade
    found = ms.sample("expert", 1000, seed=1, metrics="cascade")["cascade"].mean()
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected)


def test_undecided_boards_could_add_anything_to_a_tally():
    """Half of the boards added 3 or 5 each. The true mean is 2 if the others add nothing."""
    found = ms.Tally("progress", (4000,), (17_000,), 2000, undecided=1000).mean(0)
    assert found.value == 4 and found.low < 2 and found.high == math.inf


@pytest.mark.parametrize("n", [10, 1000, 10**6, 10**9])
@pytest.mark.parametrize("hits", [1, 2, 3])
def test_the_printed_ends_of_a_rare_share_are_near_the_true_ones(hits, n):
    boards = ms.Distribution("x", {0: n - hits, 1: hits})
    expected = stats.beta.ppf([0.025, 0.975], [hits, hits + 1], [n - hits + 1, n - hits])
    for text, pattern in (
        (str(boards.mean()), r"\[(.*), (.*)\]"),
        (ms.cite(boards.mean(), "latex"), r"interval \$(.+?)\$ to \$(.+?)\$"),
    ):
        text = re.sub(r" \\times 10\^\{(.*?)\}", r"e\1", text)
        ends = [float(each) for each in re.search(pattern, text).groups()]
        assert ends == pytest.approx(expected, rel=0.1)
    assert float(str(boards.probability(high=0)).split()[-1].rstrip("]")) < 1
