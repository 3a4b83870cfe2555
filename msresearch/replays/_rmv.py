"""The moves in a replay of Vienna Minesweeper."""

import itertools
import struct
from array import array

from msresearch._boards import Boards
from msresearch.replays._events import (
    CELL_PIXELS,
    Action,
    Cursor,
    Recording,
    check_count,
    event_table,
    unix_date,
)

# By version: where the lengths of the six sections are, where the sections start, which of them is
# the board, and the pixel at the board's top left. The flags and the properties follow the board.
_LAYOUTS = {1: (10, 28, 3, (12, 56)), 2: (12, 30, 2, (0, 0))}
_LENGTHS = struct.Struct(">6H")
_MOUSE = struct.Struct(">IHH")  # The time is the top three bytes of the first number.

_SMALL_MOVE = 28
_SKIPPED_BYTES = {0: 4} | dict.fromkeys([*range(9, 15), *range(18, 28)], 2)
_WON_AT_END = {15: False, 16: True, 17: None}


def decode_rmv(data: bytes, board: Boards) -> Recording:
    version = data[5]
    lengths_at, start, board_at, corner = _LAYOUTS[version]
    lengths, file = Cursor(data, lengths_at).unpack(_LENGTHS), Cursor(data, start)
    file.skip(sum(lengths[:board_at]))
    dealt, flags, properties = (file.take(size) for size in lengths[board_at : board_at + 3])
    file.skip(sum(lengths[board_at + 3 :]))
    cell_pixels = properties[6] if version == 2 and len(properties) > 6 else CELL_PIXELS

    mouse, won = _mouse_events(file, corner)
    before = array("q")
    if mouse:  # The file leaves out the first press.
        time, _, x, y = mouse[:4]
        for col, row in _early_flags(flags):
            before.extend([time, Action.EARLY_FLAG, col * cell_pixels, row * cell_pixels])
        before.extend([time, Action.LEFT_PRESS, x, y])
    return Recording(
        event_table(before + mouse, cell_pixels),
        has_marks=properties[:1] == b"\1",
        date=unix_date(int.from_bytes(dealt[:4], "big")),
        won=won,
    )


def _early_flags(section: bytes) -> list[tuple[int, int]]:
    if not section:
        return []
    flags = Cursor(section, 0)
    pairs = flags.take(2 * flags.number(2))
    return list(zip(pairs[::2], pairs[1::2], strict=True))


def _mouse_events(file: Cursor, corner: tuple[int, int]) -> tuple["array[int]", bool | None]:
    """Read the events up to the one that ends the game, and say whether that is a win."""
    events, time, x, y = array("q"), 0, 0, 0
    for count in itertools.count():
        check_count(count)
        code = file.number()
        if Action.MOVE <= code <= Action.MIDDLE_RELEASE:
            time, x, y = file.unpack(_MOUSE)
            time, x, y = time >> 8, x - corner[0], y - corner[1]
            events.extend([time, code, x, y])
        elif code == _SMALL_MOVE:
            elapsed, steps = file.take(2)
            time, x, y = time + elapsed, x + _signed(steps >> 4), y + _signed(steps & 15)
            events.extend([time, Action.MOVE, x, y])
        elif code in _SKIPPED_BYTES:
            file.skip(_SKIPPED_BYTES[code])
        else:
            break
    if code not in _WON_AT_END:
        raise ValueError(f"it has an event of the unknown code {code}")
    return events, _WON_AT_END[code]


def _signed(four_bits: int) -> int:
    return four_bits - 16 if four_bits >= 8 else four_bits
