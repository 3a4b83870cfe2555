"""A user's dealer and a user's strategy."""

import naive
import numpy as np
import pytest

import msresearch as ms


def shuffled(level, rng):
    return rng.permutation(level.cells).reshape(level.shape) < level.mines


def own(level="beginner", deal=shuffled, **rules):
    return ms.Ensemble(level, placement=ms.Custom(deal, name="mine"), **rules)


def first_safest(view, mines, risk):
    return np.unravel_index(np.where(view == ms.COVERED, risk, 2).argmin(), view.shape)


@pytest.mark.parametrize(("rule", "most"), [("safe", 8), ("low", 2), ("opening", 0)])
def test_a_dealer_under_a_rule_is_its_own_distribution_given_that_rule(rule, most):
    layouts = naive.layouts(2, 4, 3)
    shown = ms.clues(layouts)[:, 0, 0]
    boards = ms.generate(own("4x2/3", first_click=rule), 600, seed=1)
    naive.assert_dealt_by_weight(boards, layouts, (shown >= 0) & (shown <= most))


def test_a_dealers_boards_depend_on_their_index_alone_and_pass_the_filters():
    ensemble = own(first_click="windows", no_guess="reject", bbbv_range=(15, None))
    boards = ms.generate(ensemble, 40, seed=1)
    assert np.array_equal(boards[30:], ms.generate(ensemble, 10, seed=1, offset=30))
    assert ms.solvable(boards, (0, 0)).all() and ms.bbbv(boards).min() >= 15
    mean = ms.sweep([ensemble], 40, seed=1)[0]["bbbv"].mean()
    assert mean.value == ms.bbbv(boards).mean()
    assert eval(mean.code, {"ms": ms, "shuffled": shuffled}) == mean


def test_a_dealers_run_is_stored_and_not_served_once_the_dealer_changes(tmp_path):
    run = ms.sample(own(), 300, seed=1, store=tmp_path)
    assert ms.load(run.file) == ms.load(own(), store=tmp_path) == run
    changed = own(deal=lambda level, rng: np.roll(shuffled(level, rng), 1))
    assert ms.sample(changed, 300, seed=1, store=tmp_path) == ms.sample(changed, 300, seed=1) != run


@pytest.mark.parametrize(
    ("board", "cause"),
    [(np.eye(3), r"shape is \(3, 3\)"), (np.eye(9), "9 mines"), (None, "numbers")],
)
def test_a_wrong_board_is_refused_with_the_dealers_name(board, cause):
    with pytest.raises((TypeError, ValueError), match=f"'mine'.*board 0.*{cause}"):
        ms.generate(own(deal=lambda level, rng: board))


def test_a_strategy_sees_a_stuck_view_with_its_exact_risks():
    boards, asked = ms.generate("9x9/15 first_click=safe", 40, seed=1), []

    def choose(view, mines, risk):
        asked.append(view)
        assert mines == 15 and not ms.deduce(view, mines)[0].any()
        assert risk == pytest.approx(ms.probabilities(view, mines))
        assert any(((ms.clues(board) == view) | (view == ms.COVERED)).all() for board in boards)
        return first_safest(view, mines, risk)

    assert ms.play(boards, (0, 0), strategy=choose).guesses_needed.sum() == len(asked) > 40


def test_a_strategys_games_are_those_of_a_plain_loop():
    def wins(board):
        view = ms.reveal(board, (0, 0))
        while (view < 0).sum() > 12:
            cells = ms.deduce(view, 12)[0]
            if not cells.any():
                cells[*first_unproved(view, 12, ms.probabilities(view, 12))] = True
            if board[cells].any():
                return False
            view = ms.reveal(board, cells | (view >= 0))
        return True

    def first_unproved(view, mines, risk):
        return np.argwhere((view == ms.COVERED) & (risk < 1))[0]

    boards = ms.generate("8x8/12 first_click=safe", 100, seed=1)
    assert ms.play(boards, (0, 0), strategy=first_unproved).won.tolist() == [*map(wins, boards)]


def test_two_strategies_on_the_same_boards_give_a_paired_difference():
    metrics = ["won", ms.Metric("won", name="mine", strategy=first_safest)]
    run = ms.sample("beginner first_click=safe", 2000, seed=1, metrics=metrics)
    boards = ms.generate(run.ensemble, 2000, seed=1)
    gaps = ms.play(boards, (0, 0), strategy=first_safest).won - ms.play(boards, (0, 0)).won
    gap = run.derive(gap=lambda t: t.mine - t.won)["gap"].mean()
    assert gap.value == gaps.mean()
    assert eval(gap.code, {"ms": ms, "first_safest": first_safest}) == gap


@pytest.mark.parametrize(
    ("move", "cause"), [((0, 0), "is open"), ((5, 0), "off the board"), (3, "pair")]
)
def test_an_illegal_move_names_its_board(move, cause):
    boards = [[[0, 0, 1], [0, 0, 1]], [[0, 0, 1], [0, 0, 0]]]
    with pytest.raises((TypeError, ValueError), match=f"illegal move on board 1: .*{cause}"):
        ms.play(boards, (0, 0), strategy=lambda *_: move)


def test_a_strategys_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        ms.play([[0, 0, 1], [0, 0, 0]], (0, 0), strategy=lambda *_: 1 / 0)
