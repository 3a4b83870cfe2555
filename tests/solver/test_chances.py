"""The metric `chance`, whose mean is a win rate with less noise than `won` has."""

import numpy as np
import pytest
from all_layouts import every_board, perfect_from_a_corner

import msresearch as ms


@pytest.mark.parametrize("strategy", ["best", "search_without_endgames"])
def test_its_mean_over_all_layouts_is_the_share_of_them_that_is_won(strategy):
    table = ms.measure(every_board(4, 5, 5), [f"won:{strategy}", f"chance:{strategy}"])
    won, chance = table[f"won:{strategy}"], table[f"chance:{strategy}"] / 100
    assert abs(chance.mean() - won.mean()) < 3 * chance.sem() < 0.01


@pytest.mark.parametrize("strategy", ["search", "deep"])
def test_with_guesses_before_an_endgame_it_agrees_with_the_games_won(strategy):
    boards = ms.generate("8x8/12 first_click=safe", 4000, seed=1)
    table = ms.measure(boards, [f"won:{strategy}", f"chance:{strategy}"])
    gap = table[f"chance:{strategy}"] / 100 - table[f"won:{strategy}"]
    assert abs(gap.mean()) < 3 * gap.sem() < 0.025


def test_an_endgame_is_scored_by_its_exact_chance_and_rounded_without_bias():
    boards = every_board(4, 4, 4)
    chance = ms.measure(boards, "chance:search")["chance:search"] / 100
    assert chance.mean() == pytest.approx(float(perfect_from_a_corner(boards)), abs=5e-4)


def test_on_expert_it_gives_the_published_rate_of_the_safest_cell_with_less_noise():
    run = ms.sample("expert first_click=safe", 20_000, seed=1, metrics=["chance", "won"])
    chance, won = run["chance"].mean() / 100, run["won"].mean()
    assert chance.low < 0.35577 < chance.high  # From github.com/anishortsnow-bit/brute-force-lab.
    assert chance.high - chance.low < 0.6 * (won.high - won.low)


def test_a_board_has_one_score_in_any_batch():
    boards = ms.generate("expert", 30, seed=2)
    scores = ms.measure(boards, "chance:deep")["chance:deep"].to_numpy()
    assert np.array_equal(scores[::-1], ms.measure(boards[::-1], "chance:deep")["chance:deep"])
    assert (scores[boards[:, 0, 0]] == 0).all() and scores.max() > 0


@pytest.mark.parametrize("metric", ["chance:best", "ceiling", "ceiling:tight", {"c": "ceiling"}])
@pytest.mark.parametrize(
    "rules",
    [
        {"first_click": "windows"},
        {"first_click": "opening", "no_guess": "reject"},
        {"placement": ms.Perlin()},
        {"placement": ms.Symmetric()},
        {"placement": ms.Independent(2)},
        {"bbbv_range": (5, 9)},
    ],
)
def test_boards_that_are_not_uniform_are_refused(metric, rules):
    with pytest.raises(ValueError, match="only on uniform boards"):
        ms.sample(ms.Ensemble("beginner", **rules), 10, metrics=metric)
    with pytest.raises(ValueError, match="only on uniform boards"):
        ms.sweep(["5x5/3", ms.Ensemble("beginner", **rules)], 10, metrics=metric)
