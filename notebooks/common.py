"""What the notebooks share: their folders, their look, and the register of statistics."""

import os
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from IPython.display import Markdown, display

import msresearch as ms
from msresearch.store import _files as _store

OUTPUT = Path(os.environ.get("MSRESEARCH_OUTPUT", Path(__file__).parent.parent))
DATA, FIGURES = OUTPUT / "data", OUTPUT / "figures"
SEED = 2026

# By the name that their ids have in the register.
LEVELS = {
    "beginner8": ms.Level(rows=8, cols=8, mines=10),
    "beginner": ms.BEGINNER,
    "intermediate": ms.INTERMEDIATE,
    "expert": ms.EXPERT,
}
NAMES = {
    "beginner8": "Beginner 8x8",
    "beginner": "Beginner 9x9",
    "intermediate": "Intermediate",
    "expert": "Expert",
}
GREY = "#666666"

sns.set_theme(
    style="ticks",
    palette="colorblind",
    font="DejaVu Sans",
    font_scale=0.85,
    rc={
        "figure.dpi": 90,
        "figure.constrained_layout.use": True,
        "figure.titleweight": "bold",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    },
)
pd.set_option("display.max_colwidth", None)


def square(side, density):
    """The square level that is nearest to a density."""
    return ms.Level(rows=side, cols=side, mines=round(density * side * side))


def say(text):
    """Show prose whose numbers come from the results."""
    display(Markdown(text))


def percent(estimate, places=2):
    """Write a share and its interval as percentages."""
    value, low, high = (
        f"{100 * share:.{places}f}" for share in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value}% [{low}, {high}]"


def one_in(estimate):
    """Write the N of "one board in N", to two digits."""
    return f"{float(f'{1 / estimate.value:.2g}'):,.0f}"


def show(figure, name, note=""):
    """Save a figure as PNG and PDF, the same bytes each time, and show it.

    The note, at its foot, gives n, the seed and the first-click rule.
    """
    if note:
        figure.supxlabel(note, fontsize=8, color=GREY)
    FIGURES.mkdir(parents=True, exist_ok=True)
    figure.savefig(FIGURES / f"{name}.png", dpi=130, metadata={"Software": None})
    figure.savefig(FIGURES / f"{name}.pdf", dpi=200, metadata={"CreationDate": None})
    plt.show()


class Register:
    """One notebook's rows of data/statistics.csv."""

    def __init__(self, notebook):
        self.notebook, self.rows = f"{notebook}.ipynb", {}

    def add(self, id, estimate, description):
        """Enter an estimate, and return it. The description completes "... is 0.123"."""
        self.rows[id] = {
            "value": f"{estimate.value:.10g}",
            "low": f"{estimate.low:.10g}",
            "high": f"{estimate.high:.10g}",
            "n": "" if estimate.n is None else str(estimate.n),
            "seed": "" if estimate.seed is None else str(estimate.seed),
            "ensemble": estimate.ensemble,
            "method": estimate.method,
            "notebook": self.notebook,
            "data": estimate.file,
            "description": description,
            "code": estimate.code,
        }
        return estimate

    def save(self):
        """Replace this notebook's rows, and keep the others."""
        path = DATA / "statistics.csv"
        table = pd.DataFrame.from_dict(self.rows, orient="index")
        if path.exists():
            old = pd.read_csv(path, index_col="id", dtype=str, keep_default_na=False)
            table = pd.concat([old[old.notebook != self.notebook], table])
        assert table.index.is_unique, "another notebook has registered one of these ids"
        table = table.sort_index().reset_index(names="id")
        _store.save(path.with_suffix(".json"), _store.Stored({"kind": "register"}, {"": table}))
