"""`predict`, against boards and exact counts that its fit never saw."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import msresearch as ms

UNSEEN = ["11x9/14", "12x12/29", "21x20/126", "45x17/77", "64x33/400", "90x11/170"]


@pytest.mark.parametrize("metric", ["bbbv", "openings"])
@pytest.mark.parametrize("level", UNSEEN)
def test_the_law_agrees_with_fresh_boards(level, metric):
    """Each miss is within the law's interval, but for four standard errors of the sample."""
    law, seen = (
        ms.predict(level, metric),
        ms.sample(level, 400_000, seed=99, metrics=metric)[metric],
    )
    pairs = [(getattr(law, x)(), getattr(seen, x)()) for x in ("mean", "std", "skewness")]
    for value in law.quantile([0.01, 0.25, 0.5, 0.75, 0.99]):
        pairs.append((law.probability(high=value), seen.probability(high=value)))
    for ours, sampled in pairs:
        assert ours.low - 4 * sampled.error <= sampled.value <= ours.high + 4 * sampled.error


@pytest.mark.parametrize("level", ["beginner", "intermediate", "expert"])
def test_the_law_meets_its_stated_accuracy_on_a_billion_boards(level):
    run, law = ms.load(level, metrics=["bbbv", "openings"]), ms.predict(level)
    seen = run["bbbv"]
    assert law.mean().value == pytest.approx(seen.mean().value, rel=0.001)
    assert law.std().value == pytest.approx(seen.std().value, rel=0.006)
    assert law.std().high - law.std().low < 0.012 * law.std().value
    for value in range(law.quantile(0.001), seen.quantile(1)):
        share = law.probability(high=value)
        assert abs(share.value - seen.probability(high=value).value) < 0.005
        assert share.low <= seen.probability(high=value).value <= share.high
    openings = ms.predict(level, "openings").mean().value
    assert openings == pytest.approx(run["openings"].mean().value, rel=0.01)


def test_the_mean_of_openings_holds_at_the_phase_transition():
    seen = ms.sample("400x300/11491", 4000, seed=99, metrics="openings")["openings"].mean()
    assert ms.predict("400x300/11491", "openings").mean().value == pytest.approx(seen.value, 0.01)


def test_the_shares_of_a_huge_sparse_board_allow_for_the_error_of_its_mean():
    law = ms.predict("4000x4000/10%")
    share = law.probability(high=law.median())
    assert share.high > law.probability(high=law.median() + law.mean().error).value


def test_the_intervals_of_a_few_openings_are_wide_enough_for_the_exact_shares():
    law, exact = ms.predict("8x8/8", "openings"), ms.exact.distribution("8x8/8", metric="openings")
    for value in law.to_frame().index:
        share = law.probability(high=value)
        assert share.low <= exact.probability(high=value).value <= share.high and not share.caveat


def test_the_ends_of_the_range_of_densities_are_covered():
    for level in "32x32/9%", "9x9/9%", "8x8/35%", "9x10/35%":
        seen = ms.sample(level, 400_000, seed=99)["bbbv"]
        assert ms.predict(level).std().value == pytest.approx(seen.std().value, rel=0.006)


def test_a_board_may_lie_either_way():
    assert str(ms.predict("40x12/80").std()) == str(ms.predict("12x40/80").std())


def test_shares_and_quantiles_fit_together():
    law = ms.predict("24x20/90")
    table = law.to_frame()
    assert 0.997 < table.probability.sum() <= 1
    assert np.average(table.index, weights=table.probability) == pytest.approx(
        law.mean().value, abs=0.1
    )
    median = law.median()
    assert law.probability(high=median - 1).value < 0.5 <= law.probability(high=median).value
    assert law.probability(150.2, 150.8).value == 0
    assert law.probability(low=150).value + law.probability(high=149).value == pytest.approx(1)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: ms.predict("7x30/30"), "sides of at least 8.*ms.sample"),
        (lambda: ms.predict("30x30/40"), "densities from 9% to 35%.*ms.sample"),
        (lambda: ms.predict("30x30/400"), "densities from 9% to 35%.*ms.sample"),
        (lambda: ms.predict("9x9/28").probability(high=40), "small and dense.*ms.sample"),
        (lambda: ms.predict("9x9/28").median(), "small and dense"),
        (lambda: ms.predict("expert").quantile(1e-6), "ms.tails"),
        (lambda: ms.predict("expert").kurtosis(), "ms.sample"),
        (lambda: ms.predict("expert", "zini"), "metric"),
        (lambda: ms.predict(ms.Ensemble("expert", first_click="safe")), "first.click"),
        (lambda: ms.predict("expert", coefficients=pd.DataFrame()), "columns"),
    ],
)
def test_the_law_refuses_what_it_does_not_know(ask, cause):
    with pytest.raises(ValueError, match=cause):
        ask()


@pytest.mark.parametrize("bounds", [{"high": 60}, {"low": 280}, {"low": 100, "high": 115}])
def test_a_far_tail_is_refused_with_a_bound_that_holds(bounds):
    with pytest.raises(ValueError, match=r"too far out.*ms\.tails") as caught:
        ms.predict("expert").probability(**bounds)
    bound = float(re.search(r"below ([\d.]+);", str(caught.value))[1])
    assert ms.load("expert", kind="tails").probability(**bounds).high < bound < 0.002


def test_a_citation_says_fitted_and_its_code_gives_the_number_again():
    share = ms.predict("24x20/90").probability(high=150)
    assert "fitted" in ms.cite(share)
    assert eval(share.code, {"ms": ms}).value == share.value


def test_predicting_loads_no_sampler():
    code = "import sys, msresearch as ms; ms.predict('expert').median(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert (
        "msresearch.law._predict" in modules and "msresearch.runs.sampling._sample" not in modules
    )
