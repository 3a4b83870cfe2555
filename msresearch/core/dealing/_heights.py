"""Mines on the highest cells of a random height map: gradient noise, or a spiral.

Real numbers are held in fixed point, as multiples of 1/65536, so every machine rounds alike.
"""

import numpy as np

from msresearch.core._boards import Boards, Integers
from msresearch.core._level import MAX_CELLS
from msresearch.core.kernels.bits import Word, Words
from msresearch.core.kernels.jit import inline, kernel
from msresearch.core.kernels.random import STATE_WORDS, below, mix, next_word, start_stream

_POINT = 16
_UNIT = 1 << _POINT
_FINE = 12  # Further binary places in a score, which make a tie all but impossible.

# The cosines of sixteen evenly spaced directions. A sine is the cosine four places earlier.
_QUARTER = (65536, 60547, 46341, 25080, 0, -25080, -46341, -60547)
_COSINES = np.array([*_QUARTER, *(-cosine for cosine in _QUARTER)])
_SQRT_2 = 92682  # Scales two-dimensional gradient noise to ±1.
_ARCTAN_BULGE = 2847  # arctan(z) is within 0.0007 turns of z/8 + 0.04345 z (1 - z), for z to 1.


def fixed(number: float) -> int:
    """Convert to fixed point."""
    return round(number * _UNIT)


@kernel
def lay_on_noise(
    free: Boards,
    mines: int,
    step: int,
    octaves: int,
    contrast: int,
    key: Words,
    indices: Integers,
    attempts: Integers,
) -> Boards:
    """Deal boards on fractal gradient noise; `step` is the lattice distance of one cell."""
    rows, cols = free.shape
    boards = np.empty((len(indices), rows, cols), np.bool_)
    state, heights = np.empty(STATE_WORDS, np.uint64), np.empty((rows, cols), np.int64)
    for number in range(len(boards)):
        start_stream(state, key, indices[number], attempts[number])
        heights[:] = 0
        for octave in range(octaves):
            salt, top, left = next_word(state), below(state, _UNIT), below(state, _UNIT)
            fine, weight = step << octave, 1 << (octaves - 1 - octave)
            for row in range(rows):
                for col in range(cols):
                    heights[row, col] += weight * _noise(salt, top + row * fine, left + col * fine)
        for cell in range(heights.size):
            heights.flat[cell] = heights.flat[cell] * contrast // ((1 << octaves) - 1) >> _POINT
        _take_highest(heights, _UNIT, free, mines, state, boards[number])
    return boards


@inline
def _noise(salt: Word, y: int, x: int) -> int:
    """Blend the slopes at the four lattice points around a point (Perlin, 1985 and 2002)."""
    row, col, down, right = y >> _POINT, x >> _POINT, y & (_UNIT - 1), x & (_UNIT - 1)
    upper = _blend(
        _slope(salt, row, col, down, right), _slope(salt, row, col + 1, down, right - _UNIT), right
    )
    lower = _blend(
        _slope(salt, row + 1, col, down - _UNIT, right),
        _slope(salt, row + 1, col + 1, down - _UNIT, right - _UNIT),
        right,
    )
    return _blend(upper, lower, down) * _SQRT_2 >> _POINT


@inline
def _slope(salt: Word, row: int, col: int, down: int, right: int) -> int:
    direction = np.int64(mix(salt + np.uint64(row << 32 | col)) >> np.uint64(60))
    return (_COSINES[direction] * right + _COSINES[(direction - 4) & 15] * down) >> _POINT


@inline
def _blend(start: int, end: int, t: int) -> int:
    """Ease from start to end by 6t⁵ - 15t⁴ + 10t³, which leaves no crease at the lattice."""
    eased = (t * t * t >> 2 * _POINT) * ((t * (6 * t - 15 * _UNIT) >> _POINT) + 10 * _UNIT)
    return start + ((end - start) * eased >> 2 * _POINT)


@kernel
def lay_on_spiral(
    free: Boards,
    mines: int,
    arms: int,
    pitch: int,
    jitter: int,
    key: Words,
    indices: Integers,
    attempts: Integers,
) -> Boards:
    """Deal boards on a spiral. A cell's phase, like `jitter`, is in units of the pitch."""
    rows, cols = free.shape
    boards = np.empty((len(indices), rows, cols), np.bool_)
    state, heights = np.empty(STATE_WORDS, np.uint64), np.empty((rows, cols), np.int64)
    phases = np.empty((rows, cols), np.int64)
    for row in range(rows):
        for col in range(cols):
            y, x = 2 * row + 1 - rows, 2 * col + 1 - cols  # In half cells, from the centre.
            radius = _square_root((y * y + x * x) << 8) << (_POINT - 5)
            phases[row, col] = (radius << _POINT) // pitch - arms * _turns(y, x)
    for number in range(len(boards)):
        start_stream(state, key, indices[number], attempts[number])
        turn = below(state, _UNIT)
        for cell in range(heights.size):
            heights.flat[cell] = -abs(((phases.flat[cell] + turn) & (_UNIT - 1)) - _UNIT // 2)
        _take_highest(heights, max(jitter, 1), free, mines, state, boards[number])
    return boards


@inline
def _square_root(number: int) -> int:
    root = 0
    for place in range(30, -1, -1):
        trial = root | 1 << place
        root = trial if trial * trial <= number else root
    return root


@inline
def _turns(y: int, x: int) -> int:
    """Give the angle of a point, in turns."""
    z = (min(abs(y), abs(x)) << _POINT) // max(abs(y), abs(x), 1)
    angle = z // 8 + (_ARCTAN_BULGE * z * (_UNIT - z) >> 2 * _POINT)
    angle = _UNIT // 4 - angle if abs(y) > abs(x) else angle
    angle = _UNIT // 2 - angle if x < 0 else angle
    return -angle if y < 0 else angle


@kernel
def _take_highest(
    heights: Integers, spread: int, free: Boards, mines: int, state: Words, board: Boards
) -> None:
    """Add a uniform draw below `spread` to each free cell, and mine the highest."""
    cells = np.flatnonzero(free)
    scores = np.empty(len(cells), np.int64)
    for at, cell in enumerate(cells):
        score = (heights.flat[cell] << _FINE) + below(state, spread << _FINE)
        scores[at] = score * MAX_CELLS + cell  # No two are equal, so exactly `mines` are taken.
    board[:] = False
    if mines:
        for score in np.partition(scores, len(cells) - mines)[len(cells) - mines :]:
            board.flat[score & (MAX_CELLS - 1)] = True
