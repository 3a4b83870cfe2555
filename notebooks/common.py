"""What the notebooks share: their store, their words, their look, and the register.

A notebook reads the shipped runs where they answer, and keeps any other in notebooks/cache. It
writes nothing else, unless execute.py is publishing it.
"""

import json
import math
import os
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from IPython.display import Markdown, display
from matplotlib.ticker import FuncFormatter, LogFormatterSciNotation, NullFormatter

import msresearch as ms

HERE = Path(__file__).resolve().parent
DRAFT = os.environ.get("MSRESEARCH_DRAFT")  # The folder in which execute.py gathers a new record.
PUBLISHING = bool(DRAFT)
RECORD = Path(os.environ.get("MSRESEARCH_OUTPUT", HERE.parent)) / "data"
STORE = [Path(DRAFT) / "data" if DRAFT else HERE / "cache", RECORD]

GREY, INK, NAVY, ORANGE = "#666666", "#222222", "#02456b", "#d55e00"
_KNOWN = {
    "8x8/10": ("beginner8", "Beginner 8x8"),
    "9x9/10": ("beginner", "Beginner 9x9"),
    "16x16/40": ("intermediate", "Intermediate"),
    "30x16/99": ("expert", "Expert"),
}
_RULES = {"none": "no first-click rule", "safe": "a safe first click", "opening": "an opening"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ONE_COLUMN, _WIDE = 5.5, 7.0  # Inches.

paper = {}  # figure.py puts a width and a file here.

sns.set_theme(
    style="ticks",
    palette="colorblind",
    font="DejaVu Sans",
    rc={
        **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize"], 8),
        **dict.fromkeys(["xtick.labelsize", "ytick.labelsize"], 7.5),
        **dict.fromkeys(["legend.fontsize", "legend.title_fontsize"], 7.5),
        **dict.fromkeys(["axes.linewidth", "xtick.major.width", "ytick.major.width"], 0.6),
        **dict.fromkeys(["xtick.major.size", "ytick.major.size", "lines.markersize"], 3),
        **dict.fromkeys(["xtick.minor.size", "ytick.minor.size"], 0),
        **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
        "lines.linewidth": 1.1,
        "legend.columnspacing": 1.2,
        "figure.dpi": 130,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
    },
)
pd.set_option("display.max_colwidth", None)


def size(n, effort):
    """Scale a published number of boards by the effort."""
    return max(round(n * effort), 10)


def level_of(level):
    return ms.Ensemble(level).level


def name_of(level):
    """A level's name for a reader."""
    return _KNOWN.get(text := str(level_of(level)), (text, text))[1]


def id_of(level):
    """A level's name in the register's ids."""
    return _KNOWN.get(text := str(level_of(level)), (text, text))[0]


def start_of(level, rule):
    """A safe corner, or an opening at the cell that the published tables use."""
    rows, cols = level_of(level).shape
    opening = {"intermediate": (3, 2)}.get(id_of(level), (3, 3) if min(rows, cols) > 9 else (2, 2))
    return ms.Ensemble(level, first_click=rule, start=opening if rule == "opening" else (0, 0))


def say(text):
    """Show prose whose numbers come from the results."""
    display(Markdown(textwrap.dedent(text)))


def percent(estimate):
    """Write a share and its interval as percentages, to the digits that the interval earns."""
    return str(100 * estimate).replace(" ", "% ", 1)


def one_in(estimate):
    """Write the N of "one board in N", to two digits; if none was seen, a bound."""
    if math.isnan(estimate.value):
        return "an unknown number"
    rarity = 1 / (estimate.value or estimate.high)
    groups = min(max(int(math.log10(rarity)) // 3, 1), 4)
    word = ["", " million", " billion", " trillion"][groups - 1]
    digits = float(f"{rarity / 1000 ** (groups * bool(word)):.2g}")
    return "over " * (not estimate.value) + f"{digits:,.10g}{word}"


def attempt(question, *arguments, **options):
    """Ask for a fit or another estimate. If the data cannot bear it, say so, and go on with NaN."""
    try:
        return question(*arguments, **options)
    except ValueError as error:
        if PUBLISHING:
            raise
        say(f"*No result: {error}.*")
        return ms.Estimate(math.nan, math.nan, math.nan)


def figure(rows=1, cols=1, *, height, **options):
    """Open a figure that is `height` inches high in a notebook, or in proportion in a paper."""
    usual = _WIDE if cols > 1 else _ONE_COLUMN
    width = paper.get("width", usual)
    height *= (width / usual) ** (1 if width > usual else 0.3)  # Text does not shrink with it.
    return plt.subplots(rows, cols, figsize=(width, height), layout="constrained", **options)


def legend(fig, ax, columns=4, **options):
    """Put the legend of some axes above all the panels, where it covers nothing."""
    columns = min(columns, 2) if fig.get_figwidth() < 4.5 else columns
    fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=columns, **options)


def percent_axis(axis):
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{100 * x:.4g}%"))
    axis.set_minor_formatter(NullFormatter())


def provenance(results):
    """Say in one sentence what runs, sweeps or distributions rest on."""
    sources = []
    for each in results:
        sources += [run.source for run in each] if isinstance(each, ms.Sweep) else [each.source]
    drawn = [each for each in sources if each.method != "exact"]
    parts = ["exact counts"] * (len(drawn) < len(sources))
    for unit in dict.fromkeys(each.unit for each in drawn):
        sizes = sorted(each.n for each in drawn if each.unit == unit)
        span = " to ".join(dict.fromkeys(map(_count, (sizes[0], sizes[-1]))))
        parts.append(f"{span} {unit or 'boards'}" + " per point or curve" * (len(sizes) > 1))
    parts += [f"seed {seed}" for seed in dict.fromkeys(each.seed for each in drawn)]
    rules = dict.fromkeys(_rule(each.ensemble) for each in sources)
    text = "; ".join([*parts, " or ".join(rules)] if len(rules) < 4 else parts)
    return f"{text[0].upper()}{text[1:]}. Intervals are 95%."


def _count(n):
    power = round(math.log10(n))
    return f"10{str(power).translate(_RAISED)}" if n == 10**power > 10**4 else f"{n:,}"


def _rule(ensemble):
    if "patch=" in ensemble:
        return "a start without mines"
    rule = ensemble.partition("first_click=")[2].partition(" ")[0] or "none"
    return _RULES.get(rule, f'the rule "{rule}"')


def show(fig, name, headline, caption, *results):
    """Finish a figure. Its headline states its point, and its note says what it rests on."""
    note = " ".join([caption, provenance(results)] if results else [caption]).strip()
    panels = [ax for ax in fig.axes if ax.get_label() != "<colorbar>"]
    for axis in (axis for ax in fig.axes for axis in (ax.xaxis, ax.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):  # Its powers are tiny.
            axis.set_major_formatter(FuncFormatter(_power_of_ten))
            axis.set_minor_formatter(NullFormatter())
    if paper and len(panels) > 1:
        for letter, ax in zip("abcdefghijklmnopqrstuvwxyz", panels, strict=False):
            ax.set_title(f"({letter}) {ax.get_title()}".strip(), parse_math=False)
    _settle(fig)
    if paper:
        paper.update(figure=fig, caption=f"{headline}. {note}")
        return
    wide, plain = fig.get_figwidth(), {"ha": "center", "parse_math": False}
    fig.text(0.5, 1.01, textwrap.fill(headline, int(12.5 * wide)), weight="bold", size=9, va="bottom", **plain)
    fig.text(0.5, -0.01, textwrap.fill(note, int(18 * wide)), color=GREY, size=7, va="top", **plain)
    if PUBLISHING:
        (folder := Path(DRAFT) / "figures").mkdir(exist_ok=True)
        fig.savefig(folder / f"{name}.png", dpi=150, bbox_inches="tight", metadata={"Software": None})
        fig.savefig(folder / f"{name}.pdf", dpi=200, bbox_inches="tight", metadata={"CreationDate": None})
        _enter("captions", {name: f"**{headline}.** {note}"})
    plt.show()


def _settle(fig):
    """Fix the layout, so that the room made for a headline moves nothing."""
    for _ in range(3):  # Panels of a fixed aspect need several passes.
        fig.get_layout_engine().execute(fig)
    fig.set_layout_engine("none")
    for each in fig.legends:
        each.set_bbox_to_anchor((0, 0, 1, 1), fig.transFigure)


def _power_of_ten(x, _):
    return f"{x:g}" if 0.001 <= x <= 1000 else f"10{str(round(math.log10(x))).translate(_RAISED)}"


def register(id, estimate, description):
    """Enter a headline number, if publishing. The description completes "... is 0.123"."""
    if not PUBLISHING:
        return
    estimate = getattr(estimate, "estimate", estimate)
    row = {name: f"{getattr(estimate, name):.10g}" for name in ("value", "low", "high")}
    row |= {name: getattr(estimate, name) for name in ("n", "seed", "ensemble", "method")}
    description += f" ({estimate.caveat})" * bool(estimate.caveat)
    _enter("rows", {id: row | {"data": estimate.file, "description": description, "code": estimate.code}})


def _enter(kind, entries):
    with (Path(DRAFT) / f"{kind}.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps(entries), file=file)
