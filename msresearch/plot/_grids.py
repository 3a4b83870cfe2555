"""Pictures of boards and of a player's view."""

from __future__ import annotations

import functools

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import COVERED, MINE, Boards, Cell, as_board, as_cell
from msresearch.core.metrics import _counts

_MOST_LETTERED_CELLS = 64 * 64
_LONGEST_INCHES = 10.0
_CELL_INCHES = 0.32

_INK = "#222222"
_ZERO_COLOR, _SHORE_COLOR, _ISOLATED_COLOR, _MINE_COLOR = "#a9d3ee", "#e3f1fa", "#fbe3b8", "#d0d0d0"
_OPEN_COLOR, _COVERED_COLOR = "#f4f4f4", "#b4b4b4"
_CLICK_COLOR, _MOVE_COLOR = "#d55e00", "#0173b2"


def board(
    board: ArrayLike,
    *,
    clues: bool = True,
    clicks: bool = True,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a board: openings blue, their shores pale, isolated cells sand, mines as black discs.

    Parameters
    ----------
    board
        One board. Past 4,096 cells only colours are drawn.
    clues, clicks
        Whether to write the numbers, and to ring one shortest set of clicks.
    title
        Plain text; by default the level and its 3BV.
    ax
        The axes to draw on; by default new ones.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.plot.board([[0, 0, 1, 0]]).get_title()
    '4x1/1: 3BV 2'
    """
    mines = as_board(board)
    numbers, clicked = _counts.clues(mines), _counts.clicks(mines)
    lettered = mines.size <= _MOST_LETTERED_CELLS
    kinds = np.select([mines, numbers == 0, clicked], [3, 0, 2], 1)
    colors = [_ZERO_COLOR, _SHORE_COLOR, _ISOLATED_COLOR, _MINE_COLOR if lettered else _INK]
    ax = _grid(np.array([to_rgb(color) for color in colors], np.float32)[kinds], ax)
    if lettered:
        _write_clues(ax, numbers if clues else None, mines)
        if clicks:
            ring = Path.circle(radius=0.41)
            _stamp(ax, ring, clicked, facecolors="none", edgecolors=_CLICK_COLOR, linewidths=0.8)
    if title is None:
        title = f"{mines.shape[1]}x{mines.shape[0]}/{mines.sum()}: 3BV {clicked.sum()}"
    ax.set_title(title, parse_math=False)
    return ax


def view(
    view: ArrayLike,
    mines: int | None = None,
    *,
    move: Cell | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw what a player sees. Given the board's mine total, write each covered cell's risk.

    Risks are exact probabilities, shown as whole percentages on a scale from white to red.
    Cells proved safe are blue and read 0; proved mines are black discs. Cells count from 0.

    Parameters
    ----------
    view, mines
        What the player sees, and the total on the board, as in `probabilities`.
    move
        A (row, col) to frame, such as that of `advise`.
    title
        Plain text.
    ax
        The axes to draw on; by default new ones.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import msresearch as ms
    >>> ax = ms.plot.view(ms.parse_view("?1?1????"), 2)
    """
    from msresearch.solver._views import as_view  # The other pictures need no solver.
    from msresearch.solver.deducing._inference import probabilities

    seen = as_view(view)
    covered = seen == COVERED
    colors = np.where(covered[..., None], to_rgb(_COVERED_COLOR), to_rgb(_OPEN_COLOR))
    risks = None if mines is None else probabilities(seen, mines)
    proved = (seen == MINE) if risks is None else risks == 1
    if risks is not None:
        colors[covered] = colormaps["Reds"](0.1 + 0.6 * risks[covered])[:, :3]
        colors[covered & (risks == 0)] = to_rgb(_ZERO_COLOR)
    lettered = seen.size <= _MOST_LETTERED_CELLS
    colors[proved] = to_rgb(_MINE_COLOR if lettered else _INK)
    ax = _grid(colors, ax)
    if lettered:
        _write_clues(ax, seen, proved)
    if lettered and risks is not None:
        # Only a certainty may read 0 or 100.
        percents = np.where(risks == 0, 0, np.clip(np.rint(100 * risks), 1, 99))
        for percent in np.unique(percents[covered & ~proved]):
            cells = covered & ~proved & (percents == percent)
            _stamp(ax, _lettering(f"{percent:.0f}%", 0.36), cells, facecolors=_INK)
    if move is not None:
        row, col = as_cell(move, seen.shape, "move")
        ax.add_patch(
            Rectangle((col - 0.5, row - 0.5), 1, 1, fill=False, ec=_MOVE_COLOR, lw=2, zorder=3)
        )
    for axis, length in (ax.yaxis, len(seen)), (ax.xaxis, len(seen.T)):
        axis.set_ticks(range(0, length, 1 if length <= 10 else 5 * -(-length // 60)))
    ax.tick_params(length=0)
    ax.set_title(title, parse_math=False)
    return ax


def _write_clues(ax: Axes, numbers: NDArray[np.int8] | None, mines: Boards) -> None:
    _stamp(ax, Path.circle(radius=0.27), mines, facecolors=_INK)
    for number in () if numbers is None else range(1, 9):
        _stamp(ax, _lettering(str(number), 0.62), np.asarray(numbers == number), facecolors=_INK)


def _grid(colors: NDArray[np.floating], ax: Axes | None) -> Axes:
    rows, cols = colors.shape[:2]
    if ax is None:
        inches = min(_CELL_INCHES, _LONGEST_INCHES / max(rows, cols))
        size = max(cols * inches, 2.5), max(rows * inches, 0.6) + 0.5
        ax = plt.subplots(figsize=size, layout="constrained")[1]
    lettered = rows * cols <= _MOST_LETTERED_CELLS
    ax.imshow(colors, interpolation="none" if lettered else "antialiased")
    if lettered:
        ax.hlines(np.arange(1, rows) - 0.5, -0.5, cols - 0.5, color="white", linewidth=0.6)
        ax.vlines(np.arange(1, cols) - 0.5, -0.5, rows - 0.5, color="white", linewidth=0.6)
    ax.set(xticks=[], yticks=[], xlim=(-0.5, cols - 0.5), ylim=(rows - 0.5, -0.5))
    ax.spines[:].set(visible=True, color="#888888", linewidth=0.6)
    return ax


@functools.cache
def _lettering(text: str, size: float) -> Path:
    """Outline text around the origin, in cells, so that it fits a cell at any figure size."""
    path = TextPath((0, 0), text, size=size, prop=FontProperties("DejaVu Sans"))
    box = path.get_extents()
    return path.transformed(Affine2D().translate(-box.intervalx.mean(), -0.36 * size).scale(1, -1))


def _stamp(ax: Axes, shape: Path, cells: Boards, **style: object) -> None:
    paths = [shape.transformed(Affine2D().translate(col, row)) for row, col in np.argwhere(cells)]
    ax.add_collection(PathCollection(paths, **{"linewidths": 0, **style}), autolim=False)  # type: ignore[arg-type]
