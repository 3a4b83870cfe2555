"""Quick reading of the forms in which we write many boards."""

import re
from typing import Any

import numpy as np

from msresearch._boards import Boards
from msresearch.formats._header import split_headers

_HEADED = re.compile(r"(?:# board \d++\n++(?:[.*]++\n)++\n*+)++")
_HEADING = re.compile(r"# board \d++\n++")
_ONLY_CELLS = re.compile(r"[.*\n]++")
_EMPTY_LINES = re.compile(r"\n\n++")


def quick_text(text: str) -> list[Boards] | None:
    """Read several blocks of * and ., of one shape or each under our own heading; or give None."""
    body = "".join(split_headers(text)[1]).strip("\n") + "\n"
    if _HEADED.fullmatch(body):
        blocks = [block.rstrip("\n") for block in _HEADING.split(body)[1:]]
    elif _ONLY_CELLS.fullmatch(body):
        blocks = _EMPTY_LINES.split(body.rstrip("\n"))
        heights = {block.count("\n") + 1 for block in blocks}
        if len(blocks) < 2 or len(heights) > 1 or heights == {1}:
            return None
    else:
        return None
    if len({(len(block), block.find("\n")) for block in blocks}) == 1:
        return _boards_of_one_shape(blocks)
    boards = [_boards_of_one_shape([block]) for block in blocks]
    return [each[0] for each in boards if each] if all(boards) else None


def _boards_of_one_shape(blocks: list[str]) -> list[Boards] | None:
    """Read blocks of one length as one array; give None if their rows differ in length."""
    data = ("\n".join(blocks) + "\n").encode()
    stride = data.index(b"\n") + 1
    if (len(blocks[0]) + 1) % stride:
        return None
    marks = np.frombuffer(data, np.uint8).reshape(len(blocks), -1, stride)
    if data.count(b"\n") != len(data) // stride or (marks[..., -1] != ord("\n")).any():
        return None
    return list(marks[..., :-1] == ord("*"))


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
