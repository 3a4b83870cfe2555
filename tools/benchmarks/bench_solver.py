"""The solver's speed on Expert, beside ms_toollib's in the same run."""

import time

import ms_toollib
import numpy as np

import msresearch as ms
from msresearch import deduce, play, probabilities, reveal, solvable
from msresearch.core._boards import COVERED

OPENING, CORNER = (3, 3), (0, 0)
PEER_COVERED = 10


def rate(function, items):
    """Count the items that a function of a sequence handles in a CPU second, once warm."""
    function(items[:2])
    began = time.process_time()
    function(items)
    return len(items) / (time.process_time() - began)


def each(function):
    return lambda items: [function(item) for item in items]


def stuck_view(board):
    view = reveal(board, OPENING)
    while (safe := deduce(view, ms.EXPERT.mines)[0]).any():
        view = reveal(board, safe | (view >= 0))
    return view


def comparisons():
    """Yield (name, ours a CPU second, the peer's a CPU second, the least ratio wanted)."""
    opened = ms.generate(
        ms.Ensemble("expert", first_click="opening", start=OPENING), 50_000, seed=1
    )
    cornered = ms.generate(ms.Ensemble("expert", first_click="safe", start=CORNER), 20_000, seed=2)

    grids = ms.clues(opened[:2000]).tolist()
    peer = rate(each(lambda grid: ms_toollib.is_solvable(grid, *OPENING)), grids)
    yield "solvable", rate(lambda boards: solvable(boards, OPENING), opened), peer, 10
    for strategy, count, target in (
        ("safest", 20_000, 4),
        ("best", 4000, 0.6),
        ("search", 3000, 0.15),
    ):
        ours = rate(lambda boards, s=strategy: play(boards, CORNER, strategy=s), cornered[:count])
        yield f"play, {strategy}", ours, peer, target

    deep, search = (
        rate(lambda boards, s=each: play(boards, CORNER, strategy=s), cornered[:3000])
        for each in ("deep", "search")
    )
    yield "play, deep / search", deep, search, 0.25

    def first_covered(view, mines, risk):
        return divmod(int((view == COVERED).argmax()), view.shape[1])

    own, safest = (
        rate(lambda boards, s=each: play(boards, CORNER, strategy=s), cornered[:5000])
        for each in (first_covered, "safest")
    )
    yield "play, a trivial strategy in Python / safest", own, safest, 0.2

    views = [stuck_view(board) for board in opened[:400] if not solvable(board, OPENING)]
    grids = [np.where(view == COVERED, PEER_COVERED, view).tolist() for view in views]
    ours = rate(each(lambda view: probabilities(view, ms.EXPERT.mines)), views * 20)
    peer = rate(each(lambda grid: ms_toollib.cal_probability_onboard(grid, ms.EXPERT.mines)), grids)
    yield "probabilities", ours, peer, 10
