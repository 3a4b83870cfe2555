"""A line or a blank that could be part of a grid is read as cells, or the text is refused."""

import json

import numpy as np
import pandas as pd
import pytest
from test_formats_text import savetxt

import msresearch as ms

C = ms.COVERED
VIEW = np.array([[0, 0, 0, 1, C, C], [1, 1, 1, 1, 3, C], [1, C, 1, 1, 2, 2], 6 * [C], 6 * [C]])
FRAME = pd.DataFrame(VIEW)
CSV = FRAME.to_csv(index=False, header=False)


def test_rows_of_a_view_that_start_with_a_hash_are_no_comments():
    view = ms.parse_view("# # # 2 0 0\n# # # 3 1 0\n# # # # 1 0\n2 2 2 1 1 0\n0 0 0 0 0 0")
    assert view.tolist() == [
        [C, C, C, 2, 0, 0],
        [C, C, C, 3, 1, 0],
        [C, C, C, C, 1, 0],
        [2, 2, 2, 1, 1, 0],
        [0, 0, 0, 0, 0, 0],
    ]


@pytest.mark.parametrize(
    ("text", "shape", "mines"),
    [
        ("# # 0 0\n0 0 0 #\n0 # 0 0", (3, 4), [[0, 0], [0, 1], [1, 3], [2, 1]]),
        ("# 1 0\n1 1 0\n0 0 0", (3, 3), [[0, 0]]),
        ("# my game\n# x\n# 0 0\n0 0 0\n# 0 0\n# the end", (3, 3), [[0, 0], [2, 0]]),
        ("00x0x0\n0x0000\n0000x0", (3, 6), [[0, 2], [0, 4], [1, 1], [2, 4]]),
        ("12x10001x100\nx21100011100", (2, 12), [[0, 2], [0, 8], [1, 0]]),
        ("1x2x1\n11211", (2, 5), [[0, 1], [0, 3]]),
    ],
)
def test_rows_of_a_board_that_look_like_comments_or_levels_are_read(text, shape, mines):
    board = ms.parse_board(text)
    assert (board.shape, np.argwhere(board).tolist()) == (shape, mines)


def test_a_row_of_a_view_that_looks_like_a_header_of_its_width_is_read():
    view = ms.parse_view("12x10001x100\nxx1100011100", {"x": C})
    assert view[0].tolist() == [1, 2, C, 1, 0, 0, 0, 1, C, 1, 0, 0]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("HHHH\n1221\n    ", [[C, C, C, C], [1, 2, 2, 1], [0, 0, 0, 0]]),
        ("    \n1221\nHHHH", [[0, 0, 0, 0], [1, 2, 2, 1], [C, C, C, C]]),
        (" 1UU\n 1UU\n 1UU", 3 * [[0, 1, C, C]]),
        ("UU1 \nUU1 \nUU1 ", 3 * [[C, C, 1, 0]]),
        ("?,1,\n?,1,", 2 * [[C, 1, 0]]),
    ],
)
def test_blanks_that_could_be_zeros_are_refused_until_they_are_said_to_be(text, meant):
    with pytest.raises(ValueError, match=r"line \d: blanks.*symbols="):
        ms.parse_view(text)
    assert ms.parse_view(text, {" ": 0}).tolist() == meant


@pytest.mark.parametrize("text", ["  UU1\n  UU1", "  UU1\n  UU1\n  ", "\tUU1\n\tUU1"])
def test_blanks_beside_a_covered_cell_are_indentation(text):
    assert ms.parse_view(text).tolist() == 2 * [[C, C, 1]]


def test_blanks_between_cells_are_no_zeros_even_if_blanks_are_said_to_be():
    with pytest.raises(ValueError, match="every second column"):
        ms.parse_view("? 1  \n? 1  ", {" ": 0})


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (ms.parse_board, '"*     *"\n"   *  *"'),
        (ms.parse_view, '"1 x 1  "\n"1 1 1  "'),
        (ms.parse_view, '"-2  1   "\n"-2  1   "'),
    ],
)
def test_blanks_in_quoted_rows_that_could_be_separators_are_refused(parse, text):
    with pytest.raises(ValueError, match="symbols="):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.to_csv(index=False),
        FRAME.to_csv(header=False),
        FRAME.set_axis(FRAME.index.astype(float)).to_csv(),
        str(FRAME),
        f"My game,,,,,\n{CSV}",
        f"{CSV},,,,,\n,,,,,\n",
        f"{CSV}# 2026",
        CSV.replace("-", "\N{MINUS SIGN}"),
        f"```json\n{json.dumps(VIEW.tolist())}\n```",
        json.dumps(VIEW.astype(float).tolist()),
        json.dumps(np.where(VIEW == C, "🟦", VIEW.astype(str)).tolist()),
        savetxt(VIEW),
    ],
)
def test_a_view_is_read_in_the_forms_that_a_board_is(text):
    assert ms.parse_view(text).tolist() == VIEW.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "  0 1 2\n0 ? 1 0\n1 ? 1 0",
        "  A B C\n1 ? 1 0\n2 ? 1 0",
        "  1 2 3\na ? 1 0\nb ? 1 0",
        "A B C\n? 1 0\n? 1 0",
        " 012\n0?10\n1?10",
        "    0 1 2\n  +------\n0 | ? 1 0\n1 | ? 1 0",
        "|   | A | B | C |\n|---|---|---|---|\n| 1 | ? | 1 | 0 |\n| 2 | ? | 1 | 0 |",
        "  1 2 3\n1 ? 1 0 1\n2 ? 1 0 2\n  1 2 3",
    ],
)
def test_the_labels_of_axes_are_no_cells(text):
    assert ms.parse_view(text).tolist() == 2 * [[C, 1, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  0 1 2\n0 ? 1  \n1 ? 1  ", "line 2: the header labels 3 columns"),
        ("  A B C\n2 ? 1 0\n1 ? 1 0", "line 1.*in order"),
        ("? 1 0\n? 1 0\nA B C", "line 3: labels are read only above"),
        (",0,1,2\n0,?,1,0\n2,?,1,0", "line 3: '2' is not this row's label"),
        ("0,1\n1,-2", "both, or with neither"),
        (pd.DataFrame(np.full((3, 30), C)).to_string(max_cols=8), "not printed"),
        (str(np.full((40, 40), C)), "not printed"),
        ("Before\n?10\n?10\n\nAfter\n*10\n110", "line 5.*2 grids"),
    ],
)
def test_a_view_with_doubtful_labels_or_missing_cells_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        ms.parse_view(text)


@pytest.mark.parametrize("text", ["1 2 3\n? ? ?", "0123\n????"])
def test_cells_that_could_be_a_lone_axis_are_kept_with_a_warning(text):
    with pytest.warns(UserWarning, match="cannot be clues"):
        assert len(ms.parse_view(text)) == 2


@pytest.mark.parametrize("covered", "_.-x#⬜")
def test_a_position_with_no_clue_is_covered(covered):
    assert ms.parse_view(f"{3 * covered}\n{3 * covered}").tolist() == 2 * [[C, C, C]]
