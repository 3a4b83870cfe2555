"""Greedy ZiNi of Expert boards, beside ms_toollib."""

import ms_toollib
from timing import rate

import msresearch as ms


def comparisons():
    boards = ms.generate("expert", 20_000, seed=0)
    grids = ms.clues(boards[:2000]).tolist()  # The peer is not charged for its clues.
    peer = rate(lambda: [ms_toollib.cal_zini(grid) for grid in grids], len(grids))
    yield "zini of a batch / cal_zini", rate(lambda: ms.zini(boards), len(boards)), peer, 10
