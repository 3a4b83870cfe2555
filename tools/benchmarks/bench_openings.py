"""Openings of large boards, beside OpenCV's labelling.

We deal the boards and find their zeros within the time. The peer is handed the zeros.
"""

import cv2
import numpy as np
from timing import rate

import msresearch as ms

CELLS = 2**29


def label_all(zeros):
    return [cv2.connectedComponents(each, connectivity=8)[0] - 1 for each in zeros]


def comparisons():
    cv2.setNumThreads(1)
    for side in 256, 1024:
        for density in 0.05, 0.0958, 0.11:
            level, n = ms.Level(rows=side, cols=side, density=density), CELLS // side**2
            boards = ms.generate(level, n // 16, seed=1)
            zeros = (ms.clues(boards) == 0).astype(np.uint8)
            assert label_all(zeros) == ms.openings(boards).tolist()
            peer = rate(lambda z=zeros: label_all(z), len(zeros))

            def sample(level=level, n=n):
                ms.sample(level, n, seed=1, metrics=["openings", "spans"], n_jobs=1)

            name = f"side {side} at {density:.1%} / connectedComponents"
            yield f"sample, {name}", rate(sample, n), peer, 10
            yield f"openings, {name}", rate(lambda b=boards: ms.openings(b), len(boards)), peer, 10
