"""Solving, playing and repairing whole boards, judged by brute force and published rates."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import naive_solver as naive
import numpy as np
import pytest

from msresearch import WorkLimitError, play, solvable
from msresearch.core._boards import UNDECIDED
from msresearch.core.kernels.seeds import stream_key
from msresearch.solver import _position
from msresearch.solver._names import EVEN_BIN, LOGICS, STRATEGIES
from msresearch.solver.deducing._repair import repair_boards
from msresearch.solver.deducing._solvable import solve_boards
from msresearch.solver.playing._play import play_boards

CORNER = (0, 0)
KEY = stream_key(1, "repair")


def opening(shape, start):
    mask = np.zeros(shape, bool)
    for cell in [start, *naive.around(start, shape)]:
        mask[cell] = True
    return mask


def corner(shape):
    return np.arange(math.prod(shape)).reshape(shape) == 0


def deal(count, spared, mines, seed=0):
    cells = np.broadcast_to(np.arange((~spared).sum()) < mines, (count, (~spared).sum()))
    boards = np.zeros((count, *spared.shape), bool)
    boards[:, ~spared] = np.random.default_rng(seed).permuted(cells, axis=1)
    return boards


def drawn(text):
    return np.array([[symbol == "*" for symbol in row] for row in text.split("/")])


def assert_mean_is(values, published):
    assert abs(values.mean() - published) < 4 * values.std() / math.sqrt(len(values))


@pytest.fixture(scope="module")
def expert():
    return deal(20_000, corner((16, 30)), 99)


def test_a_walled_in_safe_cell_needs_the_counter():
    board = drawn("..../..../..**/..*.")
    assert [solvable(board, CORNER, logic=logic) for logic in LOGICS] == [False] * 3 + [True]


@pytest.mark.parametrize("logic", LOGICS)
def test_deduction_stops_where_brute_force_stops(logic):
    boards = deal(150, opening((4, 6), CORNER), 5, seed=1)
    results = solve_boards(boards, CORNER, logic)
    for board, solved, proved in zip(boards, results["solved"], results["proved"], strict=True):
        view = naive.solve(board, CORNER, logic)
        assert solved == (view[~board] >= 0).all()
        assert proved == (5 if solved else (view == naive.MINE).sum())


def test_stronger_logic_goes_further_on_large_boards():
    boards = deal(60, opening((64, 64), (32, 32)), 900)
    proved = np.array([solve_boards(boards, (32, 32), logic)["proved"] for logic in LOGICS])
    assert (proved >= 0).all() and (np.diff(proved, axis=0) >= 0).all()
    assert (np.diff(proved[:3].sum(axis=1)) > 0).all()


def test_turning_a_board_changes_no_deduction():
    boards = deal(300, opening((20, 40), (5, 9)), 170)
    turned = np.ascontiguousarray(boards.transpose(0, 2, 1)[:, ::-1])
    for logic in LOGICS:
        proved = solve_boards(boards, (5, 9), logic)["proved"]
        assert np.array_equal(proved, solve_boards(turned, (30, 5), logic)["proved"])


# The published rates are from github.com/anishortsnow-bit/brute-force-lab, 10^7 games or more.
@pytest.mark.parametrize(
    ("shape", "mines", "start", "share"),
    [
        ((9, 9), 10, (2, 2), 0.91853),
        ((16, 16), 40, (3, 2), 0.72170),
        ((16, 30), 99, (3, 3), 0.16244),
    ],
)
def test_no_guess_shares_from_an_opening_are_the_published_ones(shape, mines, start, share):
    assert_mean_is(solvable(deal(30_000, opening(shape, start), mines), start), share)


@pytest.mark.parametrize(
    ("shape", "mines", "no_guess", "won", "guesses"),
    [
        ((8, 8), 10, 0.36075, 0.78497, 1.509),
        ((9, 9), 10, 0.54507, 0.89536, 0.923),
        ((16, 16), 40, 0.34502, 0.74287, 1.704),
        ((16, 30), 99, 0.05090, 0.35577, 3.916),
    ],
)
def test_safest_play_from_a_corner_has_the_published_rates(shape, mines, no_guess, won, guesses):
    games = play_boards(deal(30_000, corner(shape), mines), CORNER, "safest", play_on=False)
    assert_mean_is(games["guesses"] == 0, no_guess)
    assert_mean_is(games["won"], won)
    assert_mean_is(games["guesses"], guesses)


def test_best_play_wins_as_often_as_the_published_pseq_strategy(expert):
    won = play_boards(expert, CORNER, "best", play_on=False)["won"]
    assert won.mean() > 0.39616 - 3 * won.std() / math.sqrt(len(won))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_scores_of_a_game_agree_with_each_other(expert, strategy):
    boards = expert[:1500]
    games = play_boards(boards, CORNER, strategy)
    won = games["won"] == 1
    assert np.array_equal(games["guesses_needed"] == 0, solvable(boards, CORNER))
    assert np.array_equal(games["guesses_needed"][won], games["guesses"][won])
    assert (games["guesses_needed"] >= games["guesses"]).all()
    assert np.array_equal(games["stuck"], games["guesses"] + games["counter_saves"])
    assert np.array_equal(games["guess_odds"].sum(axis=1), games["guesses"])
    assert np.array_equal(games["guess_odds"][:, EVEN_BIN], games["coin_flips"])
    assert np.array_equal(games["deductions"][:, -1] > 0, games["counter_saves"] > 0)
    for name, values in play_boards(boards, CORNER, strategy, play_on=False).items():
        assert np.array_equal(values, games[name])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_guesses_are_lost_as_often_as_their_odds_say(expert, strategy):
    games = play_boards(expert[:5000], CORNER, strategy, play_on=False)
    edges = np.arange(21) / 20
    lows, highs = np.insert(edges[:-1], EVEN_BIN, 0.5), np.insert(edges[1:], EVEN_BIN, 0.5)
    guesses, losses = games["guess_odds"].sum(axis=0), (games["won"] == 0).sum()
    assert guesses @ lows < losses < guesses @ highs


def test_a_two_cell_fifty_fifty_is_one_coin_flip_won_half_the_time():
    board = drawn("..*/...")
    games = [play(board, CORNER, seed=seed).iloc[0] for seed in range(200)]
    assert_mean_is(np.array([game.won for game in games]), 0.5)
    for game in games:
        assert game.guesses == game.coin_flips == game.guesses_needed == 1
        assert (game.fifty_fifties_seen, game.fifty_fifties_settled) == (1, 0)


def test_fifty_fifties_are_parts_with_two_layouts_of_which_the_counter_may_allow_one():
    boards = deal(1500, opening((4, 5), CORNER), 5, seed=2)
    games = play(boards, CORNER)
    once = games.query("stuck == 1")
    examples = [group.head(12) for _, group in once.groupby(list(games.columns[-2:]))]
    assert len(examples) == 3
    for number, game in (row for group in examples for row in group.iterrows()):
        view = naive.solve(boards[number], CORNER, "frontier")
        pairs = [part for part in naive.part_layouts(view) if len(part) == 2]
        fitting = naive.layouts(view, 5)
        settled = any(len({layout & (a | b) for layout in fitting}) == 1 for a, b in pairs)
        assert (game.fifty_fifties_seen, game.fifty_fifties_settled) == (bool(pairs), settled)


def test_a_game_depends_only_on_its_board_and_seed(expert):
    boards = expert[:400]
    games = play(boards, CORNER)
    with ThreadPoolExecutor(2) as pool:
        reversed_games = list(pool.map(lambda part: play(part, CORNER), [boards[::-1]] * 2))
    for other in reversed_games:
        assert np.array_equal(other.to_numpy()[::-1], games.to_numpy())
    assert not play(boards, CORNER, seed=1).equals(games)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (5, 1), (2, 4), (3, 3)])
def test_every_tiny_board_is_played_to_an_end(shape, strategy):
    size = math.prod(shape)
    layouts = [cells for mines in range(size + 1) for cells in combinations(range(size), mines)]
    boards = np.array([np.isin(np.arange(size), cells).reshape(shape) for cells in layouts])
    games, on_mine = play(boards, CORNER, strategy=strategy), boards[:, 0, 0]
    assert not games.won[on_mine].any() and not games.guesses[on_mine].any()
    assert np.array_equal((games.won == 1) & (games.guesses == 0), solvable(boards, CORNER))


def test_batches_keep_their_shape(expert):
    assert solvable(expert[:6].reshape(2, 3, 16, 30), CORNER).shape == (2, 3)
    assert solvable(expert[:0], CORNER).shape == (0,)
    assert type(solvable(expert[0], CORNER)) is bool
    assert len(play(expert[:6].reshape(2, 3, 16, 30), CORNER)) == 6
    assert len(play(expert[:0], CORNER)) == 0


def test_past_the_work_limit_a_batch_is_undecided_and_a_direct_call_raises(expert, monkeypatch):
    boards = expert[:300]
    truth = solve_boards(boards, CORNER, "full")
    monkeypatch.setattr(_position, "WORK_LIMIT", 60)
    monkeypatch.setattr(_position, "WORK_PER_CELL", 0)
    limited = solve_boards(boards, CORNER, "full")
    for name in "solved", "proved":
        assert np.array_equal(
            limited[name], np.where(truth["progress"][:, 1] > 60, UNDECIDED, truth[name])
        )
    games = play_boards(boards, CORNER, "best")
    undecided = games["won"] == UNDECIDED
    assert undecided.any()
    assert all((values[undecided] == UNDECIDED).all() for values in games.values())
    for function in solvable, play:
        with pytest.raises(WorkLimitError, match="work limit"):
            function(boards, CORNER)


@pytest.mark.parametrize(("logic", "mines"), [("single", 99), ("pair", 130), ("full", 170)])
def test_repaired_boards_solve_and_keep_their_mines_and_fixed_cells(logic, mines):
    fixed = opening((16, 30), (3, 3))
    dealt = deal(20, fixed, mines)
    fixed[-1, :10] = True
    boards, indices = dealt.copy(), np.arange(20)
    repaired = repair_boards(boards, (3, 3), logic, fixed, KEY, indices, 0 * indices)
    assert repaired.sum() >= 10
    assert np.array_equal(solvable(boards, (3, 3), logic=logic), repaired)
    assert (boards.sum(axis=(1, 2)) == mines).all()
    assert np.array_equal(boards[:, fixed], dealt[:, fixed])
    repair_boards(dealt[7:8], (3, 3), logic, fixed, KEY, indices[7:8], 0 * indices[7:8])
    assert np.array_equal(dealt[7], boards[7])


@pytest.mark.parametrize(
    ("text", "repaired"), [("..*/...", False), ("*../...", False), ("..*/..*", True)]
)
def test_repair_leaves_solvable_boards_and_gives_up_on_hopeless_ones(text, repaired):
    boards, zero = drawn(text)[None], np.zeros(1, int)
    assert (
        repair_boards(boards, CORNER, "full", opening((2, 3), CORNER), KEY, zero, zero) == repaired
    )
    assert boards.sum() == text.count("*")
    assert not repaired or np.array_equal(boards[0], drawn(text))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: solvable([[0, 1]], (1, 0)), ValueError, "off the board"),
        (lambda: solvable([[0, 2]], CORNER), ValueError, "only 0"),
        (lambda: solvable([[0, 1]], CORNER, logic="all"), ValueError, "unknown logic"),
        (lambda: play([[0, 1]], 0), TypeError, "start"),
        (lambda: play([[0, 1]], CORNER, strategy="safe"), ValueError, "did you mean 'safest'"),
        (lambda: play([[0, 1]], CORNER, seed=None), TypeError, "seed"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
