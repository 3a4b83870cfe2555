"""The built-in metrics by name: those of a board, and those that an extension offers.

Listing them imports no kernel, so a stored run opens without the compiler.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from msresearch.core.metrics._batch import Batch


class BuiltIn(NamedTuple):
    """How a named metric is read off a batch of boards, and what its values are."""

    compute: Callable[[Batch], Any]
    is_share: bool = False  # Whether its only values are 0 and 1.
    may_be_undecided: bool = False
    most: int = 0  # What an undecided board could have, if not the number of cells.
    version: int = 1  # Raise it when the metric's values change: stored runs are keyed by it.
    is_uniform: bool = False  # Whether it has a meaning only on uniform boards.


OF_A_BOARD = {
    "bbbv": BuiltIn(lambda batch: batch.census().bbbv),
    "openings": BuiltIn(lambda batch: batch.census().openings),
    "isolated": BuiltIn(lambda batch: batch.census().isolated),
    "holes": BuiltIn(lambda batch: batch.census().holes),
    "islands": BuiltIn(lambda batch: batch.islands()),
    "cascade": BuiltIn(lambda batch: batch.cascade()),
    "largest_opening": BuiltIn(lambda batch: batch.openings()["largest_opening"]),
    "largest_opening:percent": BuiltIn(lambda batch: batch.openings()["percent"]),
    "spans": BuiltIn(lambda batch: batch.labelled().spans, is_share=True),
    "opening_sizes": BuiltIn(lambda batch: batch.openings()["opening_sizes"]),
    "mine_map": BuiltIn(lambda batch: batch.mine_map()),
    "attempts": BuiltIn(lambda batch: batch.attempts()),
    "zini": BuiltIn(lambda batch: batch.zini()),
    "zini:8way": BuiltIn(lambda batch: batch.zini_8way()),
    "clue_counts": BuiltIn(lambda batch: batch.clue_counts()[:, :-1]),
    "highest_clue": BuiltIn(lambda batch: batch.clue_counts()[:, -1]),
    "touching_pairs": BuiltIn(lambda batch: batch.touching_pairs()),
}

# Each has a table METRICS like the one above. They are imported when that one lacks a name.
_EXTENSIONS = ["msresearch.solver._metrics"]


def find_built_in(name: str) -> BuiltIn | None:
    """Look up a metric by its name."""
    return OF_A_BOARD.get(name) or all_built_in().get(name)


def all_built_in() -> dict[str, BuiltIn]:
    """List the metrics of a board and of every extension."""
    metrics = dict(OF_A_BOARD)
    for extension in _EXTENSIONS:
        metrics |= importlib.import_module(extension).METRICS
    return metrics
