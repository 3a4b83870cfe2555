"""Reach, judged by deduction on the whole board and by a separate program's figures."""

import naive_solver as naive
import numpy as np
import pytest
from naive import groups

import msresearch as ms
from msresearch.solver import _position
from msresearch.solver._names import LOGICS


def farthest(cells, start):
    return np.abs(np.argwhere(cells) - start).max(initial=0)


def deduced(board, cells, logic):
    """Open cells, then all that deduction proves safe. Give the open cells and the proved mines."""
    view = ms.reveal(board, cells)
    while (proved := ms.deduce(view, board.sum(), logic=logic))[0].any():
        view = ms.reveal(board, proved[0] | (view >= 0))
    return view >= 0, proved[1]


@pytest.mark.parametrize("logic", LOGICS)
def test_reach_is_that_of_the_naive_solver(logic):
    boards, start = ms.generate("5x4/4 first_click=safe start=(1,1)", 25, seed=1), (1, 1)
    expected = [farthest(naive.solve(board, start, logic) >= 0, start) for board in boards]
    assert ms.measure(boards, f"reach:{logic}", start=start).iloc[:, 0].tolist() == expected


@pytest.mark.parametrize(("logic", "percent"), [("single", 20), ("pair", 26), ("full", 27)])
@pytest.mark.parametrize("start", [(40, 45), (2, 60)])
def test_windows_give_the_reach_on_the_whole_board(logic, percent, start):
    boards = ms.generate(
        ms.Ensemble(f"90x81/{percent}%", first_click="opening", start=start), 20, seed=2
    )
    expected = [farthest(deduced(board, start, logic)[0], start) for board in boards]
    assert ms.measure(boards, f"reach:{logic}", start=start).iloc[:, 0].tolist() == expected
    assert min(expected) < 8 and max(expected) > 16


def test_the_counter_reaches_past_a_wall_and_a_mine_reaches_nowhere():
    board = np.zeros((1, 200), bool)
    board[0, 3] = True
    assert ms.measure(board, ["reach:frontier", "reach"]).iloc[0].tolist() == [2, 199]
    assert ms.measure(board, ["reach", "free_reach"], start=(0, 3)).iloc[0].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("logic", "percent", "n", "figures"),
    [("single", 20, 40_000, [0.816, 0.715, 0.648]), ("pair", 25, 30_000, [0.817, 0.707, 0.624])],
)
def test_survival_agrees_with_a_separate_program(logic, percent, n, figures):
    ensemble = f"40x40/{percent}% first_click=opening start=(20,20) placement=Independent()"
    reach = ms.sample(ensemble, n, seed=1, metrics=f"reach:{logic}")[f"reach:{logic}"]
    for radius, figure in zip((4, 8, 16), figures, strict=True):
        assert abs((ours := reach.probability(radius)).value - figure) < 3 * 2**0.5 * ours.error


def test_with_every_opening_free_the_settled_cells_are_followed_from_the_start():
    boards, start = ms.generate("41x41/31% first_click=opening start=(20,20)", 15, seed=3), (20, 20)
    expected = []
    for board in boards:
        settled = np.logical_or(*deduced(board, ms.clues(board) == 0, "pair"))
        joined = next(group for group in groups(naive.cells_of(settled)) if start in group)
        expected.append(np.abs(np.subtract(list(joined), start)).max())
    assert ms.measure(boards, "free_reach:pair", start=start).iloc[:, 0].tolist() == expected


def test_a_board_past_the_work_limit_is_undecided(monkeypatch):
    monkeypatch.setattr(_position, "WORK_LIMIT", 5)
    monkeypatch.setattr(_position, "WORK_PER_CELL", 0)
    run = ms.sample("70x70/28% first_click=opening", 50, seed=1, metrics=["reach", "reach:pair"])
    assert run["reach"].undecided > 10 and run["reach:pair"].undecided == 0


def test_a_patch_keeps_the_cells_about_the_start_free():
    ensemble = ms.Ensemble("12x9/50%", start=(1, 6), placement=ms.Independent(patch=2))
    ever_mined = ms.generate(ensemble, 100, seed=1).any(axis=0)
    assert not ever_mined[:4, 4:9].any() and ever_mined.sum() == 12 * 9 - 20
