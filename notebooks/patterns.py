"""The smallest patterns that no clue can settle, listed by brute force, for notebook 11."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Cells = frozenset[tuple[int, int]]

# The borders that a pattern touches in each place.
BORDERS = {"corner": ["top", "left"], "edge": ["top"], "bulk": []}

_WINDOW = 4  # The two layouts of an ambiguity differ within a square of this side,
_MOST_MOVED = 3  # and in at most so many mines.


class Ambiguity(NamedTuple):
    """Mines, and safe cells to which some of them could move without changing any other clue.

    Cells count from the top left of those that differ, which touches the border if the place does.
    """

    place: str
    mines: Cells
    moved: Cells
    safe: Cells

    def expected(self, side: int, density: float) -> float:
        """Give the mean number of copies on a square board with independent mines."""
        height, width = np.max([*self.moved, *self.safe], axis=0) + 1
        along, down = side - width - 1, side - height - 1
        copies = {"corner": 4, "edge": 4 * along, "bulk": along * down}[self.place]
        return copies * density ** len(self.mines) * (1 - density) ** len(self.safe)

    def holds(self, other: "Ambiguity") -> bool:
        """Tell whether a board with this pattern has the other one too."""
        return other.mines <= self.mines and other.safe <= self.safe


def ambiguities(place: str) -> list[Ambiguity]:
    """List the ambiguous patterns with the fewest mines in a place, and those with one more."""
    moves = np.pad(_moves(), [(0, 0), (1, 1), (1, 1)])
    change_of_clue = ndimage.convolve(moves, np.ones((1, 3, 3), np.int8), mode="constant")

    # A cell whose clue would tell the two layouts apart must be a mine, or lie past the border.
    mines = (moves > 0) | ((moves == 0) & (change_of_clue != 0))
    if "top" in BORDERS[place]:
        mines[:, 0, :] = False
    if "left" in BORDERS[place]:
        mines[:, :, 0] = False

    sizes = mines.sum(axis=(1, 2))
    small = np.flatnonzero(sizes <= sizes.min() + 1)
    found: list[Ambiguity] = []
    for at in small[np.argsort(sizes[small], kind="stable")]:
        new = Ambiguity(place, _cells(mines[at]), _cells(moves[at] > 0), _cells(moves[at] < 0))
        if not any(new.holds(old) for old in found):
            found.append(new)
    return found


def _moves() -> NDArray[np.int8]:
    """List each way to take some mines (+1) to other cells (-1), touching the top and the left."""
    cells, grids = range(_WINDOW**2), []
    for count in range(1, _MOST_MOVED + 1):
        choices = itertools.combinations(cells, count)
        subsets = np.array([np.isin(cells, choice) for choice in choices], np.int8)
        old, new = np.nonzero(subsets @ subsets.T == 0)  # The pairs that share no cell.
        grids.append((subsets[old] - subsets[new]).reshape(-1, _WINDOW, _WINDOW))
    moves = np.concatenate(grids)
    return moves[moves[:, 0, :].any(axis=1) & moves[:, :, 0].any(axis=1)]


def _cells(padded: NDArray[np.bool_]) -> Cells:
    return frozenset((row - 1, col - 1) for row, col in np.argwhere(padded).tolist())
