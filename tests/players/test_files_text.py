import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

from msresearch import bbbv, islands, openings, parse_board, read_board, zini

BOARD = np.array([[1, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 1, 0, 0]])
STARS = "*....\n.....\n.**..\n..*..\n"
SOLVED = "*1000\n23210\n1**20\n13*20\n"
RAWVF = "Width: 5\nHeight: 4\nMines: 4\nBoard:\n" + STARS.replace(".", "0")
EMOJI = re.sub("([1-8])", "\\1\ufe0f\u20e3", SOLVED).replace("*", "💣").replace("0", "⬜")
SPOILED = {"*": "bomb", "0": "zero", "1": "one", "2": "two", "3": "three"}
BOARD_FILE = f"# MINESWEEPER-BOARD v0.1\nrows: 4\ncolumns: 5\nmines: 4\n[real]\n{SOLVED}"
URL = "https://example.org/#/game?b=54&m=g0c4"


def grid(separator, marks="01", board=BOARD):
    return "".join(separator.join(marks[cell] for cell in row) + "\n" for row in board)


def clue_grid(board):
    return np.where(board, -1, ndimage.convolve(board, np.ones((3, 3), int), mode="constant"))


def savetxt(array, **options):
    file = io.StringIO()
    np.savetxt(file, array, **options)
    return file.getvalue()


GRIDS = [STARS, SOLVED, *(grid(separator) for separator in ("", " ", "\t", ",", ";", ", "))]
FORMS = [
    *GRIDS,
    SOLVED.replace("0", "."),
    STARS.replace(".", "0"),
    STARS.replace("...", "…"),
    grid(" ", ".*"),
    grid(",", ["FALSE", "TRUE"]),
    grid(",", ["0.0", "1.0"]),
    grid(";", ["0,0", "1,0"]),
    grid(",", ['"0"', '"1"']),
    savetxt(BOARD, header="five by four"),
    savetxt(clue_grid(BOARD), fmt="%2d"),
    json.dumps(BOARD.tolist()),
    json.dumps(BOARD.astype(bool).tolist(), indent=2),
    json.dumps(clue_grid(BOARD).tolist()),
    json.dumps(STARS.split()),
    f"board = {BOARD.astype(bool).tolist()}  # mine",
    str(tuple(map(tuple, BOARD.tolist()))),
    str(BOARD),
    repr(BOARD.astype(np.int8)),
    "05 04 00 04\n00 00 01 02 02 03 02 02",
    RAWVF,
    "Player: Ann\n" + RAWVF + "\nEvents:\n0.000 lc (0 0)\n",
    RAWVF + "0.000 start\n",
    "BBBV:\n" + RAWVF,
    "BBBV: 0\n" + RAWVF,
    STARS.replace("*", "#").replace(".", "-"),
    grid(" ", "OX"),
    json.dumps([[*row] for row in grid("", "EM").split()]),
    *(SOLVED.replace("*", mine) for mine in "9xBQ"),
    EMOJI,
    "".join(f"||:{SPOILED[x]}:||" if x in SPOILED else x for x in SOLVED),
    "".join(f'"{row}"\n' for row in SOLVED.replace("0", " ").splitlines()),
    "5x4x4\n" + SOLVED.replace("*", "F"),
    "5x4x4\n" + SOLVED.replace("*", "?", 2).replace("*", "H"),
    BOARD_FILE,
    f"4 5\n{STARS}0 0\n",
    "5x4:4,0,u80184",
    URL,
    "".join(f"|{row}|\n" for row in grid("|", ".*").split()),
    "".join(f"{row}\n" for row in BOARD.tolist()),
    "".join(f"{list(row)}\n" for row in STARS.split()),
    "1\n5 4 4\n" + grid(" "),
    "m=g0c4&b=54",
]


@pytest.mark.parametrize("text", FORMS)
def test_every_form_gives_the_same_board_however_it_is_saved(text):
    saved = [
        text,
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.replace("\n", "\n\n"),
        text.replace("\n", " \n"),
        f"\n\n{text}\n\n",
        f"# 2024\n{text}\n# the end",
        f"My board 1\n{text}",
        f"Größe\n{text}".encode("cp1252", errors="ignore") if text.isascii() else text,
        *(text.encode(codec) for codec in ("utf-8-sig", "utf-16")),
        ("\ufeff" * (not text.isascii()) + text).encode("utf-16-be"),
    ]
    for variant in saved:
        board = parse_board(variant)
        assert board.dtype == bool
        assert board.tolist() == BOARD.tolist(), variant


@pytest.mark.parametrize("text", GRIDS)
@pytest.mark.parametrize(
    "title",
    [
        *["Board", "Board 1", "Game of 2021-10-10", "5x4/4", "#notes", "第1局", "Title,,,,"],
        *["3BV 5", "No. 5", "Home", "# Mines: 20%", "3 mines left", "With a 2x2 box, at 1920x1080"],
    ],
)
def test_a_title_is_not_read_as_a_row(title, text):
    assert parse_board(f"{title}\n{text}").tolist() == BOARD.tolist()


@pytest.mark.parametrize("empty", ["", "  ", ",,,,"])
@pytest.mark.parametrize("at", [1, 3])
def test_a_stray_empty_line_beside_a_block_too_small_for_a_board_is_left_out(at, empty):
    rows = grid(",").split()
    assert parse_board("\n".join([*rows[:at], empty, *rows[at:]])).tolist() == BOARD.tolist()


def test_empty_cells_around_a_spreadsheet_grid_are_dropped():
    rows = "".join(f",{row},,\n" for row in grid(",").split())
    assert parse_board(f",,,,,,,\n{rows},,,,,,,\n").tolist() == BOARD.tolist()


@pytest.mark.parametrize("dtype", [bool, int, float])
@pytest.mark.parametrize("cols", [4, 12])
@pytest.mark.parametrize("rows", [4, 12])
def test_the_labels_that_pandas_writes_are_dropped(rows, cols, dtype):
    rng = np.random.default_rng(rows * cols)
    for board in rng.random((8, rows, cols)) < 0.4:
        frame = pd.DataFrame(board.astype(dtype))
        texts = [frame.to_csv(), frame.to_csv(sep="\t"), frame.to_string()]
        texts.append(frame.add_prefix("c").to_csv())
        texts += [frame.to_csv(index=False), frame.to_csv(header=False)]
        texts.append(frame.to_csv(index_label="row"))
        for text in texts:
            assert parse_board(text).tolist() == board.tolist(), text


@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (3, 12), (12, 1), (12, 2), (12, 3)])
def test_a_tiny_grid_with_labels_is_refused(shape):
    frame = pd.DataFrame(np.eye(*shape, dtype=int))
    for text in frame.to_csv(), frame.to_string(), frame.to_csv(index=False):
        with pytest.raises(ValueError, match="line"):
            parse_board(text)


@pytest.mark.parametrize("text", [*GRIDS, grid(",", ["FALSE", "TRUE"])])
@pytest.mark.parametrize("line", [1, 2, 4])
@pytest.mark.parametrize("junk", ["x", "?", "#", "9", "q", "NaN", "oops", "#REF!"])
def test_a_damaged_row_is_named_and_never_dropped(text, line, junk):
    for end in 0, -1:
        lines = text.splitlines()
        row = lines[line - 1]
        lines[line - 1] = row[:-1] + junk if end else junk + row[1:]
        with pytest.raises(ValueError, match=f"line {line}"):
            parse_board("\n".join(lines))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("hello world", "no board"),
        ("2024\n" + STARS, "line 1.*title"),
        ("5 4 3\n" + grid(" "), "line 1 states 3 mines"),
        ("20241\n" + grid(""), "line 1"),
        ("11111\n" + STARS, "line 1"),
        ("00000\n" + STARS, "line 1"),
        ("*.... first\n" + STARS, "line 1"),
        ("oops!\n" + STARS, "line 1"),
        ("TRUE,FALSE,TRUE\nFAL", "line 2"),
        (STARS[:-2], "line 4.*length"),
        ("0,1,0\n1,,0", "line 2.*empty"),
        (",1,0\n1,0,\n1,1,0", "line 1.*empty"),
        ("0,0,1\n0,2,0", "line 2, cell 2 is 2"),
        (",0,1\n0,1,0\n2,0,0", "line 1"),
        (SOLVED.replace("3", "4", 1), "clue: line 2, cell 2 shows 4.* 3"),
        (SOLVED.replace("0", " "), "line"),
        ("*1 \n11 ", "blanks"),
        ("*,1\n1,1\n,", "blanks"),
        ("* 1   1 *", "blanks"),
        ("*,,\n*,,", "blanks"),
        (STARS + "\n" + STARS, "2 boards.*read_boards"),
        (STARS + "# next\n" + STARS, "line 5.*between rows"),
        (STARS + "Board 2\n" + STARS, "line 5"),
        ("Mine\n" + STARS + "*..oh dear me, what is this\n" + STARS, "line 6"),
        ("[[0, 1]]\n[[1, 0]]", "line 2.*one board"),
        ("[[[0, 1]], [[1, 0]]]", "2 boards"),
        ("[[0, 1],\n [1, 0]", "line 2.*truncated"),
        ("[[0, 1],\n [1, 0],\n [1]]", "line 3.*length"),
        ("[[10], [11]]", "'10'"),
        ("[[], []]", "empty"),
        ("[[-1, 2]]", "clue"),
        ("[[0, 1]] and more", "follows"),
        ("03 02 00 02 02 00", "truncated"),
        (RAWVF.replace("Mines: 4", "Mines: 5"), "5 mines"),
        (RAWVF.replace("Width: 5", "Width: five"), "line 1"),
        (RAWVF.replace("Width: 5\n", ""), "no Width"),
        (RAWVF.replace("Width: 5", "Width: 99999999"), "line 1 states 99999999 columns"),
        ("3BV: 99\n" + RAWVF, "3BV 99"),
        (RAWVF[:-6], "truncated"),
        (RAWVF + "00000\n", "line 2 states 4 rows"),
        (RAWVF + RAWVF, "one board"),
        ("5x4x5\n" + SOLVED.replace("*", "F"), "5 mines"),
        (BOARD_FILE.replace("rows: 4", "rows: 5"), "5 rows"),
        (BOARD_FILE.replace("real", "view"), "parse_view"),
        (f"5 5\n{STARS}0 0\n", "line"),
        ("5x4n4#12345", "random seed"),
        ("5x4:4,0,u8018", "5 hex digits"),
        ("5x4:0,0,u80184", "on a mine"),
        (grid("", "ab"), "symbols=|no board"),
        (grid("", "bx") + "?????", "symbols="),
        (f"{URL}\n{URL}", "one board"),
        (URL[:-2] + "\nc4", "line 2"),
        (URL + "1", "off the board"),
        (URL + "z", "'z'"),
        ("?b=7&m=0", "b="),
        ("?b=9999999999&m=0", "too large"),
        pytest.param("0\n" * 600_000, "too large", id="many lines"),
        pytest.param("[" + '["a"], ' * 600_000 + "{", "too large", id="many lists, never parsed"),
        pytest.param("[" + '["a"], ' * 5_000_000 + "{", "too large", id="long lists, never parsed"),
        pytest.param("\n" * 200_000 + "[x", "line 200001", id="many empty lines"),
    ],
)
def test_a_damaged_or_ambiguous_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_board(text)


def test_a_calculator_url_has_the_values_that_the_calculator_shows():
    board = parse_board("?b=1616&m=46c00088080n02000igs88690102024300000200g200260c0100")
    values = board.sum(), bbbv(board), openings(board), islands(board), zini(board)
    assert values == (40, 79, 8, 6, 49)


@pytest.mark.parametrize(("size", "shape"), [(1, (9, 9)), (3, (16, 30)), (912, (12, 9))])
def test_a_url_may_leave_out_its_last_safe_cells(size, shape):
    board = parse_board(f"?b={size}&m=8")
    assert board.shape == shape
    assert np.argwhere(board).tolist() == [[0, 1]]


def test_an_error_names_the_file(tmp_path):
    (tmp_path / "broken.txt").write_text("..*\n.\n...")
    with pytest.raises(ValueError, match=r"broken\.txt: line 2"):
        read_board(tmp_path / "broken.txt")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**28 + 1)
    with pytest.raises(ValueError, match="32 MiB"):
        read_board(tmp_path / "huge.txt")
