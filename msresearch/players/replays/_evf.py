"""The moves in a replay of Meta Minesweeper."""

import datetime
import itertools
import math
import struct
from array import array

from msresearch.core._boards import Boards
from msresearch.players.board_files._binary import (
    EVF_LAYOUTS,
    evf_bitmap_start,
    evf_with_third_byte,
)
from msresearch.players.replays._events import (
    Action,
    Cursor,
    Recording,
    check_count,
    event_table,
    unix_date,
)
from msresearch.players.replays._modes import COMMON_CODES, unknown_mode

_PLACE, _STEPS = struct.Struct(">HH"), struct.Struct(">hh")
_MICROSECOND_DIGITS = 16
_COMPLETED = 0x80  # In byte 1. It marks a win, but a win in which a counter overflowed lacks it.

# The codes of version 4 that are no mouse events.
_END, _PAUSE, _WITH_TEXT = 0, 255, 201
_RESULTS = {82: "won", 83: "lost"}
_SKIPPED_BYTES = {81: 0, 82: 0, 83: 0, 99: 0, 200: 10, 201: 2} | dict.fromkeys(range(100, 122), 2)


def evf_mode(data: bytes) -> str:
    code = Cursor(evf_with_third_byte(data), 8).number(2)
    return COMMON_CODES.get(code, unknown_mode(code))


def decode_evf(data: bytes, board: Boards) -> Recording:
    data = evf_with_third_byte(data)
    version, cell_pixels = data[0], data[7]
    file = Cursor(data, evf_bitmap_start(data) + math.ceil(board.size / 8))
    results = ["won"] if data[1] & _COMPLETED else []
    if version < 4:
        table = event_table(_whole_events(file), cell_pixels)
        return Recording(table, date=_date_in_text(data), results=results)
    for _ in range(file.number(2)):
        file.skip_string()
    events, marked = _stepped_events(file)
    date = unix_date(Cursor(data, 18).number(8) // 10**6)
    return Recording(event_table(events, cell_pixels), date=date, results=results + marked)


def _whole_events(file: Cursor) -> "array[int]":
    """Read the events of versions 0 to 3, each of which has its own time and place."""
    events = array("q")
    while (code := file.number()) not in (0, 255):
        check_count(len(events) // 4 + 1)
        if code > Action.MIDDLE_CHANGES:
            raise ValueError(f"it has an event of the unknown code {code}")
        events.extend([file.number(3), code, *file.unpack(_PLACE)])
    return events


def _stepped_events(file: Cursor) -> tuple["array[int]", list[str]]:
    """Read the events of version 4, each a step from the last, and any results that they mark."""
    events, time, x, y, results = array("q"), 0, 0, 0, []
    for count in itertools.count():
        check_count(count)
        code = file.number()
        if code == _END:
            break
        time += file.number(2 if code == _PAUSE else 1)
        if code <= Action.MIDDLE_CHANGES:
            across, down = file.unpack(_STEPS)
            x, y = x + across, y + down
            events.extend([time, code, x, y])
        elif code in _SKIPPED_BYTES:
            if code in _RESULTS:
                results.append(_RESULTS[code])
            file.skip(_SKIPPED_BYTES[code])
            if code == _WITH_TEXT:
                file.skip_string()
        elif code != _PAUSE:
            raise ValueError(f"it has an event of the unknown code {code}")
    return events, results


def _date_in_text(data: bytes) -> datetime.datetime | None:
    """Read the fifth string, unless a converter has put something else than microseconds there."""
    strings = Cursor(data, EVF_LAYOUTS[data[0]][0])
    for _ in range(4):
        strings.skip_string()
    digits, end, _ = data[strings.at : strings.at + _MICROSECOND_DIGITS + 1].partition(b"\0")
    return unix_date(int(digits) // 10**6) if end and digits.isdigit() else None
