"""A figure as a paper needs it: with letters on its panels, and with no title or caption.

The gallery's PDFs are drawn in this way. So is the figure of `make figure`, for which `begin` runs
in the kernel of the figure's notebook.
"""

import math
import string
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import msresearch.study
from _publishing import record
from _publishing.tracing import panels_of
from msresearch.study import Study, _figures

NARROW = 6.0  # Below this many inches, panels that stand side by side are stacked.


def begin(name: str, width: float, file: str) -> None:
    """Make every `Study` of this kernel write one figure to a file, and its caption beside it."""

    class PaperStudy(Study):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            self._data = record.ROOT / "data"
            self.store = [self._new_tables, self._data / "runs"]

        def show(
            self,
            fig: Figure,
            name: str,
            title: str,
            *,
            caption: str = "",
            runs: Any = None,
            main: bool = False,
        ) -> None:
            if name == wanted:
                note = _figures.full_caption(fig, caption, _figures.sources_of(runs))
                lay_out(fig, width)
                save(fig, file)
                words = f"{title}. {note}".split()
                Path(file).with_suffix(".txt").write_text(" ".join(words), encoding="utf-8")
            plt.close(fig)

    wanted = name
    msresearch.study.Study = PaperStudy


def save(fig: Figure, file: str) -> None:
    """Write a figure for print. A PDF embeds TrueType fonts, as journals ask, and holds no date."""
    metadata = {"CreationDate": None} if file.endswith(".pdf") else None
    with plt.rc_context({"pdf.fonttype": 42}):
        fig.savefig(file, dpi=300, metadata=metadata)


def lay_out(fig: Figure, width: float) -> None:
    """Give a figure a width in inches, and letter its panels."""
    panels = panels_of(fig)
    if fig.get_layout_engine() is None:  # It was drawn without the project's style.
        fig.set_layout_engine("tight")
    scale, height = width / fig.get_figwidth(), fig.get_figheight()
    if width < NARROW:
        height *= _stack(fig, panels)
    # Text does not shrink, so a narrow figure keeps most of its height.
    fig.set_size_inches(width, height * (scale if scale > 1 else scale**0.3))
    if fig.get_suptitle():
        fig.suptitle("")
    _fit_legends(fig)
    _figures.write_powers_large(fig)
    if len(panels) > 1:
        for letter, ax in zip(string.ascii_lowercase, panels, strict=False):
            ax.set_title(f"({letter}) {ax.get_title()}".strip(), parse_math=False)
    _figures.fix_layout(fig)


def _stack(fig: Figure, panels: list[Axes]) -> float:
    """Put the panels in one column, or in two if they are small. Give how many times as tall."""
    grid = panels[0].get_gridspec() if panels else None
    if grid is None or grid.ncols == 1:
        return 1
    if [ax.get_subplotspec() for ax in panels] != list(grid)[: len(panels)]:
        return 1  # It is no plain grid: it may be a mosaic, or have twin axes.
    has_two_rows = grid.nrows == 2 and grid.ncols > 2 and len(panels) == 2 * grid.ncols
    across = 2 if grid.ncols > 3 or (grid.ncols == 3 and grid.nrows > 1) else 1
    rows = math.ceil(len(panels) / across)
    stacked = fig.add_gridspec(rows, across)
    for at, ax in enumerate(panels):
        # Two rows become two columns, so that the panels of a row stay together.
        ax.set_subplotspec(stacked[at % rows, at // rows] if has_two_rows else stacked[at])
    for ax in panels:  # A panel that shares its axis with one above or beside it had no labels.
        ax.tick_params(labelbottom=True)
        if len(sharing := ax.get_shared_y_axes().get_siblings(ax)) > 1:
            is_first = ax.get_subplotspec().is_first_col()
            label = max((each.get_ylabel() for each in sharing), key=len)
            ax.tick_params(labelleft=is_first)
            ax.set_ylabel(label if is_first else "", parse_math=False)
    return rows / grid.nrows


def _fit_legends(fig: Figure) -> None:
    """Give a legend above the panels fewer columns, until it fits across the figure."""
    for legend in list(fig.legends):
        labels = [text.get_text() for text in legend.get_texts()]
        handles, title = legend.legend_handles, legend.get_title().get_text() or None
        for columns in range(len(labels), 0, -1):
            if legend.get_window_extent().width <= fig.bbox.width:
                break
            legend.remove()
            legend = fig.legend(
                handles, labels, loc="outside upper center", ncols=columns, title=title
            )
