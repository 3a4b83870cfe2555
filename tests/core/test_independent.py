"""Levels by density, and mines that are independent."""

import freeze
import naive
import numpy as np
import pytest
from scipy import stats

import msresearch as ms


def independent(level, **rules):
    return ms.Ensemble(level, placement=ms.Independent(), **rules)


def test_a_density_stands_for_the_nearest_number_of_mines():
    assert ms.Level(rows=32, cols=32, density=0.2) == ms.Ensemble("32x32/20%").level
    assert [ms.Ensemble(f"32x32/{p}%").level.mines for p in (20, 9.58, 100)] == [205, 98, 1024]


@pytest.mark.parametrize(("rule", "most"), [("none", 9), ("safe", 8), ("low", 2), ("opening", 0)])
def test_each_layout_has_the_weight_of_its_mines(rule, most):
    layouts = np.concatenate([naive.layouts(2, 3, mines) for mines in range(7)])
    shown = ms.clues(layouts)[:, 0, 0]
    weights = 0.5 ** layouts.sum(axis=(1, 2)) * ((shown >= 0) & (shown <= most) | (rule == "none"))
    boards = ms.generate(independent("3x2/2", first_click=rule), 20_000, seed=1)
    naive.assert_dealt_by_weight(boards, layouts, weights)


@pytest.mark.parametrize("level", ["30x16/99", "16x16/64", "70x70/1", "13x5/64"])
def test_the_total_is_binomial_and_no_cell_is_favoured(level):
    ensemble = independent(level)
    boards, (cells, p) = (
        ms.generate(ensemble, 20_000, seed=1),
        (ensemble.level.cells, ensemble.level.density),
    )
    totals, spread = boards.sum(axis=(1, 2)), np.sqrt(cells * p * (1 - p))
    assert abs(totals.mean() - cells * p) < 4 * spread / np.sqrt(len(boards))
    assert totals.std() == pytest.approx(spread, rel=0.03)
    squares = ((boards.sum(axis=0) - len(boards) * p) ** 2).sum() / (len(boards) * p * (1 - p))
    assert 1e-4 < stats.chi2.sf(squares, cells) < 1 - 1e-4
    assert np.array_equal(boards[13], ms.generate(ensemble, seed=1, offset=13))


def test_a_seed_deals_the_same_boards():
    boards = [ms.generate(independent(level), 20, seed=7) for level in ("5x5/3", "expert")]
    assert [*map(freeze.digest, boards)] == ["3af3b97766cc4fdb", "1c532d8c333e43fe"]


def test_the_solver_is_told_each_boards_own_total():
    ensemble = independent("6x6/5", first_click="safe")
    one_by_one = [ms.solvable(board, (0, 0)) for board in ms.generate(ensemble, 300, seed=1)]
    run = ms.sample(ensemble, 300, seed=1, metrics="no_guess")
    assert run["no_guess"].mean().value == np.mean(one_by_one)


@pytest.mark.parametrize(
    "ask", [ms.exact.distribution, ms.exact.mean_euler, lambda e: ms.tails(e, low=1, high=5)]
)
def test_exact_results_and_tails_refuse_it(ask):
    with pytest.raises(ValueError, match="only uniform"):
        ask(independent("4x4/3"))
