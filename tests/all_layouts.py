"""Every layout of a small level, and what perfect play wins of them."""

import naive
import numpy as np

import msresearch as ms


def every_board(rows, cols, mines):
    """All the layouts with a safe corner."""
    return np.array([board for board in naive.layouts(rows, cols, mines) if not board[0, 0]])


def perfect_from_a_corner(boards):
    views = [ms.reveal(board, (0, 0)) for board in boards]
    views, counts = np.unique(views, axis=0, return_counts=True)
    chances = [ms.advise(view, boards[0].sum()).win for view in views]
    return sum(chance * int(n) for chance, n in zip(chances, counts, strict=True)) / len(boards)
