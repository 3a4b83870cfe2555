"""No-guess boards, beside ms_toollib."""

import ms_toollib
from timing import rate

import msresearch as ms


def comparisons():
    rules = {"first_click": "opening", "start": (3, 3)}
    rejected = ms.Ensemble("expert", no_guess="reject", **rules)
    ours = rate(lambda: ms.generate(rejected, 2000, seed=1), 2000)
    peer = rate(lambda: [ms_toollib.laymine_solvable(16, 30, 99, 3, 3) for _ in range(100)], 100)
    yield "no_guess reject / laymine_solvable", ours, peer, 10

    for level, n in ("expert", 10**6), ("1024x1024/20%", 128):
        pair = ms.Ensemble(level, placement=ms.Independent()), level
        rates = (rate(lambda e=each, n=n: ms.generate(e, n, seed=1), n) for each in pair)
        yield f"Independent / Uniform, on {level}", *rates, 0.5

    repaired = ms.Ensemble("30x16/170", no_guess="repair", **rules)
    yield (
        "repair of 30x16/170 / 10 per second",
        rate(lambda: ms.generate(repaired, 100, seed=1), 100),
        10,
        1,
    )
