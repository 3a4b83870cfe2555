"""Pictures of boards and of a player's view."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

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

from msresearch.core._boards import (
    COVERED,
    MINE,
    Boards,
    Cell,
    as_board,
    as_cell,
    as_grids,
    stacked,
)
from msresearch.core.metrics import _counts

_MOST_LETTERED_CELLS = 64 * 64
_LONGEST_INCHES = 10.0
_CELL_INCHES = 0.32

_MOST_IN_A_GALLERY = 100
_GALLERY_INCHES, _GALLERY_CELL_INCHES = 14.5, 0.22
_NARROWEST_PANEL_INCHES, _LONGEST_PANEL_INCHES = 2.0, 4.8  # The narrowest still holds a title.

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
    ax: Axes | Sequence[Axes] | NDArray[Any] | None = None,
) -> Any:
    """Draw a board: openings blue, their shores pale, isolated cells sand, mines as black discs.

    Parameters
    ----------
    board
        One board; or for a gallery, a batch or a list of up to 100. Past 4,096 cells only colours
        are drawn.
    clues, clicks
        Whether to write the numbers, and to ring one shortest set of clicks.
    title
        Plain text; by default the level and its 3BV. A gallery has it above those of its boards.
    ax
        The axes to draw on, or for a gallery a list or array of them; by default new ones.

    Returns
    -------
    matplotlib.axes.Axes or numpy.ndarray
        The axes that were drawn on; for a gallery, an array with those of each board.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.plot.board([[0, 0, 1, 0]]).get_title()
    '4x1/1: 3BV 2'
    >>> len(ms.plot.board(ms.generate("beginner", 6, seed=1)))
    6
    """
    is_list = isinstance(board, list | tuple) and {getattr(x, "ndim", 0) for x in board} == {2}
    boards: Any = board if is_list else as_grids(board, "board")  # A list may mix sizes.
    if is_list or boards.ndim > 2:
        return _gallery(boards if is_list else stacked(boards), clues, clicks, title, ax)
    return _one_board(as_board(boards), clues, clicks, title, ax)


def _gallery(boards: Any, clues: bool, clicks: bool, title: str | None, ax: Any) -> NDArray[Any]:
    if not len(boards):
        raise ValueError("the batch is empty: there is no board to draw")
    if len(boards) > _MOST_IN_A_GALLERY:
        raise ValueError(
            f"a gallery holds at most {_MOST_IN_A_GALLERY} boards, not {len(boards):,}; draw some "
            "of them, such as boards[:12]"
        )
    boards = [as_board(each) for each in boards]
    axes = _panels(boards) if ax is None else np.ravel(ax)[: len(boards)]
    if len(axes) < len(boards) or not all(isinstance(each, Axes) for each in axes):
        raise ValueError(
            f"ax must hold one Axes for each of the {len(boards)} boards, as plt.subplots gives "
            "them; leave it out for a new figure"
        )
    for mines, panel in zip(boards, axes, strict=True):
        _one_board(mines, clues, clicks, None, panel)
    if title:
        axes[0].figure.suptitle(title, parse_math=False)
    return axes


def _panels(boards: list[Boards]) -> NDArray[Any]:
    """Make a figure with axes for each board, in rows that are about equally full."""
    rows, cols = np.max([each.shape for each in boards], axis=0)
    inches = min(_GALLERY_CELL_INCHES, _LONGEST_PANEL_INCHES / max(rows, cols))
    width, height = max(cols * inches, _NARROWEST_PANEL_INCHES), max(rows * inches, 0.3) + 0.4
    down = math.ceil(len(boards) / (_GALLERY_INCHES // width))
    across = math.ceil(len(boards) / down)
    figure = plt.figure(figsize=(across * width, down * height), layout="constrained")
    return np.array([figure.add_subplot(down, across, at + 1) for at in range(len(boards))])


def _one_board(mines: Boards, clues: bool, clicks: bool, title: str | None, ax: Any) -> Axes:
    if not isinstance(ax, Axes | None):
        raise TypeError(f"for one board, ax must be one Axes, not {type(ax).__name__}")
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
