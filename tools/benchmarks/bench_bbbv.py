"""Sampling and 3BV, beside ms_toollib and SciPy."""

import ms_toollib
import numpy as np
from scipy import ndimage
from timing import rate

import msresearch as ms


def dilate_and_label(board):
    touching = np.ones((3, 3), bool)
    zeros = ~ndimage.binary_dilation(board, touching)
    isolated = ~(ndimage.binary_dilation(zeros, touching) | board)
    return ndimage.label(zeros, touching)[1] + isolated.sum()


def comparisons():
    peer = rate(lambda: ms_toollib.sample_bbbvs_exp(0, 0, 16_000), 16_000)
    for rule in "none", "safe":
        ensemble = ms.Ensemble("expert", first_click=rule)
        ours = rate(lambda e=ensemble: ms.sample(e, 2 * 10**7, seed=1, n_jobs=1), 2 * 10**7)
        yield f"sample, first click {rule} / sample_bbbvs_exp", ours, peer, 200

    boards = ms.generate("expert", 100_000, seed=1)
    grids = ms.clues(boards[:5000]).tolist()
    peer = rate(lambda: [ms_toollib.cal_bbbv(grid) for grid in grids], len(grids))
    yield "bbbv of a batch / cal_bbbv", rate(lambda: ms.bbbv(boards), len(boards)), peer, 100

    for density in 0.02, 0.1, 0.2:
        board = ms.generate(f"2048x2048/{round(density * 2048**2)}", seed=1)
        ours, peer = (rate(lambda f=f, b=board: f(b), 1) for f in (ms.bbbv, dilate_and_label))
        yield f"bbbv of 2048x2048 at {density:.0%} / SciPy", ours, peer, 1
