import json
from fractions import Fraction

import naive
import naive_solver
import numpy as np
import pytest
from all_layouts import every_board, perfect_from_a_corner

import msresearch as ms
from msresearch.cli import main
from msresearch.solver._names import ABLATIONS
from msresearch.solver.playing import _advice

GOLF = "?????/?1???/?3???/?????"


def covered(level):
    level = ms.Ensemble(level).level
    return np.full(level.shape, ms.COVERED), level.mines


@pytest.mark.parametrize("seed", range(40))
def test_every_move_wins_as_often_as_in_a_naive_search(seed):
    rng = np.random.default_rng(seed)
    shape, mines = [(3, 4), (2, 6), (4, 3), (1, 9)][seed % 4], 3 + seed % 2
    board = naive_solver.deal(rng, shape, mines, [(0, 1)])
    view = naive_solver.reveal(board, [(0, 1)])
    wins, layouts = naive_solver.perfect_wins(view, mines)
    advice = ms.advise(view, mines)
    assert advice.win == Fraction(max([1, *wins.values()]), layouts)
    for move in advice.moves.itertuples():
        assert move.win == pytest.approx(wins[move.row, move.col] / layouts)
    assert advice.move is None or wins[advice.move] == max(wins.values())


@pytest.mark.parametrize(
    ("level", "win"),
    [("3x3/2", "24/36"), ("5x2/3", "21/120"), ("4x4/4", "961/1820"), ("4x4/6", "1584/8008")],
)
def test_whole_small_boards_have_their_published_chances(level, win):
    assert ms.advise(*covered(level)).win == Fraction(win)


def test_the_published_position_has_its_one_best_move():
    advice = ms.advise(ms.parse_view(GOLF), 5)
    assert (advice.move, advice.win) == ((0, 2), Fraction(285, 360))


@pytest.mark.parametrize("case", naive.cases("endgames"), ids=lambda case: case["layouts"])
def test_real_endgames_have_the_independently_computed_values(case):
    advice = ms.advise(ms.parse_view("/".join(case["view"])), case["mines"])
    best = advice.moves[advice.moves.win == advice.moves.win.max()]
    assert advice.win == Fraction(case["wins"], case["layouts"])
    assert list(advice.move) in case["best_moves"]
    assert sorted(best[["row", "col"]].to_numpy().tolist()) == sorted(case["best_moves"])


def test_advice_names_its_reason():
    opening = np.full((16, 30), ms.COVERED)
    opening[0, 0] = 1
    texts = {"finished": "1?/11", "proved safe": "0??/???", "exact search": "01?/01?"}
    for reason, text in texts.items():
        assert ms.advise(ms.parse_view(text), 1).reason == reason
    advice = ms.advise(opening, 99)
    assert (advice.reason, advice.win) == ("estimate", None)
    assert advice.moves.risk[0] == ms.probabilities(opening, 99)[advice.move] < 0.21
    with pytest.raises(ValueError, match="no board"):
        ms.advise(ms.parse_view("3?/??"), 1)


def test_a_search_that_runs_out_of_steps_claims_nothing(monkeypatch):
    monkeypatch.setattr(_advice, "MAX_STEPS", 10**5)
    advice = ms.advise(*covered("4x4/4"))
    assert advice.win is None and advice.moves.win.isna().all()


def test_the_command_advises_in_words_json_and_a_picture(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "view.txt").write_text(GOLF.replace("/", "\n"))
    assert main(["advise", "view.txt", "--mines", "5", "--plot", "move.png"]) == 0
    assert "19/24" in capsys.readouterr().out and (tmp_path / "move.png").stat().st_size
    assert main(["advise", "view.txt", "--mines", "5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["move"] == [0, 2]
    assert main(["advise", "view.txt", "--mines", "1"]) == 1


@pytest.mark.parametrize("strategy", ["search", "deep"])
@pytest.mark.parametrize("level", [(3, 4, 3), (4, 4, 3), (2, 7, 4)])
def test_a_small_board_is_played_perfectly(level, strategy):
    boards = every_board(*level)
    won = ms.play(boards, (0, 0), strategy=strategy).won
    assert Fraction(int(won.sum()), len(won)) == perfect_from_a_corner(boards)


@pytest.mark.parametrize("strategy", ["best", "search", "deep"])
def test_a_strategy_sees_only_the_view(strategy):
    """Advice has no board to peek at, and a player who follows it has the same fate."""
    boards = ms.generate(ms.Ensemble("30x16/99", first_click="safe"), 40, seed=3)
    follower = ms.play(
        boards, (0, 0), strategy=lambda view, mines, _: _advice.guess_of(strategy, view, mines)
    )
    games = ms.play(boards, (0, 0), strategy=strategy)
    assert follower[["won", "guesses"]].equals(games[["won", "guesses"]])


def test_search_beats_safest_and_each_of_its_ideas_changes_games():
    names = [f"won:{x}" for x in ("search", "safest", *ABLATIONS)]
    won = ms.measure(ms.generate("expert first_click=safe", 1500, seed=1), names)
    gains = won.rsub(won["won:search"], axis=0)
    assert gains["won:safest"].mean() > 3 * gains["won:safest"].sem()
    assert gains.iloc[:, 1:].any().all()


def test_a_board_with_an_unavoidable_fifty_fifty_always_needs_a_guess():
    boards = every_board(4, 4, 4)
    holds = ms.measure(boards, "fifty_fifty").fifty_fifty.to_numpy(bool)
    assert holds.any() and not ms.solvable(boards[holds], (0, 0)).any()
    assert ms.measure([[0, 0, 1], [0, 0, 0]], "fifty_fifty").fifty_fifty[0] == 1
