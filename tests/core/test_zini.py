import numpy as np
import pytest
from scipy import ndimage

from msresearch import generate, measure, zini


def peer_zini(board):
    counts = ndimage.convolve(board.astype(int), np.ones((3, 3), int), mode="constant")
    return pytest.importorskip("ms_toollib").cal_zini(np.where(board, -1, counts).tolist())


@pytest.mark.parametrize("density", [0.02, 0.1, 0.2, 0.35, 0.6, 0.9])
def test_zini_equals_the_peer_on_small_boards_of_any_shape(density):
    rng = np.random.default_rng(1)
    for _ in range(200):
        board = rng.random(rng.integers(1, 20, size=2)) < density
        assert zini(board) == peer_zini(board), board


@pytest.mark.parametrize("shape", [(16, 30), (30, 30), (31, 62), (70, 70), (3, 900), (1100, 3)])
def test_zini_equals_the_peer_on_batches_that_span_one_block_or_many(shape):
    rng = np.random.default_rng(2)
    boards = rng.random((30, *shape)) < rng.uniform(0.05, 0.4, size=(30, 1, 1))
    assert zini(boards).tolist() == [peer_zini(board) for board in boards]


@pytest.mark.parametrize("level", ["expert", "7x12/15", "9x1/2"])
def test_eight_way_zini_is_the_least_over_the_symmetries(level):
    boards = generate(level, 30, seed=1)
    turns = [[np.rot90(x, k) for x in (board, board.T) for k in range(4)] for board in boards]
    least = [min(map(peer_zini, each)) for each in turns]
    assert measure(boards, "zini:8way")["zini:8way"].tolist() == least


def test_a_ring_round_one_mine_takes_a_click_a_flag_and_three_chords():
    assert zini([[0, 0, 0], [0, 1, 0], [0, 0, 0]]) == 5


def test_an_empty_board_takes_one_click_and_a_full_one_none():
    assert zini(np.zeros((1000, 1000))) == 1
    assert zini(np.ones((1000, 1000))) == 0


def test_boards_walled_apart_by_mines_add_up():
    tile = np.pad(np.random.default_rng(3).random((18, 18)) < 0.2, 1, constant_values=True)
    tile = np.pad(tile, 1, constant_values=True)
    assert zini(np.tile(tile, (40, 40))) == 40 * 40 * peer_zini(tile)


def test_one_board_gives_an_int_and_a_batch_keeps_its_axes():
    assert type(zini([[0]])) is int
    assert zini(np.zeros((2, 3, 4, 5))).shape == (2, 3)
    assert zini(np.zeros((0, 4, 5))).shape == (0,)


def test_a_clue_grid_is_refused():
    with pytest.raises(ValueError, match="only 0"):
        zini([[1, -1]])
