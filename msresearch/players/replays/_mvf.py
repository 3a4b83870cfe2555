"""MVF, the replays of Minesweeper Clone, whose records hold the states of the buttons."""

import math
import struct

import numpy as np

from msresearch.core._boards import Integers
from msresearch.players.board_files._bytes import Cursor
from msresearch.players.board_files._mbf import block_size, read_block
from msresearch.players.replays._events import (
    TIME_ROUNDING,
    Action,
    Recording,
    Replay,
    check_count,
    cut_short,
    date_of,
    event_table,
)
from msresearch.players.replays._modes import STANDARD, unknown_mode

_MAGIC = b"\x11M"  # Version 0.96 and older lack it, and have no modes.
_RELEASE_AT = 27
_BOARD_AT = {b"5": 97, b"6": 84, b"7": 84}  # By release.
_DATE = struct.Struct(">BBHBBB")
_DATE_AT = {b"5": 74, b"6": 71, b"7": 71}  # The level, the mode and the time follow.
_MODES = {1: STANDARD, 2: "density", 3: "known board", 4: "cheat"}
_OLD_RECORD = np.dtype(
    [
        ("seconds", "u1"),
        ("hundredths", "u1"),
        ("buttons", "u1"),
        ("x", ">u2"),
        ("y", ">u2"),
        ("unused", "u1"),
    ]
)
_LEAST_OLD_MOVES = 100  # Bytes that must follow a board, if nothing else shows it to be a replay.
_MOST_GAP = 100  # Milliseconds from the last record of an old file to the time that it states.

# What a record may hold, in the order in which it happens. The buttons are left, right and middle.
_ACTIONS = np.array(
    [
        Action.MOVE,
        Action.LEFT_PRESS,
        Action.RIGHT_PRESS,
        Action.MIDDLE_PRESS,
        Action.LEFT_RELEASE,
        Action.RIGHT_RELEASE,
        Action.MIDDLE_RELEASE,
    ]
)


def is_mvf(data: bytes) -> bool:
    if data.startswith(_MAGIC):
        return True
    if len(data) < _LEAST_OLD_MOVES:
        return False
    start = block_size(data)
    return len(data) - start >= _LEAST_OLD_MOVES and data.startswith(b"\0\0", start)  # At time 0.


class Mvf(Replay):
    def __init__(self, data: bytes) -> None:
        release = Cursor(data, _RELEASE_AT).take(1) if data.startswith(_MAGIC) else None
        if release and release not in _BOARD_AT:
            raise ValueError("this MVF version is not supported, only those up to 2007")
        file = Cursor(data, _BOARD_AT[release] if release else 0)
        self.board = read_block(file, origin=1 if release else 0)
        self._data, self._release, self._after_board = data, release, file.at

    def mode(self) -> str:
        if not self._release:
            return STANDARD
        code = self._data[_DATE_AT[self._release] + _DATE.size + 1]
        return _MODES.get(code, unknown_mode(code))

    def moves(self) -> Recording:
        data, release = self._data, self._release
        if not release:
            return _old_moves(data, self._after_board)
        is_first = release == b"5"  # Version 0.97.
        header = Cursor(data, _DATE_AT[release])
        month, day, year, *clock = header.unpack(_DATE)
        header.skip(2)
        if is_first:
            stated_time = 1000 * header.number(2) + 10 * header.number()
            bbbv, solved_bbbv = header.number(2), header.number(2)
        else:
            stated_time, bbbv, solved_bbbv = header.number(3), 0, 0

        file = Cursor(data, self._after_board)
        file.skip(file.number())  # The player's name.
        key, count = file.number(2), file.number(3)
        check_count(count)
        size = 5 if is_first else 6
        records = _unshuffled(file.take(count * size), size, key)

        def field(first_bit: int, bits: int) -> Integers:
            return records >> first_bit & (1 << bits) - 1

        if is_first:
            y, x, time = field(3, 9), field(12, 9), 10 * field(21, 7) + 1000 * field(28, 10)
        else:
            y, x, time = field(3, 11) - 32, field(14, 11) - 32, field(25, 22)
        buttons = np.column_stack([field(2, 1), field(0, 1), field(1, 1)])
        return Recording(
            _changes(time, buttons, x, y),
            has_marks=data[_BOARD_AT[release] - 1] != 0,
            date=date_of(year, month, day, *clock),
            results=["won" if solved_bbbv == bbbv else "not won"] if bbbv else [],
            least_time=stated_time - TIME_ROUNDING,
        )


def _unshuffled(data: bytes, size: int, key: int) -> Integers:
    """Put the bits of each record back in order. The key gives digits, which sort the bits."""
    a, b = math.sqrt(key), math.sqrt(key + 1000)
    c, d = math.sqrt(a + 1000), math.sqrt(b + 1000)
    numbers = [
        math.cos(c + 1000),
        math.sin(math.sqrt(b)),
        math.cos(c),
        math.sin(math.sqrt(a) + 1000),
        math.cos(d),
        math.sin(d),
    ]
    digits = "".join(f"{round(abs(number) * 10**8):08d}" for number in numbers)[: 8 * size]
    order = sorted(range(8 * size), key=digits.__getitem__)
    bits = np.unpackbits(np.frombuffer(data, np.uint8).reshape(-1, size), 1, bitorder="little")
    words = np.zeros((len(bits), 8), np.uint8)
    words[:, :size] = np.packbits(bits[:, order], 1, bitorder="little")
    return words.view("<i8").ravel().astype(np.int64)


def _old_moves(data: bytes, after_board: int) -> Recording:
    """Read version 0.96 or older. No count or mark ends its records, but only the game's time."""
    start, trailer = after_board + 2, len(data) - _old_trailer_size(data)
    count = (trailer - start) // _OLD_RECORD.itemsize
    if count < 1:
        raise cut_short()
    check_count(count)
    final = Cursor(data, trailer)
    final_time = 1000 * final.number(2) + 10 * final.number()

    records = np.frombuffer(data, _OLD_RECORD, count + 1, start)  # One more, to see if they go on.
    time = 1000 * records["seconds"].astype(np.int64) + 10 * records["hundredths"].astype(np.int64)
    falls = np.diff(time, prepend=0) < 0
    count = int(np.append((falls | (time > final_time))[:count], True).argmax())
    if count == 0:
        raise cut_short()

    # In a file that is cut, the "final time" is some bytes of a record. Then the buttons were
    # never released at that time, and only a game that its own records end can be trusted.
    goes_on = not falls[count] and time[count] > 0 and records["buttons"][count] < 8
    is_whole = not goes_on and final_time - time[count - 1] <= _MOST_GAP
    kept = np.append(np.arange(count), count - 1)  # The last again, to release its buttons.
    buttons = (records["buttons"][kept, None] & np.array([1, 4, 2])) != 0
    buttons[-1] &= not is_whole
    return Recording(
        _changes(time[kept], buttons, records["x"][kept], records["y"][kept]),
        has_marks=data[after_board] != 0,
        least_time=1 if is_whole else math.inf,  # Zeros in a record can pass for a final time of 0.
    )


def _old_trailer_size(data: bytes) -> int:
    if not data[-1:].isdigit():
        return 125
    return 113 if data[-13:-10] == b"   " else 13


def _changes(time: Integers, buttons: np.ndarray, x: Integers, y: Integers) -> Integers:
    """Turn each record into a move, and an event for each button that has changed."""
    steps = np.diff(buttons.astype(np.int8), axis=0, prepend=0)
    happens = np.column_stack([np.ones(len(time), bool), steps > 0, steps < 0])
    record, which = np.nonzero(happens)
    return event_table(np.column_stack([time[record], _ACTIONS[which], x[record], y[record]]))
