"""How a result shows itself, at a prompt and in a notebook: a title above a table."""

import abc
import html
import math
from typing import Any

import pandas as pd

from msresearch.runs._text import rounded
from msresearch.runs.results._estimate import Estimate

_MOST_ROWS = 30


class Displayed(abc.ABC):
    """A result that is shown as a title and a table. A long table loses its middle rows."""

    @abc.abstractmethod
    def _title(self) -> str:
        """Say what this is, and where it came from."""

    @abc.abstractmethod
    def _table(self) -> pd.DataFrame:
        """Give the numbers to show, as text."""

    def __repr__(self) -> str:
        table = self._table()
        rows = "" if table.empty else f"\n{table.to_string(max_rows=_MOST_ROWS)}"
        return self._title() + rows

    def _repr_html_(self) -> str:
        table = self._table()
        rows = "" if table.empty else table.to_html(max_rows=_MOST_ROWS, border=0)
        text = f"<p>{html.escape(self._title())}</p>{rows}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'  # A $ in a name is a $.


def with_blanks(rows: list[dict[str, Any]], index: Any) -> pd.DataFrame:
    """Tabulate rows of which some lack a column, without turning whole numbers into floats."""
    columns = dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row)
    return pd.DataFrame([dict.fromkeys(columns, "") | row for row in rows], index, dtype=object)


def shown(estimate: Estimate) -> tuple[str, str]:
    """Write a value and its interval, with only the digits that mean something.

    >>> shown(Estimate(4.94975, 0, math.inf))
    ('4.95', '[0, inf]')
    """
    value, low, high = rounded(estimate.value, estimate.low, estimate.high)
    return "unknown" if math.isnan(estimate.value) else value, f"[{low}, {high}]"
