"""What a scan over the board must remember, and how one cell changes it.

3BV depends on the mines only through the zeros: it is the openings, plus the cells that no zero
reveals, less the mines. The scan runs in reading order with three fronts, each a row and a
column behind the last. Step (row, col) lays a mine on that cell or not, which settles whether
(row - 1, col - 1) is a zero, which settles whether (row - 2, col - 2) is revealed.

A profile holds three bytes for each column:

- blocked: how many of the column's next cells lie beside a mine, and so are no zeros;
- scored: how many of its next cells are known to be revealed, or were already counted as not;
- opening: which opening its last cell belongs to, or 0. Openings are numbered from the left.

To count openings alone, the scan does without the third front and leaves `scored` at 0.
Layouts with the same profile have the same futures, so they are counted together.
"""

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import Integers
from msresearch.core.kernels.bits import ZERO, Words
from msresearch.core.kernels.jit import inline, kernel
from msresearch.core.kernels.random import mix

Bytes = NDArray[np.uint8]
Place = tuple[int, int, int, int, bool]  # The row and column, the shape, and whether it counts 3BV.

LAG = 2  # The scan runs this far past the last row and column, for the last front to finish.
NOWHERE = -1  # The successor of a profile under a choice that the mine count forbids.

_REACH = 3  # A mine blocks, and a zero reveals, three rows of three columns.
_BLOCKED, _SCORED, _OPENING = range(3)
_BYTES_PER_COLUMN = 3
_CORNER = -1  # The last byte keeps the opening up and to the left, whose column has moved on.
_NEW = 255  # The number of an opening that has just begun.


def first_profile(cols: int) -> Words:
    """Make the one profile of an empty scan. Its bytes are held in words, to hash quickly."""
    return np.zeros((1, _BYTES_PER_COLUMN * cols // 8 + 1), np.uint64)


@inline
def _at(col: int, kind: int) -> int:
    return _BYTES_PER_COLUMN * col + kind


@inline
def _cover(profile: Bytes, kind: int, centre: int, cols: int) -> None:
    for col in range(max(centre - 1, 0), min(centre + 2, cols)):
        profile[_at(col, kind)] = _REACH


@inline
def _count_down(profile: Bytes, kind: int, col: int) -> bool:
    """Move a column on by one cell, and tell whether that cell was left uncovered."""
    left = profile[_at(col, kind)]
    profile[_at(col, kind)] = max(left - 1, 0)
    return left == 0


@inline
def _join_openings(profile: Bytes, col: int, cols: int) -> int:
    """Add a zero to the openings beside it, and return the change in their number."""
    left = profile[_at(col - 1, _OPENING)] if col > 0 else 0
    right = profile[_at(col + 1, _OPENING)] if col + 1 < cols else 0
    above = profile[_at(col, _OPENING)]
    # The cells to the left, up-left and above touch one another, so they share an opening.
    near = max(left, profile[_CORNER], above)
    profile[_CORNER] = above
    if near == 0 and right == 0:
        profile[_at(col, _OPENING)] = _NEW
        return 1
    profile[_at(col, _OPENING)] = near if near else right
    if near == 0 or right == 0 or near == right:
        return 0
    for other in range(cols):
        if profile[_at(other, _OPENING)] == right:
            profile[_at(other, _OPENING)] = near
    return -1


@inline
def _renumber(profile: Bytes, cols: int, numbers: Bytes) -> None:
    """Number the openings from the left, so that equal profiles have equal bytes."""
    numbers[_NEW] = 0
    for number in range(min(cols + 2, _NEW)):
        numbers[number] = 0
    used = 0
    for col in range(cols + 1):
        place = _at(col, _OPENING) if col < cols else len(profile) + _CORNER
        old = profile[place]
        if old and not numbers[old]:
            used += 1
            numbers[old] = used
        profile[place] = numbers[old]


@inline
def _settle_zero(profile: Bytes, col: int, cols: int, on_board: bool, is_bbbv: bool) -> int:
    """Move the second front over a cell, and return the change in the number of openings."""
    gain = 0
    if _count_down(profile, _BLOCKED, col) and on_board:
        if is_bbbv:
            _cover(profile, _SCORED, col, cols)
        gain = _join_openings(profile, col, cols)
    else:
        profile[_CORNER] = profile[_at(col, _OPENING)]
        profile[_at(col, _OPENING)] = 0
    if col + 1 == cols or profile[_at(col + 1, _BLOCKED)]:
        profile[_CORNER] = 0  # No zero will ask for it.
    return gain


@inline
def _score_early(profile: Bytes, col: int, cols: int) -> int:
    """Count a column's next cell now if no zero can reach it, which lets more profiles merge."""
    if profile[_at(col, _SCORED)]:
        return 0
    for near in range(max(col - 1, 0), min(col + 2, cols)):
        if not profile[_at(near, _BLOCKED)]:
            return 0
    profile[_at(col, _SCORED)] = 1
    return 1


@inline
def _step(profile: Bytes, mine: int, place: Place) -> int:
    """Move all three fronts on by a cell, and return what that adds to the metric."""
    row, col, rows, cols, is_bbbv = place
    gain = -mine * is_bbbv
    if mine:
        _cover(profile, _BLOCKED, col, cols)
    if 1 <= col <= cols:
        gain += _settle_zero(profile, col - 1, cols, 1 <= row <= rows, is_bbbv)
    if col >= LAG and is_bbbv:
        gain += _count_down(profile, _SCORED, col - LAG) and row >= LAG
        if 1 <= row <= rows:
            gain += _score_early(profile, col - LAG, cols)
    return gain


@inline
def _find(profiles: Words, index: int, table: NDArray[np.int32]) -> int:
    """Look a profile up in a hash table of earlier ones, and enter it if it is the first."""
    digest = ZERO
    for word in range(profiles.shape[1]):
        digest = mix(digest + profiles[index, word])
    slot = int(digest >> np.uint64(1)) & (len(table) - 1)
    while table[slot] != NOWHERE:
        difference = ZERO
        for word in range(profiles.shape[1]):
            difference |= profiles[table[slot], word] ^ profiles[index, word]
        if not difference:
            return table[slot]
        slot = (slot + 1) & (len(table) - 1)
    table[slot] = index
    return index


def successors(
    profiles: Words, allowed: NDArray[np.bool_], place: Place
) -> tuple[Words, Integers, Integers]:
    """Take one step from every profile, without a mine and with one, where that is allowed.

    Returns the new profiles and, by [old profile, mine], the successor and the gain.
    """
    targets, gains = np.full(allowed.shape, NOWHERE), np.zeros(allowed.shape, np.int64)
    return _step_all(profiles, allowed, place, targets, gains), targets, gains


@kernel
def _step_all(
    profiles: Words,
    allowed: NDArray[np.bool_],
    place: Place,
    targets: Integers,
    gains: Integers,
) -> Words:
    found = np.empty((2 * len(profiles), profiles.shape[1]), np.uint64)
    found_bytes = found.view(np.uint8)
    numbers = np.zeros(_NEW + 1, np.uint8)
    slots = 1
    while slots < 2 * len(found):
        slots *= 2
    table = np.full(slots, NOWHERE, np.int32)
    count = 0
    for source in range(len(profiles)):
        for mine in range(2):
            if allowed[source, mine]:
                for word in range(found.shape[1]):
                    found[count, word] = profiles[source, word]
                gains[source, mine] = _step(found_bytes[count], mine, place)
                _renumber(found_bytes[count], place[3], numbers)
                targets[source, mine] = _find(found, count, table)
                count += targets[source, mine] == count
    return found[:count]
