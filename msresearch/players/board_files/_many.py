"""Quick reading of the forms in which we write many boards."""

import re
from typing import Any

import numpy as np

from msresearch.core._boards import Boards

_HEADING = re.compile(r"# board \d+\n+")
_EMPTY_LINES = re.compile(r"\n\n+")
_MOST_ROWS_OF_A_LEVEL = 30


def quick_text(text: str, is_counted: bool) -> list[Boards] | None:
    """Read blocks of * and ., each under our own heading or all of one shape; or give None."""
    text = text.strip("\n")
    if not _HEADING.match(text):
        boards = _boards_of_one_shape(_EMPTY_LINES.split(text)) if text[:1] in ("*", ".") else None
        rows, cols = boards[0].shape if boards else (0, 0)
        # A few blocks, or single rows, could be one board. That takes the slow reader.
        is_sure = boards and rows > 1 and rows * len(boards) > max(cols, _MOST_ROWS_OF_A_LEVEL)
        return boards if is_sure else None

    blocks = [block.rstrip("\n") for block in _HEADING.split(text)[1:]]
    if boards := _boards_of_one_shape(blocks):
        return boards
    boards = []
    for block in blocks:
        if not (one := _boards_of_one_shape([block])):
            return None
        boards += one
    if not is_counted:
        _check_last(boards)
    return boards


def _boards_of_one_shape(blocks: list[str]) -> list[Boards] | None:
    """Read blocks as one array; give None unless they are boards of * and ., of one shape."""
    data = ("\n".join(blocks) + "\n").encode(errors="replace")
    stride = data.index(b"\n") + 1
    if len(set(map(len, blocks))) > 1 or stride == 1 or (len(blocks[0]) + 1) % stride:
        return None
    if data.translate(None, b"*.\n") or data.count(b"\n") != len(data) // stride:
        return None
    marks = np.frombuffer(data, np.uint8).reshape(len(blocks), -1, stride)
    return list(marks[..., :-1] == ord("*")) if (marks[..., -1] == ord("\n")).all() else None


def _check_last(boards: list[Boards]) -> None:
    """Refuse a last board that looks like the beginning of one like all the others."""
    (rows, cols), (last_rows, last_cols) = boards[0].shape, boards[-1].shape
    is_beginning = last_rows < rows if last_cols == cols else last_rows == 1 and last_cols < cols
    if is_beginning and len(boards) > 2 and len({board.shape for board in boards[:-1]}) == 1:
        raise ValueError(
            "the last board is smaller than all the others, so the file may be truncated; if it "
            f"is whole, add its size to its heading, as in '# board 9, {last_cols}x{last_rows}'"
        )


def quick_list(rows: Any) -> Boards | None:
    """Read equal JSON lists of 0 and 1; or give None."""
    if not (isinstance(rows, list) and set(map(type, rows)) == {list}):
        return None
    try:
        cells = b"".join(map(bytes, rows))
    except (TypeError, ValueError):
        return None
    if not cells or cells.strip(b"\0\1") or len(set(map(len, rows))) > 1:
        return None
    return np.frombuffer(bytearray(cells), bool).reshape(len(rows), -1)
