"""The calls whose results tests/releases keeps, for test_promises.py to hold later code to.

At a release, `python tests/freeze.py` adds any new id and seed. It never changes an older one.
The files in tests/releases/store and tests/releases/boards were written by release 1.
"""

import hashlib
import json
from pathlib import Path

import numpy as np

import msresearch as ms

RELEASES = Path(__file__).parent / "releases"

VIEW = "01??????/01??????/12??????/????????"
OPENING = "first_click=opening start=(3,3)"
ENSEMBLES = [
    "beginner",
    "expert",
    "40x25/200",
    "70x65/900",
    "5x5/24 first_click=windows start=(2,2)",
    *(f"expert first_click={rule} start=(3,4)" for rule in ("safe", "low", "opening", "windows")),
    *(f"30x16/100 placement={name}()" for name in ("PoissonDisk", "Perlin", "Spiral", "Symmetric")),
    f"expert {OPENING} no_guess=reject",
    f"30x16/130 {OPENING} no_guess=repair",
    "expert placement=Independent()",
    "expert bbbv_range=(200,None)",
]


def top_row(boards):
    return (ms.clues(boards)[:, 0] == ms.MINE).sum(axis=1)


# The calls whose stores are kept. Each takes the store.
STORED = {
    "joint": lambda store: ms.sample(
        "beginner", 300, seed=1, metrics=["bbbv", "openings", "opening_sizes"], store=store
    ),
    "marginal": lambda store: ms.sample(
        "9x9/10 first_click=safe", 200, seed=2, metrics=["won", "zini"], joint=False, store=store
    ),
    "own": lambda store: ms.sample(
        "beginner", 2000, seed=3, metrics=["openings", {"=top": top_row}], store=store
    ),
    "sweep": lambda store: ms.sweep(["5x5/3", "6x5/4"], [50, 70], seed=4, store=store),
    "tails": lambda store: ms.tails(
        "5x5/3", low=2, high=12, seed=5, chains=3, steps=20_000, store=store
    ),
    "exact": lambda store: ms.exact.distribution("4x4/3", store=store),
}
UNFINISHED = {"ensemble": "8x8/10", "n": 20_000, "seed": 6, "metrics": "openings"}


def contents(result):
    """Give all that a result holds, as JSON values."""
    if isinstance(result, ms.Sweep):
        return [contents(run) for run in result]
    if isinstance(result, ms.Tails):
        return [result.to_frame().visits.tolist(), digest(result.witness(12)), [*result.crossings]]
    if isinstance(result, ms.Distribution):
        return [result.counts.index.tolist(), result.counts.tolist()]
    sums = [list(result[name].sums) for name in result if isinstance(result[name], ms.Tally)]
    tables = [table.to_numpy().tolist() for table in (result.counts, result.extremes)]
    return [str(result.ensemble), result.n, result.seed, list(result.metrics), *tables, sums]


def digest(array):
    return hashlib.sha256(np.asarray(array).astype("<i8").tobytes()).hexdigest()[:16]


def golden():
    """Digest what seeds give: boards, completed views and games."""
    values = {each: digest(ms.generate(each, 20, seed=7, offset=3)) for each in ENSEMBLES}
    view = ms.parse_view(VIEW)
    values["complete"] = digest([ms.complete(view, 8, seed=seed) for seed in range(20)])
    values["complete, safe"] = digest(ms.complete(view, 8, seed=1, safe=[(0, 7), (3, 3)]))
    boards = ms.generate("expert first_click=safe", 300, seed=8)
    for strategy, seed in ("safest", 0), ("safest", 9), ("best", 0), ("search", 0), ("deep", 0):
        games = ms.play(boards, (0, 0), strategy=strategy, seed=seed)
        values |= {f"play {strategy} {seed} {name}": digest(games[name]) for name in games}
    return values


def frozen(name):
    return json.loads((RELEASES / f"{name}.json").read_text())


if __name__ == "__main__":
    ids = sorted({*frozen("ids"), *ms.statistics().index})
    for name, values in ("ids", ids), ("golden", golden() | frozen("golden")):
        (RELEASES / f"{name}.json").write_text(json.dumps(values, indent=1) + "\n")
