from fractions import Fraction

import naive
import pytest

import msresearch as ms


@pytest.mark.parametrize(
    ("rows", "cols", "mines"),
    [
        (1, 1, 0),
        (1, 1, 1),
        (1, 2, 1),
        (1, 9, 2),
        (8, 1, 3),
        (2, 6, 3),
        (3, 4, 11),
        (4, 4, 3),
        (7, 7, 1),
        (5, 6, 2),
    ],
)
def test_the_means_are_those_of_all_layouts(rows, cols, mines):
    found = [naive.metrics(board) for board in naive.layouts(rows, cols, mines)]
    level = ms.Level(rows=rows, cols=cols, mines=mines)
    euler = sum(each["openings"] - each["holes"] for each in found)
    assert ms.exact.mean_euler(level) == Fraction(euler, len(found))
    assert ms.exact.mean_isolated(level) == Fraction(
        sum(each["isolated"] for each in found), len(found)
    )


@pytest.mark.parametrize("level", ["1x1/0", "5x1/2", "3x3/8", "4x3/5", "4x4/3"])
def test_the_mean_clues_are_those_of_all_layouts(level):
    level = ms.Ensemble(level).level
    shown = [ms.clues(board) for board in naive.layouts(*level.shape, level.mines)]
    totals = [sum(int((grid == number).sum()) for grid in shown) for number in range(9)]
    assert list(ms.exact.mean_clues(level)) == [Fraction(total, len(shown)) for total in totals]


@pytest.mark.parametrize("level", ["expert", "70x3/150", "1x9/3", "9x9/70", "2x2/4"])
def test_clues_are_counted_as_they_show(level):
    run = ms.sample(level, 100, seed=1, metrics=["clue_counts", "highest_clue"], n_jobs=1)
    shown = ms.clues(ms.generate(level, 100, seed=1))
    assert run["clue_counts"].to_frame().total.tolist() == [(shown == k).sum() for k in range(9)]
    assert run["highest_clue"].mean().value == pytest.approx(shown.max((1, 2)).clip(0).mean())


def test_experts_means_are_the_independently_computed_ones():
    assert float(ms.exact.mean_isolated("expert")) == pytest.approx(160.241971, abs=1e-6)
    assert float(ms.exact.mean_euler("expert")) == pytest.approx(13.328734, abs=1e-6)


def test_the_lattice_polynomials_are_the_limit_of_large_boards():
    level, q = ms.Level(rows=8000, cols=8000, mines=12_800_000), 0.8
    assert ms.exact.lattice_euler()(0.2) == pytest.approx(
        q**9 - 2 * q**12 - 2 * q**14 + 4 * q**15 - q**16
    )
    assert ms.exact.lattice_euler()(0.2) == pytest.approx(
        ms.exact.mean_euler(level) / level.cells, rel=1e-3
    )
    assert ms.exact.lattice_isolated()(0.2) == pytest.approx(
        ms.exact.mean_isolated(level) / level.cells, rel=1e-3
    )


def test_the_refined_mean_is_tight_and_agrees_with_a_trillion_boards():
    run = ms.sample("intermediate", 10**6, seed=1, metrics=["bbbv", "holes"])
    refined, plain = ms.exact.mean_bbbv(run), run["bbbv"].mean()
    assert refined.high - refined.low < (plain.high - plain.low) / 50
    assert refined.value == pytest.approx(64.92169, abs=refined.high - refined.low)


def test_the_refined_mean_refuses_boards_that_are_not_plainly_uniform():
    run = ms.sample(ms.Ensemble("easy", first_click="safe"), 10, seed=1, metrics="holes")
    with pytest.raises(ValueError, match="uniform"):
        ms.exact.mean_bbbv(run)
