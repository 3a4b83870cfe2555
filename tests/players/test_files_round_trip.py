"""A board or a view, written in any way, reads back as itself or is refused."""

import io
import itertools
import json
import re
import string

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import msresearch as ms

pytestmark = pytest.mark.filterwarnings("error")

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
    "stray line": lambda lines: text_of([*lines[:2], "", *lines[2:]]),
}
AROUND_CELLS = {
    "JSON": lambda cells: json.dumps(cells),
    "Python": repr,
    "NumPy": lambda cells: str(np.array(cells)),
    "list per line": lambda cells: text_of(map(str, cells)),
    "pipes": lambda cells: text_of(f"|{'|'.join(row)}|" for row in cells),
    "sized": lambda cells: text_of([f"{len(cells)} {len(cells[0])}", *lines_of(cells, "")]),
    "record": lambda cells: json.dumps({"id": "a1", "layout": cells, "moves": [[0, 1]]}),
    "pandas": lambda cells: pd.DataFrame(cells).to_csv(),
    "printed": lambda cells: pd.DataFrame(cells).to_string(),
    "axes from 0": lambda cells: with_axes(cells, range(99), range(99)),
    "axes from 1": lambda cells: with_axes(cells, range(1, 99), range(1, 99), " |"),
    "lettered columns": lambda cells: with_axes(cells, string.ascii_uppercase, range(1, 99)),
    "lettered rows": lambda cells: with_axes(cells, range(1, 99), string.ascii_lowercase),
}
DOUBTFUL = ["level", "quoted", "stray line"]  # The level is not the size of the grid.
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


def framed(cells, top, side):
    line = [top] * (len(cells[0]) + 2)
    return [line, *([side, *row, side] for row in cells), line]


def labelled(cells, side, labels):
    """Add labels at one side. They are cut to one character, so that rows can be packed."""
    count = len(cells[0]) if side in ("above", "below") else len(cells)
    names = [str(label)[-1] for label in labels(count)]
    if side in ("above", "below"):
        return [names, *cells] if side == "above" else [*cells, names]
    pairs = zip(names, cells, strict=True)
    return [[name, *row] if side == "left" else [*row, name] for name, row in pairs]


LABELS = [
    range,
    lambda count: range(1, count + 1),
    lambda count: range(count, 0, -1),
    lambda count: range(count - 1, -1, -1),
    lambda count: string.ascii_uppercase[:count],
    lambda count: string.ascii_lowercase[count - 1 :: -1],
]
SIDES = ["above", "below", "left", "right"]


def layouts_off_the_list(cells, rng):
    """Give rows of cells with frames, rules, bullets, labels and unknown symbols.

    A mark that the grid itself uses is left out. With it, the text is just that of another grid.
    """
    used = {cell.lower() for row in cells for cell in row}
    for mark in [mark for mark in "#*-_=+.~x" if mark not in used]:
        rule, middle = [mark] * len(cells[0]), len(cells) // 2
        yield framed(cells, mark, mark)
        yield framed(cells, mark, "|")
        yield [rule, *cells]
        yield [*cells, rule]
        yield [[mark, *row] for row in cells]
        if mark in "=+~":  # Any other mark could be a row of mines or of covered cells there.
            yield [*cells[:middle], rule, *cells[middle:]]
    for side, labels in itertools.product(SIDES, LABELS):
        yield labelled(cells, side, labels)
        yield labelled(labelled(cells, side, labels), rng.choice(SIDES), rng.choice(LABELS))
    for at in 0, len(cells) // 2, len(cells) - 1:
        for letters in "C", "SG", "CGS", "cvnz":
            yield [*cells[:at], list(rng.choice(list(letters), len(cells[0]))), *cells[at:]]


@st.composite
def games(draw, sides=(1, 7)):
    """Draw a board with a mine on it, and a view of that board."""
    shape = draw(st.tuples(st.integers(*sides), st.integers(*sides)))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    board = rng.random(shape) < rng.choice([0.1, 0.2, 0.5])
    board.flat[rng.integers(board.size)] = True
    return board, view_of(board, rng.random(shape) < rng.choice([0.1, 0.5, 0.9]))


@st.composite
def real_games(draw):
    """Draw a board of a usual density, and a view with an opening and some cells left to open."""
    rows, cols = draw(st.integers(5, 12)), draw(st.integers(6, 12))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    while True:
        board = rng.random((rows, cols)) < rng.choice([0.12, 0.2])
        view = view_of(board, rng.random(board.shape) < 0.1)
        if board.any() and 0 in view and (view == ms.COVERED).sum() > board.sum() + cols + rows:
            return board, view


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
        return parse(text).tolist()
    except ValueError as error:
        assert re.search(r"(line|row) \d|symbols=|field=|empty", str(error)), (text, error)
        return None


def ways_to_spell(kind, game):
    board, view = game
    if kind == "board":
        return board.tolist(), spellings_of_board(board), ms.parse_board
    return view.tolist(), spellings_of_view(view), ms.parse_view


@pytest.mark.parametrize("wrapping", [*AROUND_LINES, *AROUND_CELLS])
@pytest.mark.parametrize("kind", ["board", "view"])
@settings(max_examples=7)
@given(games(), st.permutations(SEPARATORS))
def test_a_grid_in_any_form_is_itself_or_is_refused(kind, wrapping, game, separators):
    grid, spellings, parse = ways_to_spell(kind, game)
    for cells, separator in zip(spellings, itertools.cycle(separators)):
        text = written(cells, wrapping, separator)
        assert reading(parse, text) in (grid, None), text


@pytest.mark.parametrize("kind", ["board", "view"])
@settings(max_examples=5)
@given(real_games(), st.integers(0, 2**32))
def test_a_layout_that_is_not_on_the_list_gives_the_same_grid_or_is_refused(kind, game, seed):
    grid, spellings, parse = ways_to_spell(kind, game)
    rng = np.random.default_rng(seed)
    for cells in spellings:
        for layout in layouts_off_the_list(cells, rng):
            if rng.random() < 0.3:
                wrapping = rng.choice(["plain", "title", "fence", "indented by four"])
                text = written(layout, wrapping, rng.choice(SEPARATORS))
                assert reading(parse, text) in (grid, None), text


@settings(max_examples=30)
@given(real_games())
def test_what_numpy_pandas_and_json_write_is_read(game):
    board, view = game
    for wrap in AROUND_NUMBERS.values():
        assert ms.parse_board(wrap(board.astype(int))).tolist() == board.tolist()
        assert ms.parse_board(wrap(clues_of(board))).tolist() == board.tolist()
        assert ms.parse_view(wrap(view)).tolist() == view.tolist()


@pytest.mark.parametrize("wrapping", [x for x in AROUND_LINES | AROUND_CELLS if x not in DOUBTFUL])
@settings(max_examples=5)
@given(real_games())
def test_an_ordinary_file_with_its_zeros_written_out_is_never_refused(wrapping, game):
    board, view = game
    for separator, mark in itertools.product(SEPARATORS, "#x*"):
        for cells in spelled(board, {False: "0", True: mark}), spelled(clues_of(board), {-1: mark}):
            text = written(cells, wrapping, separator)
            assert ms.parse_board(text).tolist() == board.tolist(), text
        text = written(spelled(view, {ms.COVERED: mark.replace("*", "?")}), wrapping, separator)
        assert ms.parse_view(text).tolist() == view.tolist(), text
