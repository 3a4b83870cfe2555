"""Where a 3BV stands among the uniform boards of its level."""

import functools
import math
from typing import Any

from msresearch._level import Level
from msresearch.results._estimate import Estimate
from msresearch.results._shares import Shares
from msresearch.results._tails import Tails
from msresearch.sampling._sample import sample
from msresearch.store._loading import load, stored

_BRIEF_SEED = 0
_BRIEF_CELLS, _BRIEF_BOARDS = 2**28, range(20, 10**6 + 1)
_ENOUGH_HITS = 10_000  # With fewer, the chains of the far tails are the more precise.


@functools.lru_cache(maxsize=4096)
def rarity(level: Level, bbbv: int) -> dict[str, Any]:
    """Give the percentile of a 3BV, and how rare it is to be as far out on its side."""
    rows, cols = sorted(level.shape)  # A board on its side has the same 3BV.
    bulk, tails = _references(Level(rows=rows, cols=cols, mines=level.mines))
    below, above = bulk.probability(high=bbbv), bulk.probability(low=bbbv)
    side, share = ("low", below) if below.value <= above.value else ("high", above)
    basis = f"{bulk.n:,} sampled boards, seed {bulk.seed}"
    bound = share.value == 0
    if bulk.exact:
        basis = f"all {bulk.n:,} layouts, exactly"
    elif tails and share.value * bulk.n < _ENOUGH_HITS:
        basis = f"multicanonical sampling of 3BV {tails.low} to {tails.high}, seed {tails.seed}"
        nearest = min(max(bbbv, tails.low), tails.high)
        bound = nearest != bbbv
        if side == "low":
            share = tails.probability(high=nearest)
            below = Estimate(0.0, 0.0, share.high) if bound else share
        else:
            share = tails.probability(low=nearest)
            below = tails.probability(high=min(bbbv, tails.high - 1))
    return {
        "percentile": 100 * below.value,
        "percentile_low": 100 * below.low,
        "percentile_high": 100 * below.high,
        "side": side,
        "one_in": 1 / (share.high if bound else share.value),
        "one_in_low": 1 / share.high,
        "one_in_high": math.inf if bound else 1 / share.low,
        "one_in_is_bound": bound,
        "basis": basis,
    }


@functools.lru_cache(maxsize=64)
def _references(level: Level) -> tuple[Shares, Tails | None]:
    """Find the best that is known of a level's uniform boards, sampling them if need be."""
    n = min(max(_BRIEF_CELLS // level.cells, _BRIEF_BOARDS[0]), _BRIEF_BOARDS[-1])
    runs = stored()
    runs = runs[(runs.ensemble == str(level)) & runs.metrics.map(lambda held: "bbbv" in held)]
    kinds = set(runs.kind[(runs.kind != "sample") | (runs.n > n)])
    if "exact" in kinds:
        return load(level, metrics="bbbv", kind="exact"), None
    if "sample" in kinds:
        tails = load(level, metrics="bbbv", kind="tails") if "tails" in kinds else None
        return load(level, metrics="bbbv")["bbbv"], tails
    return sample(level, n, seed=_BRIEF_SEED, metrics="bbbv", progress=False)["bbbv"], None
