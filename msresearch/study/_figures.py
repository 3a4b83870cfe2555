"""Giving a figure its title, and a caption that says what it rests on."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogFormatterSciNotation, NullFormatter
from matplotlib.transforms import Affine2D

import msresearch as ms
from msresearch.runs.results._source import NO_RULE, Source
from msresearch.study.words import count, power_of_ten

_MARGIN = 0.05  # Inches above and below a title or a caption.
_FULLEST = 0.96  # Of the figure's width. A text may be a little wider at another resolution.
_FEWEST_LETTERS = 20  # In a line of either.
_RULES = {
    "none": NO_RULE,
    "safe": "a safe first click",
    "opening": "a first click on an opening",
}


def sources_of(results: Any) -> list[Source]:
    """List where runs, sweeps, estimates or tables of points came from: one, several or None."""
    if isinstance(results, pd.DataFrame) or hasattr(results, "source"):
        results = [results]
    sources = []
    for each in () if results is None else results:
        if isinstance(each, pd.DataFrame):
            sources += [estimate.source for estimate in each.estimate]
        elif isinstance(each, ms.Sweep):
            sources += [run.source for run in each]
        else:
            sources.append(getattr(each, "source", each))
    return sources


def full_caption(fig: Figure, caption: str, sources: list[Source]) -> str:
    """Add a line to a caption, with the numbers of boards, their seeds and their rules."""
    drawn = [each for each in sources if each.method != "exact"]
    facts = ["exact counts"] if len(drawn) < len(sources) else []
    for unit in dict.fromkeys(each.unit for each in drawn):
        runs = {(each.label, each.n or 0) for each in drawn if each.unit == unit}
        least, most = min(n for _, n in runs), max(n for _, n in runs)
        span = count(least) if least == most else f"{count(least)} to {count(most)}"
        each_run = " per run" if len(runs) > 1 else ""
        facts.append(f"{span} {unit or 'boards'}{each_run}")
    facts += [f"seed {seed}" for seed in dict.fromkeys(each.seed for each in drawn)]
    rules = list(dict.fromkeys(_rule_of(each) for each in sources))
    if 0 < len(rules) <= 3:
        facts.append(" or ".join(rules))
    if _has_intervals(fig):
        kinds = dict.fromkeys(f"{each.interval}s" for each in drawn) or ["95% intervals"]
        facts.append(" and ".join(kinds) + ("" if facts else " are drawn"))
    lines = [" ".join(caption.split())]
    if text := "; ".join(facts):
        lines.append(f"{text[0].upper()}{text[1:]}.")
    return "\n".join(lines).strip()


def write_powers_large(fig: Figure) -> None:
    """Replace matplotlib's labels on logarithmic axes, whose exponents are too small to print."""

    def label(x: float, _: int) -> str:
        return f"{x:g}" if 0.001 <= x <= 1000 else power_of_ten(x)

    for axis in (axis for ax in fig.axes for axis in (ax.xaxis, ax.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
            axis.set_major_formatter(FuncFormatter(label))
            axis.set_minor_formatter(NullFormatter())


def fix_layout(fig: Figure) -> None:
    """Lay a figure out for the last time."""
    if engine := fig.get_layout_engine():
        for _ in range(3):  # Panels of a fixed aspect need several passes.
            engine.execute(fig)
    fig.set_layout_engine("none")


def add_texts(fig: Figure, title: str, caption: str) -> None:
    """Make a figure taller, and write a title above its panels and a caption below them.

    Both lie inside the figure, so `fig.savefig` keeps them. A second call replaces them.
    """
    fix_layout(fig)
    for earlier in [text for text in fig.texts if text.get_gid() == "caption"]:
        earlier.remove()
    title = " ".join(title.split())
    top = fig.suptitle(title, weight="bold", size=9, va="top", parse_math=False)
    look: dict[str, Any] = {"color": "#555555", "size": 7, "ha": "center", "va": "bottom"}
    bottom = fig.text(0.5, 0, caption, gid="caption", parse_math=False, **look)
    _make_room(fig, _wrap(fig, bottom), _wrap(fig, top))
    top.set_y(1 - _MARGIN / fig.get_figheight())
    bottom.set_y(_MARGIN / fig.get_figheight())


def room_for_texts(fig: Figure) -> tuple[float, float]:
    """Give the inches that the caption takes below a figure's panels, and the title above them."""
    return getattr(fig, "room_for_texts", (0, 0))


def _wrap(fig: Figure, text: Text) -> float:
    """Break each line of a text that is too long for the figure. Give the inches that it takes."""
    paragraphs = []
    for paragraph in text.get_text().splitlines():
        for lines in _even_wraps(paragraph):
            text.set_text(lines)
            if text.get_window_extent().width <= _FULLEST * fig.bbox.width:
                break
        paragraphs.append(lines)
    text.set_text("\n".join(paragraphs))
    return text.get_window_extent().height / fig.dpi + 2 * _MARGIN if paragraphs else 0


def _even_wraps(words: str) -> list[str]:
    """Write some words on one line, on two, and so on, each time in lines of about one length."""
    wraps: dict[int, str] = {}
    for letters in range(_FEWEST_LETTERS, _FEWEST_LETTERS + len(words) + 1):
        lines = textwrap.wrap(words, letters, break_on_hyphens=False)
        wraps.setdefault(len(lines), "\n".join(lines))
    return [wraps[number] for number in sorted(wraps)]


def _make_room(fig: Any, below: float, above: float) -> None:
    """Keep so many inches free below and above the panels, which stay as large as they are."""
    old_below, old_above = room_for_texts(fig)
    old_height = fig.get_figheight()
    height = old_height + (below - old_below) + (above - old_above)
    move = Affine2D().scale(1, old_height).translate(0, below - old_below).scale(1, 1 / height)
    boxes = [ax.get_position(original=True) for ax in fig.axes]  # Twin axes move together.
    for ax, box in zip(fig.axes, boxes, strict=True):
        ax.set_position(box.transformed(move))
    for legend in fig.legends:
        box = legend.get_bbox_to_anchor().transformed(fig.transFigure.inverted())
        legend.set_bbox_to_anchor(box.transformed(move), fig.transFigure)
    for text in fig.texts:
        text.set_position(move.transform(text.get_position()))
    fig.set_figheight(height)
    fig.room_for_texts = below, above


def _has_intervals(fig: Figure) -> bool:
    """The charts of ms.plot and `draw.bars` leave their numbers with what they draw."""
    drawn: list[Any] = [each for ax in fig.axes for each in [*ax.lines, *ax.containers]]
    return any((x.points.low < x.points.high).any() for x in drawn if hasattr(x, "points"))


def _rule_of(source: Source) -> str:
    if any(getattr(each.placement, "patch", 0) for each in source.ensembles):
        return "a patch without mines at the start"
    rule = next((x.first_click for x in source.ensembles if x.first_click != "none"), "none")
    return _RULES.get(rule, f'the rule "{rule}"')
