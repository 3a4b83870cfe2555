"""Made replays, on which notebook 21 runs when it is given no folder.

The made player follows the strategy "safest": it clicks the cells that are proved safe, and else
the one least likely to be a mine. Its pace, its flags, its slips and its dates are invented.
"""

import datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import msresearch as ms

START = 0, 0

_FIRST_DAY = datetime.datetime(2025, 1, 1, 18)
_DAYS = 180
_PACE = 0.7, 0.4  # The mean seconds per click, in the first game and in the last.
_FLAGS = 0.4, 0.1  # The chance of setting a flag before a click, likewise.
_SLIP, _HASTE = 0.002, 0.02  # The chances, per click, of hitting a sure mine or guessing too soon.


def write_games(folder: Path, level: ms.Level | str, n: int, seed: int) -> None:
    """Save n games from a safe corner as RAWVF files. The player grows faster and flags less."""
    boards = ms.generate(ms.Ensemble(level, first_click="safe", start=START), n, seed=seed)
    for number, board in enumerate(boards):
        progress = number / n
        pace, flags = (np.interp(progress, [0, 1], ends) for ends in (_PACE, _FLAGS))
        rng = np.random.default_rng([seed, number])
        clicks = _play(board, flags, rng)
        times = np.cumsum([0, *rng.exponential(pace, len(clicks) - 1)])
        date = _FIRST_DAY + datetime.timedelta(days=round(_DAYS * progress))
        text = _as_rawvf(board, clicks, times, date)
        (folder / f"made_{number:04d}.rawvf").write_text(text, encoding="utf-8")


def _play(board: NDArray, flag_chance: float, rng: np.random.Generator) -> list[tuple]:
    """List the clicks of one game, each as its button, "l" or "r", and its cell."""
    clicks, view = [("l", START)], ms.reveal(board, [START])
    opened, unflagged = [START], np.ones_like(board)
    while (view == ms.COVERED).sum() > board.sum():
        risk = np.where(view == ms.COVERED, ms.probabilities(view, int(board.sum())), np.nan)
        to_flag = (risk == 1) & unflagged
        if to_flag.any() and rng.random() < flag_chance:
            clicks.append(("r", _any_cell(to_flag, rng)))
            unflagged[clicks[-1][1]] = False

        cell = _choose(np.where(unflagged, risk, np.nan), rng)
        clicks.append(("l", cell))
        if board[cell]:
            break
        opened.append(cell)
        view = ms.reveal(board, opened)
    return clicks


def _choose(risk: NDArray, rng: np.random.Generator) -> tuple[int, int]:
    """Choose the safest cell; but now and then a sure mine, or the safest that is in doubt."""
    doubtful, roll = (risk > 0) & (risk < 1), rng.random()
    if roll < _SLIP and (risk == 1).any():
        return _any_cell(risk == 1, rng)
    if roll < _SLIP + _HASTE and doubtful.any():
        return _any_cell(risk == risk[doubtful].min(), rng)
    return _any_cell(risk == np.nanmin(risk), rng)


def _any_cell(among: NDArray, rng: np.random.Generator) -> tuple[int, int]:
    row, col = rng.choice(np.argwhere(among)).tolist()
    return row, col


def _as_rawvf(board: NDArray, clicks: list[tuple], times: NDArray, date: datetime.datetime) -> str:
    rows, cols = board.shape
    lines = ["RawVF_Version: Rev5", "Program: msresearch (a made game)", f"Timestamp: {date}"]
    lines += [f"Width: {cols}", f"Height: {rows}", f"Mines: {board.sum()}", "Board:"]
    lines += ["".join(row) for row in np.where(board, "*", "0")]
    lines.append("Events:")
    for time, (button, (row, col)) in zip(times, clicks, strict=True):
        pixels = f"({16 * col + 8} {16 * row + 8})"
        lines += [f"{time:.3f} {button}c {pixels}", f"{time:.3f} {button}r {pixels}"]
    return "\n".join(lines) + "\n"
