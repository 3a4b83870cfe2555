"""A study: one notebook's runs, claims and figures.

Nothing here writes to data/ or figures/. Publishing runs a notebook with a subclass that does.
"""

import re
from collections.abc import Callable, Iterable, Sized
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

import msresearch as ms
from msresearch.core.metrics._metric import DEFAULT_METRICS
from msresearch.runs.store._catalogue import SHIPPED
from msresearch.study import _figures, _names, _tables
from msresearch.study.words import Otherwise, joined, say

Result = TypeVar("Result")

_SEED_OF_SHIPPED_RUNS = 2026
_FEWEST_BOARDS, _FEWEST_CHAINS = 10, 4


class Study:
    """What a notebook samples, claims and draws.

    It loads the runs that ship with the package where they answer, and keeps any other in the
    folder cache, beside the notebook.

    Parameters
    ----------
    variables
        The notebook's `globals()`. Each run reads SEED and EFFORT from them, so a new value counts
        at once. Without them the seed is 2026, as in the shipped runs, and the effort is 1.
    name
        The notebook's name, such as "30_my_study". By default Jupyter or publishing tells it.
    """

    is_publishing = False

    def __init__(self, variables: dict[str, Any], name: str | None = None) -> None:
        self._variables = variables
        self.name = name or _name_of_notebook(variables)
        self.topic = re.sub(r"^\d+_", "", self.name)  # To begin the ids of a new study.
        self._data, self._new_tables = SHIPPED, Path("cache").resolve()
        self.store = [self._new_tables, self._data / "runs"]
        self._registered: dict[str, Any] = {}

    # Running

    def size(self, n: float) -> int:
        """Scale a published number of boards by EFFORT."""
        return max(round(n * self._effort()), _FEWEST_BOARDS)

    def sample(
        self, ensemble: Any, n: float, metrics: Any = DEFAULT_METRICS, **options: Any
    ) -> ms.Run:
        """Call `ms.sample` with this study's seed and store, for n × EFFORT boards."""
        return self.stored(
            ms.sample, ensemble, self.size(n), metrics=metrics, **self._seeded(options)
        )

    def sweep(
        self, ensembles: Iterable[Any], n: Any, metrics: Any = DEFAULT_METRICS, **options: Any
    ) -> ms.Sweep:
        """Call `ms.sweep` likewise. `n` is one number for all ensembles, or one for each."""
        sizes = [self.size(each) for each in n] if np.iterable(n) else self.size(n)
        return self.stored(ms.sweep, ensembles, sizes, metrics=metrics, **self._seeded(options))

    def tails(self, level: Any, chains: int, steps: int, **options: Any) -> ms.Tails:
        """Call `ms.tails` likewise. EFFORT scales only the chains, as short ones do not mix."""
        chains = max(round(chains * self._effort()), _FEWEST_CHAINS)
        return self.stored(ms.tails, level, chains=chains, steps=steps, **self._seeded(options))

    def stored(self, function: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
        """Call any function that takes `store=`, so that its run is kept."""
        return function(*arguments, store=self.store, **options)

    def stored_table(
        self, name: str, keys: Iterable[str], row_of: Callable[[str], dict[str, Any]]
    ) -> pd.DataFrame:
        """Give a table of slow results that no seed changes, with `row_of(key)` for each key.

        Rows are read from data/NAME.csv. Any other is computed once, and kept as a run would be.
        """
        _names.check_table(name)
        keys, own = list(keys), self._new_tables / f"{name}.csv"
        rows = _tables.read_rows(own) | _tables.read_rows(self._data / f"{name}.csv")
        for key in keys:
            if str(key) not in rows:
                rows[str(key)] = row_of(key)
                _tables.write_rows(own, rows)
        table = pd.DataFrame.from_dict(rows, orient="index")
        return table.loc[[str(key) for key in keys]].set_axis(keys)

    def attempt(
        self, function: Callable[..., Result], *arguments: Any, **options: Any
    ) -> Result | None:
        """Call a fit, or any other function. If the data cannot answer, say why and give None."""
        try:
            return function(*arguments, **options)
        except ValueError as error:
            if self.is_publishing:
                raise
            say(f"*No result from `{function.__name__}`: {error}.*")
            return None

    # Concluding

    def claim(self, text: str, holds: bool | None, otherwise: str = "") -> str:
        """Give a text if it is true of the results in hand, and otherwise another text.

        Publishing stops at a claim that does not hold. None or an empty list counts as false, so a
        check can begin with what may be missing: `holds=peak and peak.high < 0.2`.
        """
        is_missing = holds is None or (isinstance(holds, Sized) and len(holds) == 0)
        if not (is_missing or isinstance(holds, bool | np.bool_)):
            raise TypeError(f"holds must be True or False, not a {type(holds).__name__}")
        is_true = not is_missing and holds
        if self.is_publishing and not is_true:
            raise ValueError(f"this claim does not hold: {' '.join(text.split())}")
        return joined(text) if is_true else Otherwise(joined(otherwise))

    def answer(self, *texts: str) -> None:
        """Show the notebook's answer, as `say` would. Publishing also writes it at the top."""
        say("**Answer.**", *texts)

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
        """Write a title and a caption into a figure, and show it. `fig.savefig` keeps both.

        Parameters
        ----------
        name
            The name of its files in figures/, if the notebook is published.
        caption, runs
            What a reader must know to read it; and the runs, sweeps or points that it shows, whose
            sizes and seeds are added to the caption.
        main
            Whether publishing puts it at the top of the notebook too.
        """
        note = _figures.full_caption(fig, caption, _figures.sources_of(runs))
        _figures.write_powers_large(fig)
        _figures.add_texts(fig, title, note)
        display(fig)
        plt.close(fig)
        if isinstance(title, Otherwise):
            say("*The title is the one in `otherwise=`, since your results do not show the claim.*")

    # Publishing

    def register(self, id: str, estimate: Any, description: str) -> None:
        """Enter a headline number in the register, when the notebook is published.

        The description completes the sentence "... is 0.123".
        """
        _names.check_id(id)
        estimate = getattr(estimate, "estimate", estimate)  # A quantile carries its estimate.
        if not isinstance(estimate, ms.Estimate):
            raise TypeError(f"{id} must be an estimate, with its interval, not {estimate!r}")
        self._registered[id] = estimate

    def list_ids(self) -> None:
        """Show the ids that this notebook registers."""
        ids = ", ".join(f"`{id}`" for id in sorted(self._registered))
        if ids:
            say(f"The ids for the [register](../data/statistics.csv) and `ms.cite` are {ids}.")

    def publish_table(self, name: str, table: pd.DataFrame) -> None:
        """Write a table that the package reads to data/NAME.csv, when the notebook is published."""
        _names.check_table(name)

    def _effort(self) -> float:
        effort = self._variables.get("EFFORT", 1)
        if isinstance(effort, str) or not 0 < effort < np.inf:
            raise ValueError(f"EFFORT must be a number above 0, such as 0.01, not {effort!r}")
        return effort

    def _seeded(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"seed": self._variables.get("SEED", _SEED_OF_SHIPPED_RUNS)} | options


def _name_of_notebook(variables: dict[str, Any]) -> str:
    """Find the notebook's name, which JupyterLab and VS Code tell in different variables."""
    path = variables.get("__session__") or variables.get("__vsc_ipynb_file__") or "untitled"
    return re.sub(r"\W", "_", Path(path).stem, flags=re.ASCII)
