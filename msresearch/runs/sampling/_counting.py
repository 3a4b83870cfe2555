"""Dealing, measuring and counting a range of boards, and adding such counts."""

import functools
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import UNDECIDED
from msresearch.core.dealing._deal import deal
from msresearch.core.dealing._ensemble import Ensemble
from msresearch.core.kernels.packed import chunks
from msresearch.core.kernels.random import mix
from msresearch.core.metrics._batch import Batch
from msresearch.core.metrics._metric import Metric
from msresearch.runs.results._run import Extremes, Sums
from msresearch.runs.sampling._counts import PartialCounts, block_of, group_names
from msresearch.runs.sampling._tables import count_columns, merge_tables

Values = NDArray[np.integer[Any]]

MAX_JOINT_ROWS = 200_000
MAX_DISTINCT_VALUES = 1_000_000


def timed_count(
    ensemble: Ensemble,
    seed: int,
    metrics: Sequence[Metric],
    joint: bool,
    first: int,
    stop: int,
    with_digest: bool,
) -> tuple[Ensemble, PartialCounts, float]:
    """Count the boards from `first` to `stop`, which lie in one block. Give the seconds too."""
    began, parts = time.perf_counter(), []
    questions = [metric._question() for metric in metrics]
    for start, end in chunks(ensemble.level.cells, first, stop):
        try:
            packed, attempts = deal(ensemble, seed, start, end)
            batch = Batch(packed, ensemble.start, questions, start, attempts)
            parts.append(_count_batch(batch, metrics, joint))
        except Exception as error:
            error.add_note(f"It arose in boards {start} to {end - 1} of {ensemble}, seed {seed}.")
            raise
        if parts[-1].tallies:  # They can be large, so they are not left to pile up.
            parts = [merge(parts)]
    counts = merge(parts)
    if with_digest:
        counts.blocks = {block_of(first)[0]: digest(counts)}
    return ensemble, counts, time.perf_counter() - began


def digest(counts: PartialCounts) -> int:
    """Hash counts so that the digest of a sum is the sum of the digests, modulo 2**64."""
    total = 0
    for names, table in counts.tables.items():
        total += _weighted_hash(names, table.values, table.counts.view(np.uint64))
    for name, tally in counts.tallies.items():
        numbers = np.append(tally.totals, tally.undecided)
        words = (numbers % 2**64 if numbers.dtype == object else numbers).astype(np.uint64)
        total += _weighted_hash((name,), np.arange(len(words))[None], words)
    return total % 2**64


def _weighted_hash(names: tuple[str, ...], values: Values, weights: Values) -> int:
    hashes = np.zeros(len(weights), np.uint64)
    for name, column in zip(names, values, strict=True):
        salt = np.uint64(int.from_bytes(name.encode(), "little") % (2**61 - 1))
        hashes = mix.py_func(hashes + salt + column.astype(np.uint64))  # type: ignore[attr-defined]
    return int((hashes * weights).sum())


def _count_batch(batch: Batch, metrics: Sequence[Metric], joint: bool) -> PartialCounts:
    counts, columns = PartialCounts(batch.packed.n), {}
    for metric, question in zip(metrics, batch.questions, strict=True):
        values = question(batch)
        if values.ndim == 2:
            counts.tallies[metric.name] = _sum_tally(values, metric._may_be_undecided)
            continue
        columns[metric.name] = values
        decided = np.ma.masked_equal(values, UNDECIDED) if metric._may_be_undecided else values
        low, high = int(decided.argmin()), int(decided.argmax())
        if decided[low] is not np.ma.masked:
            counts.extremes[metric.name] = Extremes(
                int(values[low]), batch.first + low, int(values[high]), batch.first + high
            )
    for names in group_names(list(columns), joint):
        counts.tables[names] = count_columns(np.array([columns[name] for name in names]))
    return counts


def _sum_tally(values: Values, may_be_undecided: bool) -> Sums:
    decided = values[values[:, 0] != UNDECIDED] if may_be_undecided else values
    peak = max(int(decided.max(initial=0)), -int(decided.min(initial=0)))
    exact: Any = np.int64 if peak**2 * len(decided) < 2**63 else object
    sums = decided.sum(axis=0, dtype=exact)
    is_binary = peak <= 1 and decided.min(initial=0) == 0
    squares = sums if is_binary else np.einsum("ij,ij->j", decided, decided, dtype=exact)
    return Sums(np.array([sums, squares], exact), len(values) - len(decided))


def _joined(first: Extremes, second: Extremes) -> Extremes:
    """Keep the lower low and the higher high; of equal ones, the earlier board."""
    low = min(first, second, key=lambda each: (each.lowest, each.lowest_index))
    high = max(first, second, key=lambda each: (each.highest, -each.highest_index))
    return Extremes(low.lowest, low.lowest_index, high.highest, high.highest_index)


def merge(parts: Sequence[PartialCounts]) -> PartialCounts:
    """Add the parts of ranges that do not overlap."""
    parts = [counts for counts in parts if counts.n]
    if len(parts) == 1:
        return _checked(parts[0])
    total = PartialCounts(sum(counts.n for counts in parts))
    for counts in parts:
        if _layout(counts) != _layout(parts[0]):
            raise ValueError("a metric returned a different number of values for different boards")
        for name, new in counts.extremes.items():
            total.extremes[name] = _joined(total.extremes.get(name, new), new)
        for first, hashed in counts.blocks.items():
            total.blocks[first] = (total.blocks.get(first, 0) + hashed) % 2**64
    for names in parts[0].tables:
        total.tables[names] = merge_tables([counts.tables[names] for counts in parts])
    for name in parts[0].tallies:
        totals, undecided = zip(*(counts.tallies[name] for counts in parts), strict=True)
        fits = sum(int(each[1].max()) for each in totals) < 2**63  # No sum exceeds its squares.
        total.tallies[name] = Sums(
            functools.reduce(np.add, (x if fits else x.astype(object) for x in totals)),
            sum(undecided),
        )
    return _checked(total)


def _layout(counts: PartialCounts) -> dict[str, int]:
    return {name: tally.totals.size for name, tally in counts.tallies.items()}


def _checked(counts: PartialCounts) -> PartialCounts:
    for names, table in counts.tables.items():
        if len(names) > 1 and len(table.counts) > MAX_JOINT_ROWS:
            raise ValueError(
                f"the joint table of {', '.join(names)} has passed {MAX_JOINT_ROWS:,} rows; "
                "pass joint=False to keep each metric's own distribution"
            )
        if len(table.counts) > MAX_DISTINCT_VALUES:
            raise ValueError(
                f"metric {names[0]!r} has over {MAX_DISTINCT_VALUES:,} distinct values; "
                "put it in bins"
            )
    return counts
