"""The variance, against NumPy on the values themselves."""

import math

import naive
import numpy as np
import pytest

import msresearch as ms


def test_the_variance_of_a_sample_is_numpys_and_its_code_gives_it_again():
    found = ms.sample("9x9/10", 500, seed=1)["bbbv"].var()
    assert found.value == pytest.approx(ms.bbbv(ms.generate("9x9/10", 500, seed=1)).var(ddof=1))
    assert found.name == "the variance of the 3BV" and eval(found.code, {"ms": ms}) == found


def test_an_exact_variance_is_that_of_all_layouts_and_has_no_margin():
    found = ms.exact.distribution("4x4/3").var()
    truth = np.var([naive.metrics(board)["bbbv"] for board in naive.layouts(4, 4, 3)])
    assert found.low == found.value == found.high == pytest.approx(truth, rel=1e-14)
    assert found.method == "exact" and eval(found.code, {"ms": ms}) == found


@pytest.mark.parametrize(
    "make",
    [
        lambda: ms.Distribution("won", {0: 60, 1: 30}, undecided=10),
        lambda: ms.Distribution("x", {3: 1, 8: 1}),
        lambda: ms.load("expert", kind="tails"),
        lambda: ms.predict("expert"),
    ],
)
def test_the_variance_and_its_interval_are_the_squares_of_the_deviations(make):
    var, std = make().var(), make().std()
    assert (var.value, var.low, var.high) == pytest.approx((std.value**2, std.low**2, std.high**2))


def test_one_board_says_nothing_of_the_variance():
    found = ms.Distribution("x", {3: 1}).var()
    assert math.isnan(found.value) and (found.low, found.high) == (0, math.inf)
