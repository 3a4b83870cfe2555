"""How many safe cells show each number: the neighbours of 64 cells are added at once, in binary."""

import numpy as np

from msresearch.core._boards import Integers
from msresearch.core.kernels.bits import WORD_BITS, ZERO, Words, popcount
from msresearch.core.kernels.jit import filling_kernel
from msresearch.core.kernels.lanes import LANES
from msresearch.core.kernels.packed import Packed
from msresearch.core.metrics._planes import BitPlanes, new_planes, window


def count_clues(packed: Packed) -> Integers:
    """Give, for each board, its safe cells that show 0 to 8, and then the highest number shown."""
    counts = np.zeros((packed.n, 10), np.int64)
    _count(packed.words, new_planes(packed.rows, packed.cols), counts)
    return counts


@filling_kernel
def _count(words: Words, planes: BitPlanes, counts: Integers) -> None:
    for board in range(len(counts)):
        for w in range(planes.mines.size):
            planes.mines[w] = words[board // LANES, w, board % LANES]
        for w in range(planes.mines.size):
            ones = twos = fours = eights = ZERO
            for down in range(-1, 2):
                first = w * WORD_BITS + down * planes.cols
                left = window(planes.mines, first - 1) & planes.has_left[w]
                right = window(planes.mines, first + 1) & planes.has_right[w]
                for near in left, window(planes.mines, first), right:
                    carry, ones = ones & near, ones ^ near
                    carry, twos = twos & carry, twos ^ carry
                    eights, fours = eights | (fours & carry), fours ^ carry
            safe = planes.inside[w] & ~planes.mines[w]
            counts[board, 8] += popcount(safe & eights)
            for number in range(8):
                cells = (ones if number & 1 else ~ones) & (twos if number & 2 else ~twos)
                counts[board, number] += popcount(
                    safe & cells & (fours if number & 4 else ~fours) & ~eights
                )
        for number in range(9):
            counts[board, 9] = number if counts[board, number] else counts[board, 9]
