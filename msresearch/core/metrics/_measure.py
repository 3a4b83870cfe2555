"""Measuring given boards, one row each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from msresearch.core._boards import UNDECIDED, Boards, Cell, Integers, as_boards, as_cell, stacked
from msresearch.core.kernels.packed import chunks, pack
from msresearch.core.metrics._batch import Batch
from msresearch.core.metrics._metric import DEFAULT_METRICS, Metric, MetricsLike, as_metrics

if TYPE_CHECKING:
    import pandas as pd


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

    Returns
    -------
    pandas.DataFrame
        Integers. A solver's metric is -1 on a board that passed its work limit.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.measure([[0, 0, 1, 0]], ["bbbv", "cascade", {"mines": lambda b: b.sum(axis=(1, 2))}])
       bbbv  cascade  mines
    0     2        2      1
    """
    import pandas as pd

    stack, wanted = stacked(as_boards(boards)), as_metrics(metrics)
    start = as_cell(start, stack.shape)
    if ensemble := getattr(boards, "ensemble", None):  # As a file of boards may state it.
        for metric in wanted:
            metric._check_meaning_on(ensemble)
    if len(stack) == 0:
        return pd.DataFrame({metric.name: np.empty(0, np.int64) for metric in wanted})

    # Kernels take a chunk at a time, so that Ctrl-C is heard. A user's function takes all at once.
    built_in = [metric for metric in wanted if not callable(metric.function)]
    own = [metric for metric in wanted if callable(metric.function)]
    values = _measure_in_parts(stack, start, built_in, list(chunks(stack[0].size, 0, len(stack))))
    values |= _measure_in_parts(stack, start, own, [(0, len(stack))])

    columns: dict[str, Integers] = {}
    for metric in wanted:
        _require_decided(metric, values[metric.name])
        if values[metric.name].ndim == 1:
            columns[metric.name] = values[metric.name]
            continue
        for number, column in enumerate(values[metric.name].T):
            name = f"{metric.name}[{number}]"
            if name in values:
                raise ValueError(
                    f"the name {name!r} is taken by a bin of the tally {metric.name!r}"
                )
            columns[name] = column
    return pd.DataFrame(columns)


def _measure_in_parts(
    stack: Boards, start: Cell, metrics: Sequence[Metric], parts: Sequence[tuple[int, int]]
) -> dict[str, Integers]:
    if not metrics:
        return {}
    questions = {metric.name: metric._question() for metric in metrics}
    answers: dict[str, list[Integers]] = {name: [] for name in questions}
    for first, stop in parts:
        batch = Batch(pack(stack[first:stop]), start, list(questions.values()), first)
        for name, question in questions.items():
            answers[name].append(question(batch))
    return {name: np.concatenate(found).astype(np.int64) for name, found in answers.items()}


def _require_decided(metric: Metric, values: Integers) -> None:
    if metric._may_be_undecided and (values == UNDECIDED).any():
        from msresearch.solver._names import WorkLimitError

        raise WorkLimitError(f"a board passed the solver's work limit for {metric.name!r}")
