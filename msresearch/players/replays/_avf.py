"""The moves in a replay of Minesweeper Arbiter."""

import re

import numpy as np

from msresearch.core._boards import Boards
from msresearch.players.board_files._binary import AVF_CUSTOM
from msresearch.players.replays._events import (
    MAX_EVENTS,
    TIME_ROUNDING,
    Action,
    Recording,
    check_count,
    cut_short,
    dotted_date,
    event_table,
)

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


def decode_avf(data: bytes, board: Boards) -> Recording:
    after_mines = (10 if data[5] == AVF_CUSTOM else 6) + 2 * int(board.sum())
    header = _HEADER.search(data, after_mines)
    header_end = data.find(b"]", header.end()) if header else -1
    if not header or header_end < 0 or not (first := _FIRST_RECORD.search(data, header_end + 1)):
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
    return Recording(
        event_table(np.column_stack([time, actions, x, y])),
        has_marks=data[header.start() - 2] == _MARKS_ON,
        date=dotted_date(text),
        least_time=1000 * (int(timer[1]) - 1) + 10 * int(timer[2]) - TIME_ROUNDING if timer else 0,
        counts_left_off_board=False,
    )


def _records(data: bytes, start: int) -> np.ndarray:
    """Give the records before the first that lies in second 0, which ends the list."""
    count = min((len(data) - start) // _RECORD_BYTES, MAX_EVENTS + 1)
    records = np.frombuffer(data, np.uint8, count * _RECORD_BYTES, start).reshape(-1, _RECORD_BYTES)
    is_end = (records[:, 2] == 0) & (records[:, 6] == 0)
    if not is_end.any():
        check_count(count)
        raise cut_short()
    return records[: is_end.argmax()]
