"""The table that `describe` gives, and its form for a paper."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from msresearch._text import latex_number, latex_text, rounded
from msresearch.results._distribution import Distribution

_QUANTILES = {"median": 0.5, "2.5%": 0.025, "97.5%": 0.975, "min": 0, "max": 1}
_WITH_INTERVALS = {"mean": ["low", "high"], "sd": ["sd_low", "sd_high"]}


def row_of(distribution: Distribution) -> dict[str, Any]:
    """Describe one distribution."""
    row: dict[str, Any] = {}
    for name, found in ("mean", distribution.mean()), ("sd", distribution.std()):
        numbers = found.value, found.low, found.high
        row |= dict(zip([name, *_WITH_INTERVALS[name]], numbers, strict=True))
    if distribution.undecided < distribution.n:
        row |= {name: int(distribution.quantile(q)) for name, q in _QUANTILES.items()}
    return row | ({"undecided": distribution.undecided} if distribution.undecided else {})


class Description(pd.DataFrame):
    """A DataFrame that knows its `source`, and whose `to_latex` rounds to the uncertainty."""

    _metadata: ClassVar = ["source"]

    @property
    def _constructor(self) -> type[Description]:
        return Description

    @property
    def code(self) -> str:
        """A Python expression that computes the table again."""
        return str(self.source.code)

    def to_latex(self, buf: str | os.PathLike[str] | None = None, **options: Any) -> str | None:
        """Give a `tabular` that needs no LaTeX package, or write it to the file `buf`.

        Means and deviations are rounded to their 95% intervals, and a last line gives the source.
        `caption` and `label` put it in a `table`. Any other option is handled by pandas instead.
        """
        if options.keys() - {"caption", "label"}:
            return super().to_latex(buf, **{"escape": True} | options)
        ends = {name: pair for name, pair in _WITH_INTERVALS.items() if {name, *pair} <= {*self}}
        shown = [name for name in self if not any(name in pair for pair in ends.values())]
        rows = [[latex_text(str(name or "")) for name in (*self.index.names, *shown)]]
        for key, row in zip(self.index, self.to_dict("records"), strict=True):
            labels = [latex_text(str(x)) for x in (key if isinstance(key, tuple) else [key])]
            cells = (_cell(*(row[x] for x in (name, *ends.get(name, ())))) for name in shown)
            rows.append([*labels, *cells])
        head, *body = ("{}" + " & ".join(row) + r" \\" for row in rows)  # {} shields a first [.
        lines = [rf"\begin{{tabular}}{{{'l' * self.index.nlevels}{'r' * len(shown)}}}", r"\hline"]
        lines += [head, r"\hline", *body, r"\hline"]
        if source := getattr(self, "source", None):
            note = latex_text(f"95% intervals; {source.caption}")
            lines.append(rf"\multicolumn{{{len(rows[0])}}}{{l}}{{\footnotesize {note}}} \\")
        lines.append(r"\end{tabular}")
        if options:
            about = [rf"\{key}{{{options[key]}}}" for key in ("caption", "label") if key in options]
            lines = [r"\begin{table}", r"\centering", *about, *lines, r"\end{table}"]
        text = "\n".join(lines) + "\n"
        if buf is None:
            return text
        Path(buf).write_text(text, encoding="utf-8")
        return None


def _cell(value: Any, *interval: float) -> str:
    if isinstance(value, str) or pd.isna(value):
        return latex_text(value) if isinstance(value, str) else "--"
    if not interval:
        return f"${latex_number(f'{value:.12g}')}$"
    below, above = value - interval[0], interval[1] - value
    if math.isinf(below + above):
        return rf"${latex_number(f'{value:.3g}')} \pm \infty$"
    shown, *margins = (
        rounded(x, interval[0], interval[1], value)[0] for x in (value, below, above)
    )
    value, below, above = map(latex_number, (shown, *margins))
    return (
        rf"${value} \pm {above}$" if below == above else f"${{{value}}}^{{+{above}}}_{{-{below}}}$"
    )
