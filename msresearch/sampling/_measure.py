"""Measuring boards: the work behind each metric, done once for all the metrics that share it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from msresearch._boards import UNDECIDED, Boards, Cell, Integers, as_boards, as_cell, stacked
from msresearch._checks import as_integers
from msresearch._kernels.packed import Packed, chunks, pack, unpack
from msresearch.metrics import _groups
from msresearch.metrics._census import Census, census
from msresearch.metrics._clues import count_clues
from msresearch.metrics._zini import count_zini, count_zini_8way
from msresearch.sampling._metric import BUILT_IN, DEFAULT_METRICS, Metric, MetricsLike, as_metrics
from msresearch.solver._batch import play_boards, solve_boards
from msresearch.solver._names import FIFTY_FIFTIES, WALL, Strategy, WorkLimitError
from msresearch.solver._reach import free_reach_boards, reach_boards

Values = NDArray[np.integer[Any]]


class Batch:
    """Boards being measured, the first of which has the index `first`."""

    def __init__(
        self,
        packed: Packed,
        start: Cell,
        metrics: Sequence[Metric],
        first: int = 0,
        attempts: Integers | None = None,
    ) -> None:
        self.packed, self.start, self._first, self._attempts = packed, start, first, attempts
        self._metrics = metrics
        self._done: dict[Any, Any] = {}

    def measure(self, metric: Metric) -> Values:
        """Give one integer per board, or for a tally one row of integers per board."""
        if callable(metric.function):
            start = {"start": self.start} if metric._takes_start else {}
            returned = metric.function(unpack(self.packed), **start)
            return as_integers(returned, metric.name, self.packed.n, "board", ndim=2)
        if metric.strategy:
            return self.games(metric.strategy)[metric.function]
        return BUILT_IN[metric.function].compute(self)

    @property
    def boards(self) -> Boards:
        return self._once("boards", lambda: unpack(self.packed))

    @property
    def attempts(self) -> Integers:
        if self._attempts is None:
            raise ValueError("attempts belongs to the dealing, not to a board: get it from sample")
        return self._attempts

    def census(self) -> Census:
        return self._once("census", lambda: census(self.packed))

    def openings(self) -> dict[str, Integers]:
        return self._once("openings", lambda: _groups.measure_openings(self.packed))

    def islands(self) -> Integers:
        return _groups.count_islands(self.packed)

    def cascade(self) -> Integers:
        return _groups.count_cascade(self.packed, self.start)

    def zini(self) -> Integers:
        return count_zini(self.boards)

    def zini_8way(self) -> Integers:
        return count_zini_8way(self.boards)

    def clue_counts(self) -> Integers:
        return self._once("clues", lambda: count_clues(self.packed))

    def touching_pairs(self) -> Integers:
        above, below = self.boards[:, :-1], self.boards[:, 1:]
        pairs = [above & below, self.boards[..., :-1] & self.boards[..., 1:]]
        pairs += [above[..., :-1] & below[..., 1:], above[..., 1:] & below[..., :-1]]
        return np.sum([each.sum(axis=(1, 2)) for each in pairs], axis=0)

    def deduced(self, logic: str) -> dict[str, Integers]:
        return self._once(logic, lambda: solve_boards(self.boards, self.start, logic))

    def reach(self, logic: str) -> Integers:
        return reach_boards(self.packed, self.start, logic)

    def free_reach(self, logic: str) -> Integers:
        return free_reach_boards(self.boards, self.start, logic)

    def ceiling(self) -> Integers:
        from msresearch.solver._ceiling import ceiling_boards

        return ceiling_boards(self.boards, self.start)

    def fifty_fifty(self) -> Boards:
        """Tell which boards hold a pair or a box that no clue can settle, away from the start."""
        rows, cols = self.boards.shape[1:]
        kinds = np.pad(self.boards.view("i1"), [(0, 0), (2, 2), (2, 2)], constant_values=WALL)
        kinds[:, self.start[0] + 2, self.start[1] + 2] = -1
        found = np.zeros(self.boards.shape, bool)
        for shape in FIFTY_FIFTIES:
            fits = np.ones_like(found)
            for down, right, role in shape:
                near = kinds[:, 2 + down : 2 + down + rows, 2 + right : 2 + right + cols]
                fits &= near == role if role != WALL else near > 0
            found |= fits
        return found.any(axis=(1, 2)).view("i1")

    def games(self, strategy: str | Strategy) -> dict[str, Integers]:
        play_on = any(
            (each.strategy or each.function.partition(":")[2] or "safest") == strategy
            for each in self._metrics
            if isinstance(each.function, str) and each.function.startswith("guesses_needed")
        )
        arguments = self.boards, self.start, strategy
        key = strategy if isinstance(strategy, str) else id(strategy)
        return self._once(key, lambda: play_boards(*arguments, play_on=play_on, first=self._first))

    def _once(self, key: Any, work: Callable[[], Any]) -> Any:
        if key not in self._done:
            self._done[key] = work()
        return self._done[key]


def measure(
    boards: ArrayLike, metrics: MetricsLike = DEFAULT_METRICS, *, start: Cell = (0, 0)
) -> pd.DataFrame:
    """Measure boards: one row per board, in the batch's reading order, and one column per metric.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.
    metrics
        Names, which `Metric` lists; `Metric` objects; or a dict from a name to your own function
        of an (n, rows, cols) bool array. A tally gets one column per bin.
    start
        The first click, for the metrics that have one.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.measure([[0, 0, 1, 0]], ["bbbv", "cascade", {"mines": lambda b: b.sum(axis=(1, 2))}])
       bbbv  cascade  mines
    0     2        2      1
    """
    stack, wanted = stacked(as_boards(boards)), as_metrics(metrics)
    start, parts = as_cell(start, stack.shape), {metric.name: list[Values]() for metric in wanted}
    # Kernels take a chunk at a time, so that Ctrl-C is heard. A user's function takes all at once.
    pieces = [(piece, False) for piece in chunks(stack[:1].size, 0, len(stack))]
    for (first, stop), own in pieces + [((0, len(stack)), True)] * bool(pieces):
        if now := [metric for metric in wanted if callable(metric.function) == own]:
            batch = Batch(pack(stack[first:stop]), start, now, first)
            for metric in now:
                parts[metric.name].append(batch.measure(metric))
    columns: dict[str, Values] = {}
    for metric in wanted:
        values = np.concatenate(parts[metric.name] or [np.empty(0, int)]).astype(np.int64)
        if metric._built_in and (values == UNDECIDED).any():
            raise WorkLimitError(f"a board passed the solver's work limit for {metric.name!r}")
        bins = {
            f"{metric.name}[{at}]": x for at, x in enumerate(values.T if values.ndim > 1 else ())
        }
        if taken := bins.keys() & parts.keys():
            raise ValueError(
                f"the name {min(taken)!r} is taken by a bin of the tally {metric.name!r}"
            )
        columns |= bins or {metric.name: values}
    return pd.DataFrame(columns)
