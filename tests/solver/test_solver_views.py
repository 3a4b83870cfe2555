"""Functions of a view, judged by brute force, closed forms and a peer."""

import json
import math
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import naive_solver as naive
import numpy as np
import pytest
from naive_solver import COVERED, MINE
from scipy import stats

from msresearch import (
    WorkLimitError,
    complete,
    deduce,
    is_consistent,
    parse_view,
    probabilities,
    reveal,
)

LOGICS = ("single", "pair", "frontier", "full")
POSITIONS = json.loads((Path(__file__).parents[1] / "cases" / "positions.json").read_text())


def scattered_view(rng, board, share):
    """Show some safe cells without their cascades, and a few of the mines."""
    view = naive.reveal(board, naive.cells_of(~board))
    view[rng.random(board.shape) > share] = COVERED
    view[board & (rng.random(board.shape) < 0.15)] = MINE
    return view


def small_views(count, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        shape = [(1, 12), (2, 8), (3, 5), (4, 4), (6, 3)][rng.integers(5)]
        mines = int(rng.integers(8))
        yield scattered_view(rng, naive.deal(rng, shape, mines), rng.uniform(0.2, 0.7)), mines


def stuck_view(board, start):
    view = reveal(board, start)
    while (safe := deduce(view, board.sum())[0]).any():
        view = reveal(board, safe | (view >= 0))
    return view


@pytest.mark.parametrize("case", POSITIONS, ids=lambda case: case["name"])
def test_worked_positions_have_their_known_probabilities(case):
    view = parse_view("\n".join(case["view"]))
    if "error" in case:
        with pytest.raises(ValueError, match=case["error"]):
            probabilities(view, case["mines"])
        return
    expected = [float(Fraction(p)) for p in case["probabilities_of_covered_cells_in_reading_order"]]
    assert probabilities(view, case["mines"])[view == COVERED] == pytest.approx(expected)


def test_probabilities_are_the_shares_of_all_listed_layouts():
    for view, mines in small_views(400, seed=1):
        expected, found = naive.probabilities(view, mines), probabilities(view, mines)
        np.testing.assert_allclose(found, expected.astype(float), rtol=1e-12, atol=0)
        assert np.array_equal(found == 1, expected == 1)


@pytest.mark.parametrize("logic", LOGICS)
def test_each_strength_proves_exactly_what_its_definition_does(logic):
    for view, mines in small_views(250, seed=2):
        assert np.array_equal(deduce(view, mines, logic=logic), naive.deduce(view, mines, logic))


def test_a_view_is_consistent_only_if_a_layout_can_be_listed():
    rng, answers = np.random.default_rng(3), Counter()
    for view, mines in small_views(500, seed=3):
        view.flat[rng.integers(view.size)] = rng.choice([COVERED, MINE, 0, 1, 1, 2, 2, 3, 8])
        total = max(0, mines + int(rng.integers(-2, 3)))
        expected = bool(naive.layouts(view, total))
        assert is_consistent(view, total) is expected
        answers[expected] += 1
        if not expected:
            for function in probabilities, complete, lambda *a: deduce(*a, logic="single"):
                with pytest.raises(ValueError, match="inconsistent"):
                    function(view, total)
    assert min(answers.values()) > 100


def test_probabilities_on_stuck_expert_positions_match_ms_toollib():
    peer = pytest.importorskip("ms_toollib")
    rng = np.random.default_rng(4)
    opening = [(3, 3), *naive.around((3, 3), (16, 30))]
    for _ in range(25):
        view = stuck_view(naive.deal(rng, (16, 30), 99, opening), (3, 3))
        theirs = peer.cal_probability_onboard(np.where(view == COVERED, 10, view).tolist(), 99)[0]
        covered = view == COVERED
        assert probabilities(view, 99)[covered] == pytest.approx(
            np.array(theirs)[covered], abs=1e-9
        )


@pytest.mark.parametrize(("side", "mines"), [(100, 2000), (256, 13000), (256, 2), (256, 65000)])
def test_a_corner_clue_on_a_large_board_has_its_closed_form(side, mines):
    view = np.full((side, side), COVERED)
    view[0, 0] = 1
    odds = probabilities(view, mines)
    assert odds[0, 1] == pytest.approx(1 / 3, rel=1e-12)
    assert odds[-1, -1] == pytest.approx((mines - 1) / (side**2 - 4), rel=1e-12)


def test_counts_far_past_the_range_of_a_float_match_exact_integers():
    # Each "?1?1?" holds one mine or two, so the layouts are a sum of products of two binomials.
    parts, interior, hidden = 1200, 3000, 2500
    view = parse_view("?1?1?*" * parts + "?" * interior)
    weights = [
        math.comb(parts, twos) * math.comb(interior, hidden - parts - twos)
        for twos in range(parts + 1)
    ]
    expected = Fraction(sum(k * weight for k, weight in enumerate(weights)), parts * sum(weights))
    assert probabilities(view, parts + hidden)[0, 0] == pytest.approx(float(expected), rel=1e-10)


def test_one_part_with_more_layouts_than_a_float_holds_is_counted():
    # Every column of the strip holds one mine, above or below its clue.
    view = parse_view("?" * 3001 + "/2" + "3" * 2999 + "2/" + "?" * 3001)
    assert probabilities(view, 3001)[[0, 2]] == pytest.approx(0.5, rel=1e-9)


def test_odds_nearer_to_1_than_a_float_can_tell_are_still_not_1():
    # A ring of 1s has a mine at its centre, or four outside it in one of two pinwheels.
    view = np.full((1000, 1000), COVERED)
    view[1:4, 1:4] = parse_view("111/1?1/111")
    odds = probabilities(view, 4)
    assert 0.999 < odds[2, 2] < 1
    assert odds[0, 1] == pytest.approx(1 / (math.comb(10**6 - 25, 3) + 2), rel=1e-9, abs=0)
    assert not deduce(view, 4)[1].any()


def test_stronger_logic_proves_more_and_nothing_false():
    rng = np.random.default_rng(5)
    for _ in range(60):
        board = naive.deal(rng, (10, 12), 26)
        view = scattered_view(rng, board, 0.5)
        weaker = np.zeros((2, *board.shape), bool)
        for logic in LOGICS:
            safe, mined = proved = np.array(deduce(view, 26, logic=logic))
            assert (proved >= weaker).all()
            assert not (safe & board).any() and not (mined & ~board).any()
            weaker = proved


@pytest.mark.parametrize(
    ("text", "mines", "safe"),
    [("?1?1????", 2, []), ("1????/??2??/?????", 4, [(2, 0)]), ("?1?1?*?1?1???/" + "?" * 13, 5, [])],
)
def test_complete_draws_every_fitting_board_equally_often(text, mines, safe):
    view = parse_view(text)
    fitting = [layout for layout in naive.layouts(view, mines) if layout.isdisjoint(safe)]
    boards = (
        complete(view, mines, seed=seed, safe=safe) for seed in range(30 * len(fitting) + 500)
    )
    drawn = Counter(frozenset(naive.cells_of(board & (view == COVERED))) for board in boards)
    assert set(drawn) == set(fitting)
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


def test_a_completed_large_board_shows_the_same_view_and_repeats_with_its_seed():
    board = naive.deal(np.random.default_rng(6), (60, 70), 850)
    view = reveal(board, ~board & (np.random.default_rng(7).random(board.shape) < 0.03))
    drawn = complete(view, 850, seed=8)
    assert drawn.sum() == 850
    assert np.array_equal(reveal(drawn, view >= 0), view)
    assert np.array_equal(drawn, complete(view, 850, seed=8))
    assert not np.array_equal(drawn, complete(view, 850, seed=9))


@pytest.mark.parametrize("text", ["1?", "1*"])
def test_a_certain_mine_cannot_be_kept_safe(text):
    with pytest.raises(ValueError, match="safe cells"):
        complete(parse_view(text), 1, safe=[(0, 1)])


def test_reveal_cascades_like_a_flood_fill():
    rng = np.random.default_rng(10)
    for _ in range(100):
        board = naive.deal(rng, tuple(rng.integers(1, 12, 2)), int(rng.integers(12)))
        cells = naive.cells_of(~board & (rng.random(board.shape) < 0.05))
        view = reveal(board, cells)
        assert view.dtype == np.int8
        assert np.array_equal(view, naive.reveal(board, cells))


def test_a_clicked_mine_is_shown():
    assert reveal([[1, 0]], (0, 0)).tolist() == [[MINE, COVERED]]


def test_a_flag_is_not_trusted():
    assert probabilities(parse_view("01F\n01?"), 1)[:, 2].tolist() == [0.5, 0.5]


def test_a_lattice_of_clues_passes_the_work_limit_and_harms_no_later_call():
    view = np.full((61, 61), COVERED)
    view[1::2, 1::2] = 3
    for function in probabilities, deduce, is_consistent, complete:
        with pytest.raises(WorkLimitError, match="work limit"):
            function(view, 1400)
    assert not np.any(deduce(view, 1400, logic="pair"))
    assert probabilities(parse_view("?1?"), 1).tolist() == [[0.5, 0, 0.5]]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: parse_view(""), ValueError, "empty"),
        (lambda: parse_view("1?\n1"), ValueError, "ragged"),
        (lambda: parse_view("19"), ValueError, "'9' at \\(0, 1\\)"),
        (lambda: parse_view([[1]]), TypeError, "text"),
        (lambda: probabilities("1?", 1), TypeError, "parse_view"),
        (lambda: probabilities([[1, 254]], 1), ValueError, "is 254"),
        (lambda: probabilities([[1, 0.5]], 1), ValueError, "is 0.5"),
        (lambda: probabilities([[1, np.nan]], 1), ValueError, "NaN"),
        (lambda: probabilities([[True]], 1), TypeError, "reveal"),
        (lambda: probabilities([[[1, -2]]], 1), ValueError, "one view"),
        (lambda: probabilities([[1, -2]], -1), ValueError, "mines"),
        (lambda: probabilities([[1, -2]], 1.5), TypeError, "mines"),
        (lambda: probabilities([[1, -2]], 10**30), ValueError, "inconsistent"),
        (lambda: deduce([[1, -2]], 1, logic="pairs"), ValueError, "did you mean 'pair'"),
        (lambda: complete([[1, -2]], 1, seed=-1), ValueError, "seed"),
        (lambda: complete([[1, -2]], 1, safe=[(0, 2)]), ValueError, "off the board"),
        (lambda: reveal([[0, 1]], [(-1, 0)]), ValueError, "off the board"),
        (lambda: reveal([[0, 1]], 3), TypeError, "pairs"),
        (lambda: reveal([[0, 1]], np.ones((2, 2), bool)), ValueError, "shape"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_tuple_of_nonzero_and_a_nested_list_mean_their_mask(count):
    board, mask = np.eye(4, dtype=bool), np.zeros((4, 4), bool)
    mask[[0, 2, 3][:count], [1, 3, 2][:count]] = True
    expected = naive.reveal(board, naive.cells_of(mask))
    for cells in np.nonzero(mask), mask.tolist(), np.argwhere(mask):
        assert np.array_equal(reveal(board, cells), expected)


def test_importing_the_solver_compiles_nothing():
    script = """
from numba.core import event
with event.install_recorder("numba:compile") as recorder:
    from msresearch import play, probabilities
assert not recorder.buffer
"""
    subprocess.run([sys.executable, "-c", script], check=True)
