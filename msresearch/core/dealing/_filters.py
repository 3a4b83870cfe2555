"""Filters: a board is the first of its attempts that passes them all.

Limits count attempts, never seconds, so whether a board can be dealt is the same everywhere.
Only `no_guess` needs the solver, and only an error the stored results. Each is imported then.
"""

import numpy as np

from msresearch.core._boards import UNDECIDED, Boards, Integers
from msresearch.core.dealing._ensemble import Ensemble
from msresearch.core.dealing._first_click import MOST_SHOWN, neighbours
from msresearch.core.dealing._placements import Symmetric, Uniform
from msresearch.core.dealing._placing import place
from msresearch.core.kernels.packed import Packed, pack, pick
from msresearch.core.kernels.seeds import stream_key
from msresearch.core.metrics._census import census

# What one board may cost before its request counts as unreachable: a few seconds of each step,
# in cells. Small boards are charged as if they had _LEAST_CELLS.
_DEALT_CELLS = 2**33
_SOLVED_CELLS = 2**27
_REPAIRED_CELLS = 2**16
_LEAST_CELLS = 256
_CHEAP_REPAIR_CELLS = 1024
_LEAST_TRIES = 3
_LARGE_CELLS, _LARGE_COST = 1024, 8  # A large board can have many holes, which are slow to count.

_ROUND_CELLS = 2**23

# What became of an attempt, unless it is UNDECIDED. _FAILED never reached the solver, and a repair
# that works but leaves the 3BV out of range is charged less than one that is given up.
_FAILED, _UNSOLVED, _REPAIRED_IN_VAIN, _PASSED = range(4)
_SOLVER_COST = np.array([0, 8, 1, 0])


def deal_filtered(ensemble: Ensemble, seed: int, indices: Integers) -> tuple[Boards, Integers]:
    """Deal boards that pass the filters, and count the attempts that each took."""
    boards = np.empty((len(indices), *ensemble.level.shape), bool)
    attempts, first = np.empty_like(indices), 0
    # One board goes first, and groups then grow: an unreachable request fails at its cost alone.
    while first < len(indices):
        group = slice(first, 16 * first + 1)
        _search(ensemble, seed, indices[group], boards[group], attempts[group])
        first = group.stop
    return boards, attempts


def _search(
    ensemble: Ensemble, seed: int, indices: Integers, boards: Boards, attempts: Integers
) -> None:
    most_deals, most_solves = _limits(ensemble)
    pending, solves, tried = np.arange(len(indices)), np.zeros(len(indices), np.int64), 0
    while len(pending):
        # Boards that are slow to pass get several attempts per round, though some are wasted.
        room = _ROUND_CELLS // (ensemble.level.cells * len(pending))
        width = max(min(tried // 4, room, most_deals - tried), 1)
        numbers = np.tile(np.arange(tried + 1, tried + width + 1), len(pending))
        verdicts, passed = _try(ensemble, seed, np.repeat(indices[pending], width), numbers)
        place_in_passed = np.cumsum(verdicts == _PASSED) - 1
        verdicts = verdicts.reshape(len(pending), width)
        spent = solves[pending, None] + np.cumsum(_SOLVER_COST[verdicts], axis=1)
        ends = (
            (verdicts == _PASSED)
            | (verdicts == UNDECIDED)
            | (spent >= most_solves * _SOLVER_COST[_UNSOLVED])
        )
        ends[:, -1] |= tried + width >= most_deals
        rows = np.flatnonzero(ends.any(axis=1))
        columns = ends[rows].argmax(axis=1)
        if (failed := verdicts[rows, columns] != _PASSED).any():
            row, column = rows[failed][0], columns[failed][0]
            index, count = indices[pending[row]], tried + column + 1
            raise _give_up(ensemble, seed, index, count, verdicts[row, column] == UNDECIDED)
        boards[pending[rows]] = passed[place_in_passed[rows * width + columns]]
        attempts[pending[rows]] = tried + columns + 1
        solves[pending] = spent[:, -1]
        pending, tried = np.delete(pending, rows), tried + width


def _limits(ensemble: Ensemble) -> tuple[int, int]:
    """Give the most attempts at one board, and the most of them that may reach the solver."""
    level = ensemble.level
    cells = max(level.cells, _LEAST_CELLS)
    cost = max(ensemble.placement._cost, _LARGE_COST if cells >= _LARGE_CELLS else 1)
    solves = _SOLVED_CELLS // cells
    if ensemble.no_guess == "repair":  # A larger board takes more moves, and each move costs more.
        solves = _REPAIRED_CELLS // cells // max(cells // _CHEAP_REPAIR_CELLS, 1)
    return max(_DEALT_CELLS // (cells * cost), _LEAST_TRIES), max(solves, _LEAST_TRIES)


def _try(
    ensemble: Ensemble, seed: int, indices: Integers, attempts: Integers
) -> tuple[Integers, Boards]:
    """Deal attempts and judge them, cheapest filter first. Return verdicts, and what passed."""
    packed = place(ensemble, stream_key(seed, str(ensemble)), indices, attempts)
    repairs = ensemble.no_guess == "repair"
    kept = np.arange(packed.n) if repairs else np.flatnonzero(_in_range(ensemble, packed))
    boards = pick(packed, kept)
    beside = neighbours(ensemble.level, ensemble.start)
    if ensemble._filters_start:
        shown = boards.reshape(-1, ensemble.level.cells)[:, beside].sum(axis=1)
        fits = (shown <= MOST_SHOWN[ensemble.first_click]) & ~boards[:, *ensemble.start]
        kept, boards = kept[fits], boards[fits]
    verdicts = np.full(packed.n, _FAILED)
    if repairs:
        from msresearch.solver.deducing._repair import repair_boards

        fixed = np.zeros(ensemble.level.shape, bool)
        fixed[ensemble.start], fixed.flat[beside] = True, ensemble.first_click in ("low", "opening")
        draws = stream_key(seed, f"repair {ensemble}"), indices[kept], attempts[kept]
        solved = repair_boards(boards, ensemble.start, ensemble.logic, fixed, *draws)
        fits = _in_range(ensemble, pack(boards))
        verdicts[kept] = np.select([~solved, ~fits], [_UNSOLVED, _REPAIRED_IN_VAIN], _PASSED)
    elif ensemble.no_guess:
        from msresearch.solver.deducing._solvable import solve_boards

        answer = solve_boards(boards, ensemble.start, ensemble.logic)["solved"]
        verdicts[kept] = np.select([answer == 0, answer == 1], [_UNSOLVED, _PASSED], UNDECIDED)
    else:
        verdicts[kept] = _PASSED
    return verdicts, boards[verdicts[kept] == _PASSED]


def _in_range(ensemble: Ensemble, packed: Packed) -> Boards:
    if ensemble.bbbv_range is None:
        return np.ones(packed.n, bool)
    bbbv, (low, high) = census(packed).bbbv, _bounds(ensemble)
    return (low <= bbbv) & (bbbv <= high)


def _bounds(ensemble: Ensemble) -> tuple[int, int]:
    low, high = ensemble.bbbv_range or (None, None)
    return low or 0, ensemble.level.cells if high is None else high


def _give_up(ensemble: Ensemble, seed: int, index: int, tried: int, undecided: bool) -> ValueError:
    board = f"board {index} of {ensemble} (seed {seed})"
    if undecided:
        from msresearch.solver._names import WorkLimitError

        return WorkLimitError(
            f"attempt {tried:,} at {board} passed the solver's work limit, so it can be neither "
            "kept nor discarded; use a smaller board or a weaker logic"
        )
    wanted, advice = [], []
    if ensemble.bbbv_range:
        wanted.append("had a 3BV from {} to {}".format(*_bounds(ensemble)))
        advice.append("a wider bbbv_range")
    if ensemble.no_guess:
        done = "was" if ensemble.no_guess == "reject" else "could be made"
        wanted.append(f"{done} solvable without a guess from {ensemble.start}")
        may_repair = ensemble.no_guess == "reject" and not isinstance(ensemble.placement, Symmetric)
        advice.append("no_guess='repair'" if may_repair else "fewer mines")
    if ensemble._filters_start:
        wanted.append(f"showed at most {MOST_SHOWN[ensemble.first_click]} at a safe start")
        advice.append("first_click='opening'" if ensemble.placement._meets else "another start")
    rarity = "Such boards are too rare to deal, if there are any"
    if ensemble.bbbv_range and not ensemble.no_guess and ensemble.placement == Uniform():
        from msresearch.runs.sampling._rarity import range_in_words

        rarity = range_in_words(ensemble.level, *_bounds(ensemble))
    return ValueError(
        f"gave up on {board}: none of {tried:,} attempts {' and '.join(wanted)}. "
        f"{rarity}. Otherwise try {' or '.join(advice)}"
    )
