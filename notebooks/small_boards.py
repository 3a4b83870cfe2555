"""Perfect play on a small board, and how near each strategy and each ceiling comes to it.

Every layout is played, so the wins are exact. Only a ceiling may be sampled. Notebook 22 reads the
rows that data/perfect_play.csv has. After changing what a row holds, delete that file.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy import stats

import msresearch as ms

Boards = NDArray[np.bool_]

MOST_LAYOUTS = 20_000  # What ms.advise can search.
STRATEGIES = ["safest", "best", "search", "deep"]
CEILINGS = {"ceiling": "ceiling", "ceiling_tight": "ceiling:tight"}  # Each column's metric.

_DRAWS = 6  # Of a ceiling, in a position where it is not exact.


def levels_up_to(longest_side: int) -> list[str]:
    """List the levels whose layouts are few enough to search. None is taller than it is wide."""
    return [
        f"{width}x{height}/{mines}"
        for height, width in itertools.combinations_with_replacement(range(1, longest_side + 1), 2)
        for mines in range(1, width * height)
        if math.comb(width * height, mines) <= MOST_LAYOUTS
    ]


def solve(name: str) -> dict[str, float]:
    """Give a level's row of the table. It has only `layouts` if the search cannot finish."""
    level = ms.Ensemble(name).level
    layouts = math.comb(level.cells, level.mines)
    perfect = ms.advise(np.full(level.shape, ms.COVERED), level.mines)
    if perfect.win is None:
        return {"layouts": layouts}
    start = perfect.move
    row = {"layouts": layouts, "wins": int(perfect.win * layouts)}
    row |= {"first_row": start[0], "first_col": start[1]}

    boards = every_board(level)
    row |= {f"wins_{strategy}": _wins_of(strategy, boards, start) for strategy in STRATEGIES}

    boards = boards[~boards[:, start[0], start[1]]]
    needs_no_guess = ms.solvable(boards, start)
    opened = np.zeros(level.shape, bool)
    opened[start] = True
    groups = list(_by_first_guess(boards[~needs_no_guess], opened, level.mines))
    for column, metric in CEILINGS.items():
        wins, margin = _ceiling_in_layouts(groups, metric, start)
        row[column] = round((wins + needs_no_guess.sum()) / layouts, 6)
        row[f"{column}_margin"] = round(margin / layouts, 6)
    return row


def every_board(level: ms.Level) -> Boards:
    """Lay a level's mines in every way."""
    places = np.array(list(itertools.combinations(range(level.cells), level.mines)))
    boards = np.zeros((len(places), level.cells), bool)
    np.put_along_axis(boards, places, True, axis=1)
    return boards.reshape(-1, *level.shape)


def mean_wins_of_safest(boards: Boards, start: tuple[int, int]) -> Fraction:
    """Count the boards that "safest" wins, on average over the lots by which it settles ties.

    Playing each board once would count its luck too. A set of boards is the bits of an integer.
    """
    clues = ms.clues(boards)
    cells = list(np.ndindex(boards.shape[1:]))
    showing = {
        (row, col): [_as_bits(clues[:, row, col] == clue) for clue in range(9)]
        for row, col in cells
    }
    safe_on = {(row, col): _as_bits(~boards[:, row, col]) for row, col in cells}

    def split(alike: int, cell: tuple[int, int]) -> list[int]:
        """Sort the boards on which a cell is safe by the clue that it shows."""
        return [alike & each for each in showing[cell] if alike & each]

    @functools.cache
    def wins(alike: int) -> Fraction:
        """Count the wins among boards that the player cannot yet tell apart."""
        count = alike.bit_count()
        if count == 1:
            return Fraction(1)
        safety = {cell: (alike & safe_on[cell]).bit_count() for cell in cells}
        for cell in cells:
            if safety[cell] == count and len(groups := split(alike, cell)) > 1:
                return sum(map(wins, groups), Fraction())
        best = max(each for each in safety.values() if each < count)
        guesses = [cell for cell in cells if safety[cell] == best]
        groups = [group for cell in guesses for group in split(alike, cell)]
        return sum(map(wins, groups), Fraction()) / len(guesses)

    return sum(map(wins, split(safe_on[start], start)), Fraction())


def _wins_of(strategy: str, boards: Boards, start: tuple[int, int]) -> float:
    if strategy == "safest":  # No other strategy draws lots.
        return float(mean_wins_of_safest(boards, start))
    return int(ms.play(boards, start, strategy=strategy).won.sum())


def _as_bits(mask: Boards) -> int:
    return int.from_bytes(np.packbits(mask).tobytes())


def _by_first_guess(boards: Boards, opened: Boards, mines: int) -> Iterator[Boards]:
    """Sort boards into groups that look alike when the first guess must be made."""
    if not len(boards):
        return
    views = np.where(opened, ms.clues(boards), ms.COVERED)
    for view in np.unique(views, axis=0):
        alike, safe = boards[(views == view).all(axis=(1, 2))], ms.deduce(view, mines)[0]
        if (safe & ~opened).any():
            yield from _by_first_guess(alike, opened | safe, mines)
        else:
            yield alike


def _ceiling_in_layouts(
    groups: list[Boards], metric: str, start: tuple[int, int]
) -> tuple[float, float]:
    """Give the layouts that a ceiling lets the player win, and the half-width of its 95% interval.

    Within a group, a ceiling differs from board to board only by the noise of its own draws.
    """
    wins = variance = 0.0
    for group in groups:
        values = ms.measure(group[:_DRAWS], metric, start=start)[metric] / 10**6
        wins += len(group) * values.mean()
        if values.nunique() > 1:
            variance += len(group) ** 2 * values.var() / len(values)
    return wins, stats.t.ppf(0.975, _DRAWS - 1) * math.sqrt(variance)
