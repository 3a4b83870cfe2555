"""A Sphinx extension that gives the page "How rare is my 3BV?" its scripts and its numbers.

For a standard level, the package answers for every 3BV now, and the page looks the answer up. For
any other, the page evaluates the law with the package's coefficients and limits.
"""

from typing import Any

import pandas as pd
from sphinx.application import Sphinx

import msresearch as ms
import scripts
from msresearch.core import _level
from msresearch.exact import _means
from msresearch.law import _predict, _prediction
from msresearch.runs.sampling._rarity import rarity, reference_for
from msresearch.runs.store._catalogue import SHIPPED

_LEVELS = {
    "beginner8": ("Beginner 8x8", _level.RANKED_BEGINNER),
    "beginner": ("Beginner 9x9", ms.BEGINNER),
    "intermediate": ("Intermediate", ms.INTERMEDIATE),
    "expert": ("Expert", ms.EXPERT),
}


def numbers() -> dict[str, Any]:
    """Give all that the page knows."""
    levels = {key: _standard(name, level) for key, (name, level) in _LEVELS.items()}
    return {"mostCells": _level.MAX_CELLS, "levels": levels, "law": _law()}


def _standard(name: str, level: ms.Level) -> dict[str, Any]:
    """List the share and the rarity of each 3BV, from 0 to the number of safe cells."""
    runs = ms.stored()
    is_exact = "exact" in set(runs.kind[runs.ensemble == str(level)])
    known = ms.load(level, metrics="bbbv", kind="exact") if is_exact else ms.load(level)["bbbv"]
    values = range(level.cells - level.mines + 1)
    shares = [known.probability(value, value).value for value in values]
    is_possible = [share > 0 if is_exact else value > 0 for value, share in enumerate(shares)]
    return {
        "name": name,
        "width": level.cols,
        "height": level.rows,
        "mines": level.mines,
        "shares": shares,
        "answers": [_answer(level, value) if is_possible[value] else None for value in values],
    }


def _answer(level: ms.Level, bbbv: int) -> dict[str, Any]:
    row = rarity(level, bbbv)
    if row["one_in_is_bound"]:
        raise ValueError(f"no stored run reaches a 3BV of {bbbv} on {level}: publish notebook 07")

    def estimate(name: str) -> dict[str, float]:
        return {"value": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]}

    return {
        "percentile": estimate("percentile"),
        "oneIn": estimate("one_in"),
        "side": row["side"],
        "isBound": False,
        "kind": _kind_of(reference_for(level, bbbv)),
        "basis": row["basis"],
    }


def _kind_of(reference: ms.Distribution | ms.Tails) -> str:
    if isinstance(reference, ms.Tails):
        return "tails"
    return "exact" if reference.exact else "sample"


def _law() -> dict[str, Any]:
    table = pd.read_csv(SHIPPED / "law.csv").set_index("quantity")
    return {
        "polynomials": {name: rows.to_numpy().tolist() for name, rows in table.groupby("quantity")},
        "euler": _exact_mean(_means._euler_events),
        "isolated": _exact_mean(_means._isolated_events),
        "shortestSide": _predict._SHORTEST_SIDE,
        "densities": [_predict._LOWEST_DENSITY, _predict._HIGHEST_DENSITY],
        "smallCells": _predict._SMALL_CELLS,
        "sparseDensity": _predict._SPARSE_DENSITY,
        "crowdedDensity": _predict._CROWDED_DENSITY,
        "fewOpenings": _predict._FEW_OPENINGS,
        "far": _prediction._FAR,
        "steepest": _prediction._STEEPEST,
        "leastSkewness": _prediction._LEAST_SKEWNESS,
    }


def _exact_mean(events: _means.Events) -> list[list[int]]:
    """List each number k of cells that must be safe, with the coefficient of that event's chance.

    The coefficient has four parts: its value on the smallest square of the law, what each further
    row or column adds, and what each further row adds per further column.
    """
    side = _predict._SHORTEST_SIDE
    sizes = (side, side), (side + 1, side), (side, side + 1), (side + 1, side + 1)
    square, taller, wider, both = (_means._terms_of_grid(events, *size) for size in sizes)
    return [
        [
            k,
            square[k],
            taller[k] - square[k],
            wider[k] - square[k],
            both[k] - taller[k] - wider[k] + square[k],
        ]
        for k in sorted(both)
    ]


def setup(app: Sphinx) -> None:
    files = [f"rarity/{name}.js" for name in ["law", "answer", "words", "chart", "page"]]
    scripts.add(app, "rarity", files, NUMBERS=numbers())
