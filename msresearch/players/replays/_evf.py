"""EVF, the replays of Meta Minesweeper, and EVFS, which holds several."""

import datetime
import itertools
import math
import struct
from array import array
from collections.abc import Iterator

import numpy as np

from msresearch.core._level import Level
from msresearch.players.board_files._bytes import Cursor
from msresearch.players.board_files._claims import check_header
from msresearch.players.replays._events import (
    Action,
    Recording,
    Replay,
    check_count,
    event_table,
    unix_date,
)
from msresearch.players.replays._modes import COMMON_CODES, unknown_mode

EVFS_SUFFIX = ".evfs"
_MOST_GAMES = 100_000

# By version: where the strings start, and how many there are.
_LAYOUTS = {0: (15, 7), 1: (15, 7), 2: (15, 8), 3: (15, 8), 4: (34, 4)}
_HEADER = struct.Struct(">BBxBBHBHH")  # Version, flags, rows, cols, mines, cell size, mode and 3BV.
_PLACE, _STEPS = struct.Struct(">HH"), struct.Struct(">hh")
_MICROSECOND_DIGITS = 16
_TRANSCODED = 0x08  # A flag of version 4, which adds two strings.
_COMPLETED = 0x80  # A flag that marks a win. A win in which a counter overflowed lacks it.

# The codes of version 4 that are no mouse events.
_END, _PAUSE, _WITH_TEXT = 0, 255, 201
_RESULTS = {82: "won", 83: "lost"}
_SKIPPED_BYTES = {81: 0, 82: 0, 83: 0, 99: 0, 200: 10, 201: 2} | dict.fromkeys(range(100, 122), 2)


def is_evf(data: bytes) -> bool:
    if len(data) < _LAYOUTS[0][0] or data[0] not in _LAYOUTS:
        return False
    try:  # Text in UTF-16 or UTF-32 can start as versions 0 to 2 do.
        return data[0] >= 3 or bool(Evf(data).board.any())
    except ValueError:
        return False


class Evf(Replay):
    def __init__(self, data: bytes) -> None:
        if (version := Cursor(data).number()) not in _LAYOUTS:
            raise ValueError(f"EVF version {version} is not supported, only 0 to 4")
        if version < 3:  # With the byte that these lack, all versions have the same offsets.
            data = data[:2] + b"\0" + data[2:]
        _, flags, rows, cols, mines, cell_pixels, mode, bbbv = Cursor(data).unpack(_HEADER)
        level = Level(rows=rows, cols=cols, mines=mines)

        file = _after_strings(data, version, flags)
        bitmap = np.frombuffer(file.take(math.ceil(level.cells / 8)), np.uint8)
        board = np.unpackbits(bitmap, count=level.cells).reshape(level.shape).astype(bool)
        self.board = check_header(board, mines=mines, value=bbbv)
        self._data, self._after_board = data, file.at
        self._version, self._flags = version, flags
        self._cell_pixels, self._mode = cell_pixels, mode

    def mode(self) -> str:
        return COMMON_CODES.get(self._mode, unknown_mode(self._mode))

    def moves(self) -> Recording:
        file = Cursor(self._data, self._after_board)
        results = ["won"] if self._flags & _COMPLETED else []
        if self._version < 4:
            events, date = _whole_events(file), _date_in_text(self._data)
        else:
            for _ in range(file.number(2)):
                file.skip_string()
            events, marked = _stepped_events(file)
            results += marked
            date = unix_date(Cursor(self._data, 18).number(8) // 10**6)
        return Recording(event_table(events, self._cell_pixels), date=date, results=results)


def split_evfs(data: bytes) -> Iterator[bytes]:
    """Give each EVF file in a set of games. If the set is cut, the error follows the whole ones."""
    file = Cursor(data)
    if (version := file.number()) != 0:
        raise ValueError(f"EVFS version {version} is not supported, only 0")
    checksum_size = file.number(2)
    if file.at == len(data):
        raise ValueError("this set holds no games")
    for _ in range(_MOST_GAMES):
        file.skip_string()
        yield file.take(file.number(4))
        if file.at + checksum_size >= len(data):
            return
        file.skip(checksum_size)
    raise ValueError(f"too large: the limit for a set is {_MOST_GAMES:,} games")


def _after_strings(data: bytes, version: int, flags: int) -> Cursor:
    start, strings = _LAYOUTS[version]
    if version == 4 and flags & _TRANSCODED:
        strings += 2
    file = Cursor(data, start)
    for _ in range(strings):
        file.skip_string()
    if version == 4:
        file.skip(file.number(2))
    return file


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
    strings = Cursor(data, _LAYOUTS[data[0]][0])
    for _ in range(4):
        strings.skip_string()
    digits, end, _ = data[strings.at : strings.at + _MICROSECOND_DIGITS + 1].partition(b"\0")
    return unix_date(int(digits) // 10**6) if end and digits.isdigit() else None
