"""A board or a view, written in any way, reads back as itself or is refused."""

import io
import itertools
import json
import re
import string
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import msresearch as ms

AROUND = np.ones((3, 3), int)
SEPARATORS = ["", " ", "  ", "\t", ",", ", ", ";"]
# A safe cell and a mine; a zero and a mine, among clues; a zero and a covered cell.
MARKS = ["01", ".*", "0*", "0#", "0x", "-#", ".#", ".X", "OX", "EM", "⬜💣", " *", " #"]
SOLVED = [(zero, mine) for zero in "0.- " for mine in [*"*#xM9B💣", "-1"]]
SEEN = [(zero, covered) for zero in "0. " for covered in [*"?#x_HU■🟦", "-2"]] + [("0", ".")]


def clues_of(board):
    return np.where(board, ms.MINE, ndimage.convolve(board.astype(int), AROUND, mode="constant"))


def view_of(board, clicked):
    """Open the safe cells that are clicked, and all around each zero that shows."""
    clues = clues_of(board)
    shown = clicked & ~board
    for _ in range(board.size):
        shown = shown | ndimage.binary_dilation(shown & (clues == 0), AROUND)
    return np.where(shown, clues, ms.COVERED)


def spelled(numbers, spellings):
    return [[spellings.get(number, str(number)) for number in row] for row in numbers.tolist()]


def lines_of(cells, separator):
    if max(len(cell) for row in cells for cell in row) > 1:
        separator = separator or " "
    return [separator.join(row) for row in cells]


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def with_axes(cells, columns, rows, wall=""):
    header = " " * (3 + len(wall)) + "".join(f"{label:>3}" for label in columns[: len(cells[0])])
    body = [
        f"{label:>3}{wall}" + "".join(f"{cell:>3}" for cell in row)
        for label, row in zip(rows, cells, strict=False)
    ]
    return text_of([header, *body])


def savetxt(numbers, **options):
    file = io.StringIO()
    np.savetxt(file, numbers, **options)
    return file.getvalue()


AROUND_LINES = {
    "plain": "\n".join,
    "final line end": text_of,
    "Windows": "\r\n".join,
    "double spaced": "\n\n".join,
    "slashes": "/".join,
    "title": lambda lines: text_of(["My game 3", *lines]),
    "short title": lambda lines: text_of(["Board", *lines]),
    "level": lambda lines: text_of(["30x16/99", *lines]),
    "spreadsheet": lambda lines: text_of(["Game,,,,,", *lines, ",,,,,", ",,,,,"]),
    "comments": lambda lines: text_of(["# from my notes", *lines, "// the end"]),
    "years": lambda lines: text_of(["# 2025", *lines, "# 2026"]),
    "fence": lambda lines: text_of(["```", *lines, "```"]),
    "empty lines": lambda lines: text_of(["", *lines, "", ""]),
    "indented by one": lambda lines: text_of(f" {line}" for line in lines),
    "indented by four": lambda lines: text_of(f"    {line}" for line in lines),
    "indented by a tab": lambda lines: text_of(f"\t{line}" for line in lines),
    "trailing blank": lambda lines: text_of(f"{line} " for line in lines),
    "quoted": lambda lines: text_of(f'"{line}"' for line in lines),
}
AROUND_CELLS = {
    "JSON": lambda cells: json.dumps(cells),
    "Python": repr,
    "NumPy": lambda cells: str(np.array(cells)),
    "record": lambda cells: json.dumps({"id": "a1", "layout": cells, "moves": [[0, 1]]}),
    "pandas": lambda cells: pd.DataFrame(cells).to_csv(),
    "printed": lambda cells: pd.DataFrame(cells).to_string(),
    "axes from 0": lambda cells: with_axes(cells, range(99), range(99)),
    "axes from 1": lambda cells: with_axes(cells, range(1, 99), range(1, 99), " |"),
    "lettered columns": lambda cells: with_axes(cells, string.ascii_uppercase, range(1, 99)),
    "lettered rows": lambda cells: with_axes(cells, range(1, 99), string.ascii_lowercase),
}
AROUND_NUMBERS = {
    "JSON": lambda numbers: json.dumps(numbers.tolist()),
    "JSON floats": lambda numbers: f"```json\n{json.dumps(numbers.astype(float).tolist())}\n```",
    "str": str,
    "repr": lambda numbers: repr(numbers.astype(np.int8)),
    "savetxt": savetxt,
    "savetxt aligned": lambda numbers: savetxt(numbers, fmt="%2d", header="a grid"),
    "pandas": lambda numbers: pd.DataFrame(numbers).to_csv(),
    "pandas floats": lambda numbers: pd.DataFrame(numbers.astype(float)).to_csv(sep="\t"),
    "printed": lambda numbers: pd.DataFrame(numbers).to_string(),
    "no index": lambda numbers: pd.DataFrame(numbers).to_csv(index=False),
    "no header": lambda numbers: pd.DataFrame(numbers).to_csv(header=False),
}


@st.composite
def games(draw):
    """Draw a board of up to 7 by 7 cells with a mine on it, and a view of that board."""
    shape = draw(st.tuples(st.integers(1, 7), st.integers(1, 7)))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    board = rng.random(shape) < rng.choice([0.1, 0.2, 0.5])
    board.flat[rng.integers(board.size)] = True
    return board, view_of(board, rng.random(shape) < rng.choice([0.1, 0.5, 0.9]))


def spellings_of_board(board):
    for safe, mine in MARKS:
        yield spelled(board, {False: safe, True: mine})
    for zero, mine in SOLVED:
        yield spelled(clues_of(board), {0: zero, ms.MINE: mine})


def spellings_of_view(view):
    for zero, covered in SEEN:
        yield spelled(view, {0: zero, ms.COVERED: covered})


def written(cells, wrapping, separator):
    if wrapping in AROUND_CELLS:
        return AROUND_CELLS[wrapping](cells)
    return AROUND_LINES[wrapping](lines_of(cells, separator))


def reading(parse, text):
    """Give the grid that a text reads as, or None if it is refused with a place or a remedy."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse(text).tolist()
    except ValueError as error:
        assert re.search(r"(line|row) \d|symbols=|field=|empty", str(error)), (text, error)
        return None


def check_numbers(parse, numbers, grid):
    # A lone axis of one or two labels, or the padding of a narrow grid, could as well be cells.
    rows, cols = numbers.shape
    doubtful = ["no header"] if rows < 3 else []
    doubtful += ["no index", "savetxt aligned"] if cols < 3 else []
    for name, wrap in AROUND_NUMBERS.items():
        if name not in doubtful:
            assert reading(parse, wrap(numbers)) == grid.tolist(), wrap(numbers)


@pytest.mark.parametrize("wrapping", [*AROUND_LINES, *AROUND_CELLS])
@pytest.mark.parametrize("kind", ["board", "view"])
@settings(max_examples=7)
@given(games(), st.permutations(SEPARATORS))
def test_a_grid_in_any_form_is_itself_or_is_refused(kind, wrapping, game, separators):
    board, view = game
    grid, spellings, parse = {
        "board": (board, spellings_of_board(board), ms.parse_board),
        "view": (view, spellings_of_view(view), ms.parse_view),
    }[kind]
    for cells, separator in zip(spellings, itertools.cycle(separators)):
        text = written(cells, wrapping, separator)
        assert reading(parse, text) in (grid.tolist(), None), text


@settings(max_examples=40)
@given(games())
def test_what_numpy_pandas_and_json_write_is_read(game):
    board, view = game
    check_numbers(ms.parse_board, board.astype(int), board)
    check_numbers(ms.parse_board, clues_of(board), board)
    check_numbers(ms.parse_view, view, view)


@pytest.mark.filterwarnings("ignore:.*header=False")
@pytest.mark.parametrize("mine", "#x*")
@given(games())
def test_a_plain_board_with_its_zeros_written_out_is_never_refused(mine, game):
    board, _ = game
    marked = spelled(board, {False: "0", True: mine})
    solved = spelled(clues_of(board), {ms.MINE: mine})
    for cells, separator in itertools.product([marked, solved], SEPARATORS):
        text = text_of(lines_of(cells, separator))
        assert ms.parse_board(text).tolist() == board.tolist(), text


@pytest.mark.filterwarnings("ignore:.*(header|index)=False")
@pytest.mark.parametrize("covered", "#x?")
@given(games())
def test_a_plain_view_is_refused_only_if_its_covered_cells_could_be_its_mines(covered, game):
    _, view = game
    is_solved = (clues_of(view == ms.COVERED) == view)[view >= 0].all() and (view >= 0).any()
    for separator in SEPARATORS:
        text = text_of(lines_of(spelled(view, {ms.COVERED: covered}), separator))
        if is_solved and covered != "?":
            with pytest.raises(ValueError, match="two readings"):
                ms.parse_view(text)
        else:
            assert ms.parse_view(text).tolist() == view.tolist(), text
