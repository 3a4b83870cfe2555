"""Finishing a figure: with its headline for a notebook, or bare and lettered for a paper."""

import json
import os
import string
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatterSciNotation, NullFormatter

from msresearch.study.words import power_of_ten

ONE_COLUMN, WIDE = 6.0, 7.0  # The widths of figures in a notebook, in inches.
_NARROW = 5.0  # Below this, panels are stacked.
_PNG_PIXELS = 1800


class Paper(NamedTuple):
    """A request for one figure at a given width."""

    width: float | None = None  # None in a notebook.
    name: str = ""
    file: str = ""  # Its caption goes to the same name, with the suffix .txt.


paper = Paper(*json.loads(os.environ.get("MSRESEARCH_PAPER", "[]")))  # `make figure` sets it.


def is_narrow() -> bool:
    """Tell whether figures are being drawn for a narrow column."""
    return paper.width is not None and paper.width < _NARROW


def size(usual_width: float, height: float) -> tuple[float, float]:
    """Give a figure's size. Text does not shrink, so a narrow figure keeps most of its height."""
    width = paper.width or usual_width
    scale = width / usual_width
    return width, height * (scale if scale > 1 else scale**0.3)


def panels_of(fig: Figure) -> list[Axes]:
    """List a figure's panels, without its colour bars."""
    return [ax for ax in fig.axes if ax.get_label() != "<colorbar>"]


def finish(fig: Figure) -> None:
    """Tidy the labels, letter the panels for a paper, and fix the layout."""
    panels = panels_of(fig)
    for ax in fig.axes:
        _write_powers_large(ax)
    for ax in panels:
        shares_y = len(ax.get_shared_y_axes().get_siblings(ax)) > 1
        place = ax.get_subplotspec()
        if shares_y and place and not place.is_first_col():
            ax.set_ylabel("")
    if paper.width and len(panels) > 1:
        for letter, ax in zip(string.ascii_lowercase, panels, strict=False):
            ax.set_title(f"({letter}) {ax.get_title()}".strip(), parse_math=False)

    # The layout is frozen here, so that the room made for a headline moves nothing.
    if engine := fig.get_layout_engine():
        for _ in range(3):  # Panels of a fixed aspect need several passes.
            engine.execute(fig)
    fig.set_layout_engine("none")
    for legend in fig.legends:
        legend.set_bbox_to_anchor((0, 0, 1, 1), fig.transFigure)


def add_texts(fig: Figure, headline: str, note: str) -> None:
    """Write a headline above a finished figure, and a note below it."""
    inches = fig.get_figwidth()
    centred: dict[str, Any] = {"ha": "center", "parse_math": False}
    headline, note = _even_lines(headline, 13 * inches), _even_lines(note, 18.5 * inches)
    fig.text(0.5, 1.01, headline, weight="bold", size=9, va="bottom", **centred)
    fig.text(0.5, -0.01, note, color="#555555", size=7, va="top", **centred)


def save(fig: Figure, path: Path) -> None:
    """Write a PNG that is sharp on a slide, and a PDF. Neither holds a date or a version."""
    dpi = round(_PNG_PIXELS / fig.get_figwidth())
    path.parent.mkdir(parents=True, exist_ok=True)
    fig.savefig(f"{path}.png", dpi=dpi, bbox_inches="tight", metadata={"Software": None})
    fig.savefig(f"{path}.pdf", dpi=dpi, bbox_inches="tight", metadata={"CreationDate": None})


def save_for_paper(fig: Figure, name: str, caption: str) -> None:
    """Write a figure and its caption, if it is the one that was asked for."""
    if name == paper.name:
        fig.savefig(paper.file, dpi=300)
        Path(paper.file).with_suffix(".txt").write_text(caption, encoding="utf-8")


def _write_powers_large(ax: Axes) -> None:
    """Replace matplotlib's labels on a logarithmic axis, whose exponents are too small to print."""

    def label(x: float, _: int) -> str:
        return f"{x:g}" if 0.001 <= x <= 1000 else power_of_ten(x)

    for axis in ax.xaxis, ax.yaxis:
        if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
            axis.set_major_formatter(FuncFormatter(label))
            axis.set_minor_formatter(NullFormatter())


def _even_lines(text: str, most: float) -> str:
    """Wrap text into as few lines as fit, all of about one length."""
    width = int(most)
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    while len(lines) > 1:
        width -= 1
        narrower = textwrap.wrap(text, width, break_on_hyphens=False)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return "\n".join(lines)
