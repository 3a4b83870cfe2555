"""The metrics that the solver offers by name. Each imports its kernels when it is computed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from msresearch.core._boards import Integers
from msresearch.core.metrics._built_in import BuiltIn
from msresearch.solver._names import (
    ABLATIONS,
    FIFTY_FIFTIES,
    LOGICS,
    MILLION,
    SCORE,
    STRATEGIES,
    WALL,
    Strategy,
)

if TYPE_CHECKING:
    from msresearch.core.metrics._batch import Batch

GAME_METRICS: tuple[str, ...] = SCORE.names or ()


def _deduced(logic: str, entry: str, batch: Batch) -> Integers:
    from msresearch.solver.deducing._solvable import solve_boards

    return batch.once(logic, lambda: solve_boards(batch.boards, batch.start, logic))[entry]


def _reach(logic: str, batch: Batch) -> Integers:
    from msresearch.solver.deducing._reach import reach_boards

    return reach_boards(batch.packed, batch.start, logic)


def _free_reach(logic: str, batch: Batch) -> Integers:
    from msresearch.solver.deducing._reach import free_reach_boards

    return free_reach_boards(batch.boards, batch.start, logic)


def _ceiling(batch: Batch) -> Integers:
    from msresearch.solver.bounding._ceiling import ceiling_boards

    return ceiling_boards(batch.boards, batch.start)


def _tight_ceiling(batch: Batch) -> Integers:
    from msresearch.solver.bounding._tight import tight_ceiling_boards

    return tight_ceiling_boards(batch.boards, batch.start)


def _chance(strategy: str, batch: Batch) -> Integers:
    from msresearch.solver.playing._chances import chance_boards

    return chance_boards(batch.boards, batch.start, strategy)


def _fifty_fifty(batch: Batch) -> Any:
    """Tell which boards hold a pair or a box that no clue can settle, away from the start."""
    rows, cols = batch.boards.shape[1:]
    kinds = np.pad(batch.boards.view(np.int8), [(0, 0), (2, 2), (2, 2)], constant_values=WALL)
    kinds[:, batch.start[0] + 2, batch.start[1] + 2] = -1
    found = np.zeros(batch.boards.shape, bool)
    for shape in FIFTY_FIFTIES:
        fits = np.ones_like(found)
        for down, right, role in shape:
            near = kinds[:, 2 + down : 2 + down + rows, 2 + right : 2 + right + cols]
            fits &= (near > 0) if role == WALL else (near == role)
        found |= fits
    return found.any(axis=(1, 2)).view(np.int8)


@dataclass(frozen=True)
class _Played:
    """One entry of the score of each board's game. All entries share the same games."""

    entry: str
    strategy: str | Strategy

    def __call__(self, batch: Batch) -> Integers:
        from msresearch.solver.playing._play import play_boards

        def play() -> dict[str, Integers]:
            play_on = _Played("guesses_needed", self.strategy) in batch.questions
            return play_boards(
                batch.boards, batch.start, self.strategy, play_on=play_on, first=batch.first
            )

        key = self.strategy if isinstance(self.strategy, str) else id(self.strategy)
        return batch.once(key, play)[self.entry]


def game_metric(entry: str, strategy: str | Strategy) -> BuiltIn:
    """Give a metric of a game, for a built-in strategy or a user's own."""
    return BuiltIn(_Played(entry, strategy), is_share=entry == "won", may_be_undecided=True)


def _deduction_metrics(logic: str) -> dict[str, BuiltIn]:
    solved = partial(_deduced, logic, "solved")
    return {
        "no_guess": BuiltIn(solved, is_share=True, may_be_undecided=True),
        "proved": BuiltIn(partial(_deduced, logic, "proved"), may_be_undecided=True),
        "progress": BuiltIn(partial(_deduced, logic, "progress"), may_be_undecided=True),
        "reach": BuiltIn(partial(_reach, logic), may_be_undecided=True),
        "free_reach": BuiltIn(partial(_free_reach, logic), may_be_undecided=True),
    }


def _game_metrics(strategy: str) -> dict[str, BuiltIn]:
    chance = BuiltIn(partial(_chance, strategy), may_be_undecided=True, most=100, is_uniform=True)
    return {entry: game_metric(entry, strategy) for entry in GAME_METRICS} | {"chance": chance}


def _named_for(variant: str, metrics: dict[str, BuiltIn]) -> dict[str, BuiltIn]:
    return {f"{name}:{variant}": metric for name, metric in metrics.items()}


METRICS = {
    "fifty_fifty": BuiltIn(_fifty_fifty, is_share=True),
    "ceiling": BuiltIn(_ceiling, may_be_undecided=True, most=2 * MILLION, is_uniform=True),
    "ceiling:tight": BuiltIn(
        _tight_ceiling, may_be_undecided=True, most=MILLION + 1, is_uniform=True
    ),
    **_deduction_metrics("full"),
    **_game_metrics("safest"),
}
for _logic in LOGICS:
    METRICS |= _named_for(_logic, _deduction_metrics(_logic))
for _strategy in STRATEGIES + ABLATIONS:
    METRICS |= _named_for(_strategy, _game_metrics(_strategy))
