"""Skewness, kurtosis, the mean of a real function, and powers of an estimate."""

import numpy as np
import pytest
from scipy import stats

import msresearch as ms

SHAPES = {"skewness": stats.skew, "kurtosis": stats.kurtosis}


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_is_that_of_the_boards(name):
    found = getattr(ms.sample("beginner", 3000, seed=1)["bbbv"], name)()
    assert found.value == pytest.approx(
        SHAPES[name](ms.bbbv(ms.generate("beginner", 3000, seed=1)))
    )
    assert found.low < found.value < found.high and found.caveat == ""
    assert eval(found.code) == found


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(("n", "least"), [(1000, 0.93), (100_000, 0.93)])
def test_the_interval_of_a_shape_covers_the_exact_one(name, n, least):
    exact = ms.load("beginner", kind="exact")
    truth, shares = getattr(exact, name)(), exact.to_frame().probability
    samples = np.random.default_rng(1).multinomial(n, shares / shares.sum(), 500)
    found = [
        getattr(ms.Distribution("x", dict(zip(shares.index, each, strict=True))), name)()
        for each in samples
    ]
    assert least <= np.mean([each.low <= truth.value <= each.high for each in found]) <= 0.985
    assert truth.method == "exact" and truth.low == truth.high


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_needs_a_thousand_boards_unless_it_is_exact(name):
    with pytest.raises(ValueError, match=r"too few.*at least 1,000"):
        getattr(ms.sample("beginner", 999, seed=1)["bbbv"], name)()
    exact = ms.Distribution("x", {1: 2, 2: 1, 7: 1}, exact=True)
    assert getattr(exact, name)().value == pytest.approx(SHAPES[name]([1, 1, 2, 7]))


@pytest.mark.parametrize("name", SHAPES)
def test_a_billion_boards_and_the_far_tails_have_the_exact_shape(name):
    truth = getattr(ms.load("beginner", kind="exact"), name)().value
    walked = ms.tails("beginner", low=1, high=71, seed=1, chains=8, steps=300_000)
    for source, widest in (ms.load("beginner")["bbbv"], 0.002), (walked, 0.3):
        found = getattr(source, name)()
        assert abs(found.value - truth) < 3 * found.error and found.high - found.low < widest


def test_a_shape_needs_values_that_vary_and_are_known():
    with pytest.raises(ValueError, match="does not vary"):
        ms.Distribution("x", {3: 10}).skewness()
    assert ms.Distribution("x", {3: 1000, 4: 20, 9: 5}, undecided=1).kurtosis().high == np.inf


def test_huge_values_keep_their_shape():
    counts = {0: 700, 1: 300, 5: 20}
    moved = ms.Distribution("x", {value + 2**60: k for value, k in counts.items()})
    assert moved.skewness().value == pytest.approx(ms.Distribution("x", counts).skewness().value)


def test_the_mean_of_a_real_function_is_students():
    run = ms.sample("beginner", 2000, seed=2, metrics=["bbbv", "zini"])
    boards = ms.generate("beginner", 2000, seed=2)
    ratios = ms.zini(boards) / ms.bbbv(boards)
    found = run.mean(lambda t: t.zini / t.bbbv)
    assert found.value == pytest.approx(ratios.mean())
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(ratios, 0).confidence_interval()
    )
    assert found.name == "the mean of (ZiNi / 3BV)" and eval(found.code) == found
    assert run.mean("bbbv") == run["bbbv"].mean()


def test_the_mean_of_a_rare_event_has_a_proportions_interval():
    run = ms.sample("beginner", 2000, seed=2)
    found, share = run.mean(lambda t: (t.bbbv > 34) / 2), run["bbbv"].probability(low=35) / 2
    assert 0 < found.value < 0.002
    assert (found.low, found.high) == pytest.approx((share.low, share.high))
    assert run.mean(lambda t: (t.bbbv > 99) / 2).high > 0


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda t: t.bbbv / (t.openings - 1), "no finite number on boards with .*openings = 1"),
        (lambda t: (t.bbbv - t.bbbv.mean()) ** 2, "each row alone"),
        (lambda t: 1.5, "one number per row"),
        (lambda t: t.bbbv.astype(str), "real numbers"),
    ],
)
def test_a_function_with_no_mean_is_refused(function, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        ms.sample("beginner", 500, seed=2).mean(function)


@pytest.mark.parametrize(
    ("numbers", "power", "expected"),
    [
        ((3, 2, 4), 2, (9, 4, 16)),
        ((-3, -4, -2), 2, (9, 4, 16)),
        ((1, -3, 2), 2, (1, 0, 9)),
        ((1, -3, 2), 3, (1, -27, 8)),
        ((4, -1, 9), 0.5, (2, 0, 3)),
        ((2, 1, 4), -2, (1 / 4, 1 / 16, 1)),
        ((2, -1, 4), 0, (1, 1, 1)),
    ],
)
def test_a_power_maps_the_whole_interval(numbers, power, expected):
    found = ms.Estimate(*numbers) ** power
    assert (found.value, found.low, found.high) == pytest.approx(expected)


def test_a_power_keeps_its_code_and_refuses_what_has_no_value():
    sd = ms.sample("beginner", 500, seed=2)["bbbv"].std()
    for found in sd**2, sd**-0.5, 0.5**sd:
        assert eval(found.code) == found and found.low < found.value < found.high
    with pytest.raises(ValueError, match="below 0"):
        ms.Estimate(-2, -3, -1) ** 0.5
    with pytest.raises(ValueError, match="reaches 0"):
        ms.Estimate(1, -3, 2) ** -1
    with pytest.raises(TypeError, match="plain number"):
        sd**sd
