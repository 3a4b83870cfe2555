"""Why `advise` likes a move, against a list of every layout."""

import json
from unittest import mock

import naive
import naive_solver
import numpy as np
import pytest

import msresearch as ms
from msresearch.cli import main
from msresearch.solver.playing import _advice


def fitting(view, mines):
    boards = np.array(list(naive.layouts(*view.shape, mines)))
    is_open = view >= 0
    fits = (ms.clues(boards)[:, is_open] == view[is_open]).all(1) & ~boards[:, is_open].any(1)
    return boards[fits]


def naive_safe_next(view, mines, cell):
    boards = fitting(view, mines)
    boards = boards[~boards[:, cell[0], cell[1]]]
    shown, is_covered = ms.clues(boards)[:, cell[0], cell[1]], view < 0
    is_covered[cell] = False
    goes_on = 0
    for clue in set(shown):
        risks = boards[shown == clue].mean(axis=0)[is_covered]
        goes_on += (shown == clue).sum() * ((risks == 0).any() or (risks == 1).all())
    return goes_on / len(boards)


@pytest.mark.parametrize("seed", range(20))
def test_the_chance_of_a_safe_move_next_is_that_of_a_count_of_layouts(seed):
    shape, mines = [(3, 4), (2, 6), (4, 4)][seed % 3], 3 + seed % 2
    board = naive_solver.deal(np.random.default_rng(seed), shape, mines, [(0, 1)])
    view = np.array(naive_solver.reveal(board, [(0, 1)]))
    advice = ms.advise(view, mines)
    assert advice.why[advice.moves.columns].equals(advice.moves.head(5))
    for move in advice.why.itertuples():
        assert move.safe_next == pytest.approx(naive_safe_next(view, mines, (move.row, move.col)))


def remarks(text, mines):
    with mock.patch.object(_advice, "_EXPLAINED", 100):
        return ms.advise(ms.parse_view(text), mines).why.set_index(["row", "col"]).fifty_fifty


def test_a_move_takes_a_fifty_fifty_that_it_is_half_of():
    assert remarks("01?/01?", 1)[0, 2] == "takes the 50/50 at (0, 2) and (1, 2)"


def test_a_move_settles_a_fifty_fifty_that_its_clue_sees_one_half_of():
    assert remarks("?1??", 1)[0, 3] == "settles the 50/50 at (0, 0) and (0, 2)"


def test_a_possible_fifty_fifty_has_the_chance_that_the_layouts_give_it():
    """A pair in the corner is a 50/50 if it holds one mine, and both cells below it are mines."""
    text, mines = "??1??/?????/?????", 5
    boards = fitting(ms.parse_view(text), mines)
    chance = (boards[:, 2, 3:].all(axis=1) & (boards[:, :2, 4].sum(axis=1) == 1)).mean()
    expected = f"avoids a possible 50/50 at (0, 4) and (1, 4), {chance:.0%} likely"
    assert remarks(text, mines)[0, 4] == expected


def test_a_won_game_has_nothing_to_explain():
    assert ms.advise(ms.parse_view("1?/11"), 1).why.empty


def test_a_simple_strategy_gives_its_own_move_beside_the_perfect_one():
    view = ms.parse_view("01???/12???/??1??")
    safest, default = ms.advise(view, 4, strategy="safest"), ms.advise(view, 4)
    assert (safest.reason, safest.moves.risk[0]) == ("lowest risk", safest.moves.risk.min())
    assert safest.moves.win[0] < safest.win == default.win
    assert ms.advise(view, 4, strategy="deep").move == default.move
    with pytest.raises(ValueError, match="strategy"):
        ms.advise(view, 4, strategy="deeper")


def test_the_command_says_why(tmp_path, capsys):
    (tmp_path / "view.txt").write_text("01?\n01?\n")
    command = ["advise", str(tmp_path / "view.txt"), "--mines", "1", "--strategy", "deep"]
    assert main(command) == 0
    assert "(0, 2) takes the 50/50" in capsys.readouterr().out
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["why"][0]["safe_next"] == 1
