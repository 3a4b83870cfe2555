"""Which levels the scan can count, judged before any work is done."""

import math

from msresearch.core._level import Level
from msresearch.exact._profiles import LAG

_MAX_SECONDS = 15 * 60
_MAX_BYTES = 2 * 10**9
_MAX_LAYOUTS = 2**63 - 1

# Rough fits to measured scans. They run high for crowded boards.
_PROFILES_AT_NO_WIDTH, _GROWTH_PER_COLUMN = 1.8, 2.81
_SECONDS_PER_STEP = 3e-5
_SECONDS_PER_COLUMN, _SECONDS_PER_MINE = 3e-9, 8e-9  # For one profile in one step.
_BYTES_PER_COLUMN, _BYTES_PER_SQUARED_MINE = 20, 14  # For one profile.
_WIDEST_ESTIMATE = 200  # Past this the estimates would overflow, and are huge already.


def check_limits(level: Level) -> None:
    """Refuse a level whose counts would take too long or too much memory, or would overflow."""
    seconds, memory = _cost(level)
    digits = _log_layouts(level) / math.log(10)
    if seconds > _MAX_SECONDS or memory > _MAX_BYTES:
        reason = (
            f"counting them would take roughly {_rounded(seconds / 60)} CPU minutes and "
            f"{_rounded(memory / 1e9)} GB of memory (the limits are {_MAX_SECONDS // 60} and "
            f"{_MAX_BYTES / 1e9:g})"
        )
    elif math.comb(level.cells, level.mines) > _MAX_LAYOUTS:
        reason = "counts are 64-bit integers, which end near 10^19"
    else:
        return
    raise ValueError(
        f"the exact distribution of {level} is out of reach: it has about 10^{digits:.0f} layouts; "
        f"{reason}. Use ms.sample for the bulk of the distribution and ms.tails for its far tails"
    )


def _rounded(estimate: float) -> str:
    return f"{float(f'{estimate:.2g}'):,g}"


def _log_layouts(level: Level) -> float:
    safe = level.cells - level.mines
    return math.lgamma(level.cells + 1) - math.lgamma(level.mines + 1) - math.lgamma(safe + 1)


def _cost(level: Level) -> tuple[float, float]:
    """Estimate the CPU seconds of all pieces, and the bytes that the largest needs."""
    width, length = sorted(level.shape)
    safe = level.cells - level.mines
    scarce = min(level.mines, safe)  # Whichever are fewer bound the variety of layouts.
    pieces = (scarce // 2 + 1) * (1 + level.cells % 2)
    # On a crowded board it takes three safe cells in a row to leave a mark on a profile.
    profiles = _profiles(width, marks=min(level.mines, safe // 3))
    per_step = _SECONDS_PER_STEP + profiles * (
        _SECONDS_PER_COLUMN * width + _SECONDS_PER_MINE * scarce
    )
    memory = profiles * (_BYTES_PER_COLUMN * width + _BYTES_PER_SQUARED_MINE * scarce**2)
    return pieces * (width + LAG) * (length + LAG) * per_step, memory


def _profiles(width: int, marks: int) -> float:
    """Estimate the most profiles at once: all there are, or all that a few mines can make."""
    every = _PROFILES_AT_NO_WIDTH * _GROWTH_PER_COLUMN ** min(width, _WIDEST_ESTIMATE)
    places = 3 * width  # A profile remembers about three rows.
    return min(every, sum(math.comb(places, k) for k in range(min(marks, _WIDEST_ESTIMATE) + 1)))
