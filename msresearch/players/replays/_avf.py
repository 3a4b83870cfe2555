"""AVF, the replays of Minesweeper Arbiter."""

import re

import numpy as np

from msresearch.core._level import EXPERT, INTERMEDIATE, RANKED_BEGINNER, Level
from msresearch.players.board_files._bytes import Cursor
from msresearch.players.board_files._claims import check_header
from msresearch.players.board_files._mbf import place_mines
from msresearch.players.replays._events import (
    MAX_EVENTS,
    TIME_ROUNDING,
    Action,
    Recording,
    Replay,
    check_count,
    cut_short,
    dotted_date,
    event_table,
)
from msresearch.players.replays._modes import STANDARD

_LEVEL_AT, _CUSTOM = 5, 6
_LEVELS = {3: RANKED_BEGINNER, 4: INTERMEDIATE, 5: EXPERT}
_BBBV = re.compile(rb"(?:(?<=\|)|(?=B\d+T[-\d.,]+\]))B(\d{1,9})T")
_HEADER = re.compile(rb"\[\d\|")
_TIMER = re.compile(r"T(\d{1,9})[.,](\d\d)$", re.ASCII)  # It starts at 1 second.
_FIRST_RECORD = re.compile(rb".[\x00\x01]\x01", re.DOTALL)  # Its x is small, and its second is 1.
_RECORD_BYTES = 8
_MARKS_ON = 17

_ACTIONS = {
    1: Action.MOVE,
    3: Action.LEFT_PRESS,
    11: Action.SHIFT_PRESS,
    5: Action.LEFT_RELEASE,
    21: Action.LEFT_RELEASE,
    9: Action.RIGHT_PRESS,
    17: Action.RIGHT_RELEASE,
    145: Action.RIGHT_RELEASE,
    33: Action.MIDDLE_PRESS,
    65: Action.MIDDLE_RELEASE,
    193: Action.MIDDLE_RELEASE,
}
_ACTION_OF_CODE = np.array([_ACTIONS.get(code, 0) for code in range(256)])


def is_avf(data: bytes) -> bool:
    has_level = len(data) > _LEVEL_AT and data[_LEVEL_AT] in (*_LEVELS, _CUSTOM)
    return has_level and bool(_BBBV.search(data))


class Avf(Replay):
    def __init__(self, data: bytes) -> None:
        file = Cursor(data, _LEVEL_AT)
        level = _level(file)
        pairs = file.take(2 * level.mines)
        board = place_mines(level, rows=pairs[::2], cols=pairs[1::2], origin=1)
        stated = _BBBV.search(data, file.at)
        self.board = check_header(board, value=int(stated[1]) if stated else None)
        self._data, self._after_board = data, file.at

    def mode(self) -> str:
        return STANDARD  # Arbiter has no other.

    def moves(self) -> Recording:
        data = self._data
        header = _HEADER.search(data, self._after_board)
        header_end = data.find(b"]", header.end()) if header else -1
        first = _FIRST_RECORD.search(data, header_end + 1)
        if not header or header_end < 0 or not first:
            raise cut_short()

        records = _records(data, first.start()).astype(np.int32)
        code, x_high, second_low, x_low, hundredths, y_high, second_high, y_low = records.T
        actions = _ACTION_OF_CODE[code]
        if not actions.all():
            raise ValueError(f"it has an event of the unknown code {code[actions.argmin()]}")
        time = 1000 * (256 * second_high + second_low - 1) + 10 * hundredths
        x, y = 256 * x_high + x_low, 256 * y_high + y_low
        text = data[header.end() : header_end].decode("latin-1")
        timer = _TIMER.search(text)
        stated_time = 1000 * (int(timer[1]) - 1) + 10 * int(timer[2]) if timer else 0
        return Recording(
            event_table(np.column_stack([time, actions, x, y])),
            has_marks=data[header.start() - 2] == _MARKS_ON,
            date=dotted_date(text),
            least_time=stated_time - TIME_ROUNDING,
            counts_left_off_board=False,
        )


def _level(file: Cursor) -> Level:
    code = file.number()
    if code in _LEVELS:
        return _LEVELS[code]
    if code != _CUSTOM:
        raise ValueError(f"not an AVF replay: its level is {code}, not 3 to 6")
    cols, rows = file.take(2)
    return Level(rows=rows + 1, cols=cols + 1, mines=file.number(2))


def _records(data: bytes, start: int) -> np.ndarray:
    """Give the records before the first that lies in second 0, which ends the list."""
    count = min((len(data) - start) // _RECORD_BYTES, MAX_EVENTS + 1)
    records = np.frombuffer(data, np.uint8, count * _RECORD_BYTES, start).reshape(-1, _RECORD_BYTES)
    is_end = (records[:, 2] == 0) & (records[:, 6] == 0)
    if not is_end.any():
        check_count(count)
        raise cut_short()
    return records[: is_end.argmax()]
