"""Small patterns of mines on the infinite lattice, listed by brute force, for notebook 04."""

import itertools
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import ndimage

PLACES = {"corner": (True, True), "edge": (True, False), "bulk": (False, False)}
_WINDOW = 4  # The two layouts of an ambiguity differ within a square of this side,
_MOST_MOVED = 3  # and in at most so many mines.

# Two mines share a piece of background if their 3x3 blocks overlap or meet along a side.
_JOINED = [x for x in itertools.product(range(-3, 4), repeat=2) if 0 < abs(x[0]) + abs(x[1]) < 6]


class Ambiguity(NamedTuple):
    """Mines, and safe cells to which some of them could move without changing any other clue.

    Cells count from the top left of those that differ, which touches the border if the place does.
    """

    place: str
    mines: frozenset
    moved: frozenset
    safe: frozenset

    def expected(self, side, density):
        """Give the mean number of copies on a square board with independent mines."""
        height, width = np.max([*self.moved, *self.safe], axis=0) + 1
        along, down = side - width - 1, side - height - 1
        copies = {"corner": 4, "edge": 4 * along, "bulk": along * down}[self.place]
        return copies * density ** len(self.mines) * (1 - density) ** len(self.safe)


def ambiguities(place):
    """List the ambiguous patterns with the fewest mines in a place, and those with one more."""
    changes = np.pad(_changes(), [(0, 0), (1, 1), (1, 1)])
    clues = ndimage.convolve(changes, np.ones((1, 3, 3), np.int8), mode="constant")
    mines = (changes > 0) | ((changes == 0) & (clues != 0))  # A cell whose clue would differ.
    mines[:, 0] &= not PLACES[place][0]
    mines[:, :, 0] &= not PLACES[place][1]
    counts, found = mines.sum(axis=(1, 2)), []
    for at in sorted(np.flatnonzero(counts <= counts.min() + 1), key=counts.__getitem__):
        masks = mines[at], changes[at] > 0, changes[at] < 0
        new = Ambiguity(place, *(frozenset(map(tuple, (np.argwhere(x) - 1).tolist())) for x in masks))
        if not any(old.mines <= new.mines and old.safe <= new.safe for old in found):
            found.append(new)
    return found


def _changes():
    """List each way to take some mines (+1) to other cells (-1), touching the top and the left."""
    cells, grids = range(_WINDOW**2), []
    for count in range(1, _MOST_MOVED + 1):
        subsets = np.array([np.isin(cells, x) for x in itertools.combinations(cells, count)], np.int8)
        old, new = np.nonzero(subsets @ subsets.T == 0)
        grids.append((subsets[old] - subsets[new]).reshape(-1, _WINDOW, _WINDOW))
    grids = np.concatenate(grids)
    return grids[grids[:, 0].any(axis=1) & grids[:, :, 0].any(axis=1)]


def hole_terms(most):
    """Count the holes of up to `most` mines, by their mines and the cells that must be safe.

    With q = 1 - density, holes per cell are the sum of count * density**mines * q**safe.
    """
    terms, shapes = Counter(), {frozenset([(0, 0)])}
    for mines in range(1, most + 1):
        rims = {x: {(r + y, c + z) for r, c in x for y, z in _JOINED} - x for x in shapes}
        terms.update((mines, len(rim)) for rim in rims.values())
        if mines < most:
            shapes = {_from_origin(x | {cell}) for x, rim in rims.items() for cell in rim}
    return dict(sorted(terms.items()))


def _from_origin(cells):
    top, left = min(cells)
    return frozenset((row - top, col - left) for row, col in cells)
