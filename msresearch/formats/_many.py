"""The forms in which we write many boards, which are read quickly, with what they state."""

import json
import re
from typing import Any

import numpy as np

from msresearch._boards import Boards, as_cell
from msresearch._checks import as_int
from msresearch.formats._claims import BoardList
from msresearch.formats._rows import Row, board_of, value_of
from msresearch.formats._symbols import Symbols
from msresearch.generation._ensemble import as_ensemble

HEADER = "# msresearch "  # Then JSON of the ensemble, the seed and the start.

_HEADER = re.compile(rf"^{HEADER}(\{{.*)", re.M)
_HEADED = re.compile(r"\n*+(?:# board \d++\n++(?:[.*]++\n)++\n*+)++")


def stated(text: str) -> dict[str, Any]:
    """Read our header, if text has just one."""
    headers = _HEADER.findall(text)
    return _json(headers[0]) or {} if len(headers) == 1 else {}


def with_header(boards: list[Boards], header: dict[str, Any]) -> BoardList:
    """Attach what a header states to its boards."""
    try:
        ensemble, seed, start = (header.get(key) for key in ("ensemble", "seed", "start"))
        seed = None if seed is None else as_int(seed, "seed")
        starts = [start and as_cell(start, board.shape) for board in boards]
        return BoardList(boards, ensemble and as_ensemble(ensemble), seed, starts)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the header is damaged: {error}") from None


def quick_text(text: str) -> list[Boards] | None:
    """Read several blocks of * and ., of one shape or each under our own heading; or give None."""
    body = _HEADER.sub("", text).strip("\n") + "\n"
    if _HEADED.fullmatch(body):
        blocks = [block.split() for block in re.split(r"# board \d+", body)[1:]]
    elif not body.strip(".*\n"):
        blocks = [block.split() for block in re.split(r"\n\n+", body)]
        if len(blocks) < 2 or len({len(x) for x in blocks}) > 1 or len(blocks[0]) < 2:
            return None
    else:
        return None
    if any(len({*map(len, rows)}) != 1 for rows in blocks):
        return None
    cells = (
        np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1) for rows in blocks
    )
    return [each == ord("*") for each in cells]


def json_boards(text: str, symbols: Symbols) -> BoardList | None:
    """Read a JSON list of boards, alone or as "boards" in an object; or give None."""
    found = _json(text) if text.lstrip()[:1] in ("[", "{") else None
    header, listed = (found, found.get("boards")) if isinstance(found, dict) else ({}, found)
    if not (listed and isinstance(listed, list) and all(isinstance(x, list) and x for x in listed)):
        return None
    first = listed[0][0]  # A cell, if this is one board.
    is_row = (
        isinstance(first, str) and len(first) > 1 and value_of(first) is None and first.isascii()
    )
    if not (header or is_row or isinstance(first, list)):
        return None
    return with_header([_json_board(at, rows, symbols) for at, rows in enumerate(listed)], header)


def _json_board(index: int, rows: list[Any], symbols: Symbols) -> Boards:
    try:
        if not all(isinstance(row, list | str) for row in rows):
            raise ValueError("it is no list of rows")
        if (
            not symbols
            and len({*map(len, rows)}) == 1
            and all(x and x.count(0) + x.count(1) == len(x) for x in rows if isinstance(x, list))
            and all(isinstance(x, list) for x in rows)
        ):
            return np.array(rows, bool)
        return board_of(
            [Row(at, "", ",", [*map(str, row)]) for at, row in enumerate(rows, 1)], symbols
        )
    except ValueError as error:
        raise ValueError(f"board {index}: {str(error).replace('line', 'row')}") from None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
