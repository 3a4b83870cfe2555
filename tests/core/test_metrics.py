import naive
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import msresearch as ms
from msresearch.core.kernels import packed
from msresearch.core.metrics import _bands, _census

NAMES = ["bbbv", "openings", "isolated", "islands", "holes", "cascade", "largest_opening", "spans"]
SQUARE = np.ones((3, 3))


def random_boards(shape, density, seed=0):
    return np.random.default_rng(seed).random(shape) < density


def assert_matches_flood_fill(boards, start=(0, 0)):
    expected = pd.DataFrame([naive.metrics(board, start) for board in boards])
    pd.testing.assert_frame_equal(ms.measure(boards, NAMES, start=start), expected[NAMES])
    assert [ms.opening_sizes(board).tolist() for board in boards] == list(expected["sizes"])


@pytest.mark.parametrize("case", naive.cases("boards"), ids=lambda case: case["name"])
@pytest.mark.parametrize("name", ["bbbv", "openings", "isolated", "islands"])
def test_the_worked_cases_give_their_known_counts(case, name):
    count = getattr(ms, name)(naive.from_text(case["board"]))
    assert count == case[name]
    assert type(count) is int


@given(st.integers(1, 36), st.integers(1, 36), st.floats(0, 0.3), st.data())
def test_every_metric_matches_a_flood_fill(rows, cols, density, data):
    start = data.draw(st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1)))
    assert_matches_flood_fill(random_boards((2, rows, cols), density, rows * cols), start)


@pytest.mark.parametrize("long", [1, 2, 31, 32, 33, 63, 64, 65, 127, 128, 129])
@pytest.mark.parametrize("short", [1, 2, 9])
def test_widths_at_and_past_a_machine_word_match_a_flood_fill(short, long):
    assert_matches_flood_fill(random_boards((9, short, long), 0.04))
    assert_matches_flood_fill(random_boards((3, long, short), 0.04))


@pytest.mark.parametrize("shape", [(16, 30), (31, 32), (9, 9), (20, 70)])
@pytest.mark.parametrize("density", [0.02, 0.06, 0.12, 0.2])
def test_3bv_matches_ms_toollib_on_boards_with_and_without_holes(shape, density):
    boards = random_boards((150, *shape), density)
    grids = ms.clues(boards).tolist()
    ms_toollib = pytest.importorskip("ms_toollib")
    assert ms.bbbv(boards).tolist() == [ms_toollib.cal_bbbv(grid) for grid in grids]
    assert ms.openings(boards).tolist() == [ms_toollib.cal_op(grid) for grid in grids]


def test_the_tallest_fast_board_can_be_all_isolated_cells():
    board = np.zeros((31, 32), bool)
    board[::3, ::3] = board[::3, -1] = True
    assert ms.bbbv(board) == np.sum(~board)


@pytest.mark.parametrize("shape", [(1500, 1100), (1, 100_000), (100_000, 2)])
def test_large_boards_match_scipys_dilate_and_label(shape):
    board = random_boards(shape, 0.09)
    zeros = ~ndimage.binary_dilation(board, SQUARE)
    labels, openings = ndimage.label(zeros, SQUARE)
    isolated = ~(ndimage.binary_dilation(zeros, SQUARE) | board)
    assert ms.bbbv(board) == openings + isolated.sum()
    assert ms.opening_sizes(board).tolist() == sorted(np.bincount(labels.ravel())[1:])[::-1]


def test_clues_count_the_mines_around_each_safe_cell():
    boards = random_boards((5, 7, 11), 0.4)
    around = ndimage.convolve(boards.astype(int), SQUARE[None], mode="constant")
    assert np.array_equal(ms.clues(boards), np.where(boards, ms.MINE, around))
    assert ms.clues(boards).dtype == np.int8


@pytest.mark.parametrize("seed", range(10))
def test_the_clicks_clear_the_board_and_number_its_3bv(seed):
    board = random_boards((12, 40), 0.02 * seed, seed)
    clicks = ms.clicks(board)
    zeros = ms.clues(board) == 0
    flooded = ndimage.binary_propagation(clicks & zeros, SQUARE, zeros)
    assert np.array_equal(clicks | ndimage.binary_dilation(flooded, SQUARE), ~board)
    assert clicks.sum() == naive.metrics(board)["bbbv"]


def test_opening_sizes_are_tallied_by_powers_of_two():
    board = random_boards((60, 60), 0.1)
    expected = np.bincount(np.log2(naive.metrics(board)["sizes"]).astype(int), minlength=27)
    assert ms.measure(board, "opening_sizes").iloc[0].tolist() == expected.tolist()


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda boards: boards.astype(np.float32),
        lambda boards: boards.astype(">i2"),
        lambda boards: boards.astype(object),
        lambda boards: np.repeat(boards, 2, axis=-1)[..., ::2],
        lambda boards: np.broadcast_to(boards, boards.shape),
        lambda boards: (boards * np.uint8(255)).view(bool),
    ],
)
def test_any_dtype_or_memory_order_gives_the_same_answer(convert):
    boards = random_boards((2, 3, 9, 12), 0.15)
    expected = [[naive.metrics(board)["bbbv"] for board in row] for row in boards]
    assert ms.bbbv(convert(boards)).tolist() == expected
    assert np.array_equal(ms.clues(convert(boards)), ms.clues(boards))


def test_measuring_leaves_the_callers_array_writable():
    boards = random_boards((2, 4, 4), 0.2)
    ms.bbbv(boards)
    assert boards.flags.writeable


def test_an_empty_batch_gives_an_empty_result():
    nothing = np.zeros((0, 16, 30), bool)
    assert ms.bbbv(nothing).shape == ms.islands(nothing).shape == (0,)
    assert ms.clues(nothing).shape == ms.clicks(nothing).shape == nothing.shape
    assert ms.measure(nothing, NAMES).shape == (0, len(NAMES))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ([[0, 1], [0]], "ragged"),
        ([], "empty"),
        ([[]], "empty"),
        ([0, 1], "1-D"),
        (1, "0-D"),
        ([[0, np.nan]], r"\(0, 1\) is NaN"),
        ([[0, 2]], "is 2"),
        ([[0, -1]], "is -1"),
        ([[0.5]], "is 0.5"),
        ([[256]], "is 256"),
        ([["0", "1"]], "text"),
        ("01", "text"),
        ([[0, None]], "numbers"),
        (np.ma.masked_equal([[0, 1]], 1), "masked"),
        (np.broadcast_to(False, (10**5, 10**5)), "too large"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(bad, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        ms.bbbv(bad)


@pytest.mark.parametrize(
    "shape", [(40, 33), (35, 60), (35, 61), (70, 64), (33, 90), (130, 150), (1024, 16), (1025, 16)]
)
@pytest.mark.parametrize("density", [0.02, 0.07, 0.12, 0.2])
def test_strips_of_wide_or_tall_boards_join_up(shape, density, monkeypatch):
    monkeypatch.setattr(_census, "_SPARSE", 0)
    boards = np.random.default_rng(1).random((37, *shape)) < density
    expected = [counts_by_scipy(board)[:3] for board in boards]
    assert ms.measure(boards, ["openings", "isolated", "holes"]).to_numpy().tolist() == expected


@pytest.mark.parametrize("count", [ms.bbbv, ms.openings, ms.isolated, ms.islands])
@pytest.mark.parametrize("level", ["expert", "1x40/5", "40x1/5", "32x32/70", "3x3/9"])
def test_one_small_board_counts_as_in_a_batch(count, level):
    boards = ms.generate(level, 50, seed=1)
    assert [*map(count, boards)] == count(boards).tolist()


def counts_by_scipy(board):
    zeros = ~ndimage.binary_dilation(board, SQUARE)
    labels, openings = ndimage.label(zeros, SQUARE)
    isolated = ~(ndimage.binary_dilation(zeros, SQUARE) | board)
    holes = ndimage.label(np.pad(~zeros, 1, constant_values=True))[1] - 1
    spans = np.intersect1d(labels[0], labels[-1]).any()
    return [openings, isolated.sum(), holes, spans]


@given(st.integers(1, 70), st.integers(1, 200), st.floats(0, 0.2), st.integers(1, 11))
def test_labelling_in_bands_matches_scipy(rows, cols, density, n):
    boards = random_boards((n, rows, cols), density, rows * cols)
    counts = np.transpose(_bands.label_bands(packed.pack(boards)))
    assert counts.tolist() == [counts_by_scipy(board) for board in boards]


@pytest.mark.parametrize("shape", [(253, 256), (254, 257), (255, 191), (256, 320), (900, 65)])
@pytest.mark.parametrize("density", [0.05, 0.08, 0.096, 0.11])
def test_large_boards_about_the_threshold_match_scipy(shape, density):
    boards = random_boards((11, *shape), density)
    measured = ms.measure(boards, ["openings", "isolated", "holes", "spans"])
    assert measured.to_numpy().tolist() == [counts_by_scipy(board) for board in boards]
