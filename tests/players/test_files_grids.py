"""A line or a blank that could be part of a grid is read as cells, or the text is refused."""

import json

import numpy as np
import pandas as pd
import pytest
from test_files_text import savetxt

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
        ("# my game\n# 0 0\n0 0 0\n# 0 0\n# the end", (3, 3), [[0, 0], [2, 0]]),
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
    with pytest.raises(ValueError, match="line 1"):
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


ROWS = ["? 1 0 0", "? 1 0 0", "? 1 0 0", "? 1 0 0"]


def labelled(header, row, labels="1234", footer=()):
    rows = [row.format(label=label, cells=ROWS[0]) for label in labels]
    return "\n".join([*header, *rows, *footer])


@pytest.mark.parametrize(
    "text",
    [
        labelled(["  0 1 2 3"], "{label} {cells}", "0123"),
        labelled(["  A B C D", ""], "{label}: {cells}"),
        labelled(["  1 2 3 4"], "{label} {cells}", "abcd"),
        labelled(["A B C D"], "{cells}"),
        labelled([], "{label} {cells}"),
        labelled([" 0123"], "{label}?100", "0123"),
        labelled(["  0123"], "{label} ?100", "0123"),
        labelled(["    0 1 2 3", "  +--------"], "{label} | {cells}"),
        labelled(["|   | A | B | C | D |", "|---" * 5 + "|"], "| {label} | ? | 1 | 0 | 0 |"),
        labelled(["row,col1,col2,col3,col4"], "{label},?,1,0,0"),
    ],
)
def test_the_labels_of_axes_are_no_cells(text):
    assert ms.parse_view(text).tolist() == 4 * [[C, 1, 0, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (labelled(["  0 1 2 3"], "{label} ? 1  "), "line 2.*labels in line 1"),
        (labelled(["  A B C D"], "{label} {cells}", "4321"), "line 2.*count from 0, 1 or A"),
        (labelled([",0,1,2,3"], "{label},?,1,0,0", "0124"), "line 2.*labels in line 1"),
        (labelled([], "{cells}", footer=["0 1 2 3"]), "line 5.*labels"),
        (labelled([], "{cells} {label}"), "line 1.*labels"),
        (labelled(["3210"], "?100"), "line 1.*labels"),
        ("  0 1 2\n0 ? 1 0\n1 ? 1 0", "line [12]"),
        ("0,1\n1,-2", "could be labels"),
        ("0 1 2\n? ? ?", "could be labels"),
        ("0123\n????", "remove the labels"),
        ("-2\n-2", "one cell or two"),
        (pd.DataFrame(np.full((5, 30), C)).to_string(max_cols=8), "not printed"),
        (str(np.full((40, 40), C)), "not printed"),
        ("Before\n?10\n?10\n\nAfter\n*10\n110", "line 6.*2 grids"),
        ("\n".join([*ROWS, "", *ROWS]), "line 5: this empty line"),
    ],
)
def test_a_view_with_doubtful_labels_or_missing_cells_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        ms.parse_view(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\n1??\n1??", "line 1"),
        ("3?\n?1", "line 1, cell 1 shows 3"),
        ("****\n*21*\n*1**", "line 2, cell 2 shows 2"),
        ("OOOO\nO21O\nO1OO", "line 2, cell 2 shows 2"),
        ("****\n****", "no clue shows"),
        ("######\n##21##\n##1###\n######\n######  <- here", "line 5"),
        ("CCCC\n1221\n0000", "line 1.*symbols="),
        ("CGSC\n1221\n0000", "line 1.*unknown symbols"),
        ("# C C 1\n? ? ? 1\n? ? ? ?", "line 1.*unknown symbols"),
        ("#####\n#???#\n#???#\n#???#\n#####", "line 1.*frame"),
        ("# # #\n1 2 1\n0 0 0", "line 1.*rule"),
    ],
)
def test_a_view_that_cannot_be_or_that_has_other_marks_in_it_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        ms.parse_view(text)


def test_an_edge_that_could_be_a_rule_is_read_once_its_symbol_is_given():
    assert ms.parse_view("# # #\n1 2 1\n0 0 0", {"#": C})[0].tolist() == [C, C, C]


def test_an_array_with_an_impossible_clue_is_refused(tmp_path):
    np.save(tmp_path / "view.npy", [[3, C], [C, 1]])
    with pytest.raises(ValueError, match="shows 3"):
        ms.read_view(tmp_path / "view.npy")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SSMS\n..*.\n....", "line 1"),
        ("######\n#..*.#\n#....#\n######", "would mean the same"),
        ("######\n#..#.#\n#....#\n######", "line 1.*frame"),
        ("0010\n----\n0000", "line 2.*would mean the same"),
        ("- 0 0 1\n- 0 0 0", "line 1.*would mean the same"),
        ("Hard\n----\n-#--\n----", "line 2.*underline"),
        ('"","","",""\n"","","",""\n"X","","",""', "blanks"),
        ("[0, 0, 1, 0]", "laid flat"),
        ("3\n2 3\n*..\n...\n2 3\n*..\n...", "line 1.*counts 3 grids, but 2"),
    ],
)
def test_a_board_with_other_marks_in_it_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        ms.parse_board(text)


@pytest.mark.parametrize("covered", "_.-x#⬜")
def test_a_position_with_no_clue_is_covered(covered):
    assert ms.parse_view(f"{3 * covered}\n{3 * covered}").tolist() == 2 * [[C, C, C]]
