"""A study: one notebook's runs, findings, figures and registered numbers."""

import json
import os
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure

import msresearch as ms
from msresearch.runs.results._source import file_names, files_of
from msresearch.study import _escaping, _names, _page, _record, _tracing
from msresearch.study.words import say

Result = TypeVar("Result")

_FEWEST_BOARDS = 10
_NOT_PUBLISHED = (
    "*These are not the published parameters. The numbers here follow yours, and conclusions that "
    "were written for the published run are left out.*"
)


class Study:
    """What a notebook samples, concludes, draws and registers.

    It reads the published runs where they answer, and keeps any other in the folder cache. It
    writes nothing else, unless execute.py is publishing it.

    Parameters
    ----------
    variables
        The notebook's `globals()`, which hold SEED, EFFORT and its other parameters.
    name
        The notebook's name, such as "02_distributions". By default Jupyter or execute.py tells it.
    """

    def __init__(self, variables: dict[str, Any], name: str | None = None) -> None:
        self._variables = variables
        self.name = name or _name_of_notebook(variables)
        self.topic = re.sub(r"^\d+_", "", self.name)  # To begin the ids of a new study.

        # While publishing, execute.py names a file for what is entered, in a draft of the record.
        self._entries = os.environ.get("MSRESEARCH_DRAFT", "")
        self._draft = Path(self._entries).parent if self._entries else None
        new_runs = self._draft / "runs" if self._draft else Path("cache").resolve()
        self.store = [new_runs, _record.ROOT / "data" / "runs"]
        self._new_tables = new_runs
        if self._draft:  # Each notebook has its own, so that a refused table harms no other.
            self._new_tables = self._draft / "tables" / Path(self._entries).stem

        self._entered: dict[str, Any] = {"runs": [], "tables": [], "figures": {}, "rows": {}}
        self._answer_place = self._figure_place = None

    # Running

    def size(self, n: float) -> int:
        """Scale a published number of boards by EFFORT."""
        effort = self._variables["EFFORT"]
        if not 0 < effort < np.inf:
            raise ValueError(f"EFFORT must be a number above 0, such as 0.01, not {effort!r}")
        return max(round(n * effort), _FEWEST_BOARDS)

    def sample(self, ensemble: Any, n: float, metrics: Any, **options: Any) -> ms.Run:
        """Call `ms.sample` with this study's seed and store, for n × EFFORT boards."""
        return self.stored(
            ms.sample, ensemble, self.size(n), metrics=metrics, **self._seeded(options)
        )

    def sweep(self, ensembles: Iterable[Any], n: Any, metrics: Any, **options: Any) -> ms.Sweep:
        """Call `ms.sweep` likewise. `n` is one number for all ensembles, or one for each."""
        ensembles = list(ensembles)
        sizes = [self.size(each) for each in np.broadcast_to(n, len(ensembles)).tolist()]
        return self.stored(ms.sweep, ensembles, sizes, metrics=metrics, **self._seeded(options))

    def tails(self, level: Any, chains: int, steps: int, **options: Any) -> ms.Tails:
        """Call `ms.tails` likewise. EFFORT scales only the chains, as short ones do not mix."""
        chains = max(round(chains * self._variables["EFFORT"]), 4)
        return self.stored(ms.tails, level, chains=chains, steps=steps, **self._seeded(options))

    def stored(self, function: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
        """Call any function that takes `store=`, and note which stored files it used."""
        result = function(*arguments, store=self.store, **options)
        self._enter_runs(files_of(_tracing.sources_of([result])))
        return result

    def stored_table(
        self, name: str, keys: Iterable[str], row_of: Callable[[str], dict[str, Any]]
    ) -> pd.DataFrame:
        """Give a table of slow results that no seed changes, with `row_of(key)` for each key.

        Rows are read from data/NAME.csv. Any other is computed once, and kept as a run would be.
        """
        _names.check_table(name)
        keys = list(keys)
        rows: dict[str, dict[str, Any]] = {}
        for path in (
            folder / f"{name}.csv" for folder in (self._new_tables, _record.ROOT / "data")
        ):
            if path.exists():
                table = pd.read_csv(path, dtype={"key": str}, keep_default_na=False, na_values="")
                rows |= _escaping.from_csv(table).set_index("key").to_dict("index")

        def keep(wanted: Iterable[str]) -> None:
            table = pd.DataFrame.from_dict({key: rows[key] for key in wanted}, orient="index")
            self._write_table(name, table, index_label="key", float_format="%.10g")

        labels = [str(key) for key in keys]
        for key, label in zip(keys, labels, strict=True):
            if label not in rows:
                rows[label] = row_of(key)
                keep(rows)
        if self._draft:
            keep(labels)
        self._enter_table(name)
        return pd.DataFrame.from_dict(rows, orient="index").loc[labels].set_axis(keys)

    def attempt(
        self, function: Callable[..., Result], *arguments: Any, **options: Any
    ) -> Result | None:
        """Call a fit, or any other function. If the data cannot answer, say why and give None."""
        try:
            return function(*arguments, **options)
        except ValueError as error:
            if self._draft:
                raise
            say(f"*No result from `{function.__name__}`: {error}.*")
            return None

    # Concluding

    @property
    def is_published(self) -> bool:
        """Whether the notebook has the parameters of its published run."""
        return bool(self._draft) or _record.has_published_parameters(self.name, self._variables)

    def summary(self) -> None:
        """Keep a place here, at the top, which `answer` and the main figure fill later."""
        waiting = Markdown("*Run the whole notebook, and its answer and main figure appear here.*")
        self._answer_place = display(waiting, display_id=f"{self.name}-answer")
        self._figure_place = display(Markdown(""), display_id=f"{self.name}-figure")

    def finding(self, text: str) -> None:
        """Show words that were written for the published run, and only under its parameters."""
        if self.is_published:
            say(text)

    def verdict(self, finding: str, measured: str) -> None:
        """Show what was measured, after a finding if the parameters are the published ones."""
        say(self._conclusion(finding, measured))

    def answer(self, finding: str, measured: str) -> None:
        """Give the notebook's answer as in `verdict`, both here and at the top."""
        text = f"**Answer.** {self._conclusion(finding, measured)}"
        if self.name in _record.entries() and not self.is_published:
            text += f"\n\n{_NOT_PUBLISHED}"
        say(text)
        if self._answer_place:
            self._answer_place.update(Markdown(text))

    def show(
        self,
        fig: Figure,
        name: str,
        title: str,
        *,
        finding: str = "",
        caption: str = "",
        runs: Iterable[Any] | None = None,
        main: bool = False,
    ) -> None:
        """Finish a figure, and show it.

        Parameters
        ----------
        name
            Of its files in figures/.
        title, finding
            Its headline is the finding under the published parameters, and otherwise the title. So
            a title must be true of any run: neutral, or computed from the results.
        caption, runs
            What a reader must know to read it; and the runs, sweeps or points that it shows, whose
            sizes and seeds are added to the caption. An empty list says that it shows none.
        main
            Whether to show it at the top of the notebook too.
        """
        _names.check_figure(name)
        self._check_first_use(name, "figures")
        sources = _tracing.sources_of(runs or ())
        files = sorted(files_of(sources), key=lambda file: file.name)
        numbers = _tracing.numbers_of(fig, files)
        if len(numbers) and runs is None and self._entered["runs"] and not any(numbers.data):
            warnings.warn(f"figure {name} names no stored run: give `show` its runs=", stacklevel=2)
        headline = finding if finding and self.is_published else title
        sentences = [" ".join(caption.split())]
        if sources:
            sentences.append(_tracing.provenance(sources))
        if (numbers.low < numbers.high).any():
            sentences.append("95% intervals are drawn, and may be too thin to see.")
        note = " ".join(sentences).strip()

        _page.finish(fig)
        if _page.paper.width:
            _page.save_for_paper(fig, name, f"{headline}. {note}".strip())
            return
        _page.add_texts(fig, headline, note)
        if self._draft:
            _page.save(fig, self._draft / "figures" / name)
            if len(numbers):
                _record.write(self._draft / "figures" / f"{name}.csv", _tracing.as_csv(numbers))
            bold, plain = map(_escaping.for_markdown, (headline, note))
            self._entered["figures"][name] = f"**{bold}.** {plain}".strip()
            self._enter_runs([*_tracing.files_drawn(fig), *files])
        display(fig)
        if main and self._figure_place:
            self._figure_place.update(fig)
        plt.close(fig)
        if self.is_published:
            suffixes = ["png", "pdf", "csv"] if len(numbers) else ["png", "pdf"]
            links = ", ".join(f"[{each.upper()}](../figures/{name}.{each})" for each in suffixes)
            say(f"<small>Figure `{name}`: {links}</small>")

    # Registering

    def register(self, id: str, estimate: Any, description: str) -> None:
        """Enter a headline number in the register, when the notebook is published.

        The description completes the sentence "... is 0.123".
        """
        _names.check_id(id)
        self._check_first_use(id, "rows")
        estimate = getattr(estimate, "estimate", estimate)  # A quantile carries its estimate.
        if not isinstance(estimate, ms.Estimate):
            raise TypeError(f"{id} must be an estimate, with its interval, not {estimate!r}")
        description = " ".join(description.split())
        if estimate.caveat:
            description += f" ({estimate.caveat})"
        row = {name: float(getattr(estimate, name)) for name in ("value", "low", "high")}
        source = estimate.source
        row |= {name: getattr(source, name) for name in ("n", "seed", "method", "code")}
        texts = {"ensemble": source.label, "data": file_names(source.files)}
        self._entered["rows"][id] = row | texts | {"description": description}
        self._enter_runs(source.files)

    def publish_table(self, name: str, table: pd.DataFrame) -> None:
        """Write a table that the package reads to data/NAME.csv, when the notebook is published."""
        _names.check_table(name)
        if self._draft:
            self._write_table(name, table, index=False)
            self._enter_table(name)

    def list_ids(self) -> None:
        """Show the ids that this notebook registers."""
        ids = ", ".join(f"`{id}`" for id in sorted(self._entered["rows"]))
        if ids:
            say(f"In the [register](../data/statistics.csv), for `ms.cite`: {ids}.")

    def _seeded(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"seed": self._variables["SEED"]} | options

    def _conclusion(self, finding: str, measured: str) -> str:
        parts = [finding, measured] if self.is_published else [measured]
        return "\n".join(textwrap.dedent(part).strip() for part in parts).strip()

    def _check_first_use(self, name: str, kind: str) -> None:
        if self._draft and name in self._entered[kind]:
            raise ValueError(f"this notebook uses the name {name!r} twice")

    def _write_table(self, name: str, table: pd.DataFrame, **options: Any) -> None:
        text = _escaping.for_csv(table).to_csv(lineterminator="\n", **options)
        _record.write(self._new_tables / f"{name}.csv", text)

    def _enter_table(self, name: str) -> None:
        self._entered["tables"] = sorted({*self._entered["tables"], name})
        self._enter_runs([Path(f"{name}.csv")])

    def _enter_runs(self, files: Iterable[Path]) -> None:
        """Note some stored files. When publishing, hand all that was entered to execute.py."""
        self._entered["runs"] = sorted({*self._entered["runs"], *(file.name for file in files)})
        if self._entries:
            _record.write(Path(self._entries), json.dumps(self._entered))


def _name_of_notebook(variables: dict[str, Any]) -> str:
    """Find the notebook's name, which execute.py, JupyterLab and VS Code each tell differently."""
    told = [
        os.environ.get("MSRESEARCH_NOTEBOOK"),
        variables.get("__session__"),
        variables.get("__vsc_ipynb_file__"),
    ]
    stem = next((Path(path).stem for path in told if path), "untitled")
    return re.sub(r"\W", "_", stem, flags=re.ASCII)
