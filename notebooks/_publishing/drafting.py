"""The `Study` of a notebook that is being published. It runs in that notebook's kernel.

It writes each figure and table into the draft, and lists there all that the notebook has entered.
"""

import base64
import copy
import io
import json
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

import msresearch.study
from _publishing import paper, record, tracing
from _publishing.markdown import escaped
from msresearch.runs.results._source import file_names, files_of
from msresearch.runs.results._wording import basis
from msresearch.study import Study, _figures, _names, _tables
from msresearch.study.words import joined, say

_PNG_PIXELS = 1800  # Across, which is sharp on a slide.


def begin(entries: str) -> None:
    """Make every `Study` of this kernel a `DraftStudy` that lists its work in this file."""
    DraftStudy.entries = Path(entries)
    msresearch.study.Study = DraftStudy


def save(fig: Figure, for_paper: Figure, path: Path) -> None:
    """Write a PNG with the title and the caption, and a PDF without them.

    Neither holds a date. The PNG notes how many pixels the title and the caption take, so that the
    site can show them as text instead.
    """
    dpi = round(_PNG_PIXELS / fig.get_figwidth())
    below, above = (round(inches * dpi) for inches in _figures.room_for_texts(fig))
    notes = {"Software": None, "Title height": str(above), "Caption height": str(below)}
    path.parent.mkdir(parents=True, exist_ok=True)
    fig.savefig(f"{path}.png", dpi=dpi, metadata=notes)
    paper.lay_out(for_paper, for_paper.get_figwidth())
    paper.save(for_paper, f"{path}.pdf")


class DraftStudy(Study):
    """A study that enters its runs, figures, tables, numbers and answer in the draft."""

    is_publishing = True
    entries: Path  # In the draft's folder, and named for the notebook.

    def __init__(self, variables: dict[str, Any], name: str | None = None) -> None:
        super().__init__(variables, name or self.entries.stem)
        self._draft, self._data = self.entries.parent, record.ROOT / "data"
        self.store = [self._draft / "runs", self._data / "runs"]
        # Each notebook has its own, so that a refused table harms no other.
        self._new_tables = self._draft / "tables" / self.entries.stem
        self._entered: dict[str, Any] = {"runs": [], "tables": [], "figures": {}, "rows": {}}

    def stored(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        result = super().stored(function, *arguments, **options)
        self._enter(files_of(_figures.sources_of([result])))
        return result

    def stored_table(
        self, name: str, keys: Iterable[str], row_of: Callable[[str], dict[str, Any]]
    ) -> pd.DataFrame:
        table = super().stored_table(name, keys, row_of)
        rows = {str(key): row for key, row in table.to_dict("index").items()}
        _tables.write_rows(self._new_tables / f"{name}.csv", rows)  # With no other keys.
        self._enter_table(name)
        return table

    def publish_table(self, name: str, table: pd.DataFrame) -> None:
        super().publish_table(name, table)
        _tables.write(self._new_tables / f"{name}.csv", table, index=False)
        self._enter_table(name)

    def answer(self, *texts: str) -> None:
        super().answer(*texts)
        self._entered["answer"] = joined(*texts)
        self._enter([])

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
        _names.check_figure(name)
        self._check_first_use(name, "figures")
        sources = _figures.sources_of(runs)
        files = sorted(files_of(sources), key=lambda file: file.name)
        numbers = tracing.numbers_of(fig, files)
        if len(numbers) and runs is None and self._entered["runs"] and not any(numbers.data):
            warnings.warn(f"figure {name} names no stored run: give `show` its runs=", stacklevel=2)
        for_paper = copy.deepcopy(fig)  # Before the title and the caption are drawn in.
        plt.close(for_paper)  # Or the notebook would show the copy too.
        super().show(fig, name, title, caption=caption, runs=sources)

        save(fig, for_paper, self._draft / "figures" / name)
        if len(numbers):
            record.write(self._draft / "figures" / f"{name}.csv", tracing.as_csv(numbers))
        suffixes = ["png", "pdf", "csv"] if len(numbers) else ["png", "pdf"]
        links = ", ".join(f"[{each.upper()}](../figures/{name}.{each})" for each in suffixes)
        say(f"<small>Figure `{name}`: {links}</small>")

        note = _figures.full_caption(fig, caption, sources)
        self._entered["figures"][name] = f"**{escaped(title)}.** {escaped(note)}".strip()
        if main:
            self._entered["main"] = {"name": name, "title": title, "png": _as_on_screen(fig)}
        self._enter([*tracing.files_drawn(fig), *files])

    def register(self, id: str, estimate: Any, description: str) -> None:
        self._check_first_use(id, "rows")
        super().register(id, estimate, description)
        estimate, description = self._registered[id], " ".join(description.split())
        source = estimate.source
        row = {name: float(getattr(estimate, name)) for name in ("value", "low", "high")}
        row |= {name: getattr(source, name) for name in ("n", "seed", "method", "code")}
        texts = {"ensemble": source.label, "data": file_names(source.files)}
        texts |= {"description": description, "basis": basis(source)}
        texts["interval"] = "" if source.method == "exact" else source.interval
        self._entered["rows"][id] = row | texts
        self._enter(source.files)

    def _check_first_use(self, name: str, kind: str) -> None:
        if name in self._entered[kind]:
            raise ValueError(f"this notebook uses the name {name!r} twice")

    def _enter_table(self, name: str) -> None:
        self._entered["tables"] = sorted({*self._entered["tables"], name})
        self._enter([Path(f"{name}.csv")])

    def _enter(self, files: Iterable[Path]) -> None:
        """Note some stored files, and hand all that has been entered to execute.py."""
        self._entered["runs"] = sorted({*self._entered["runs"], *(file.name for file in files)})
        record.write(self.entries, json.dumps(self._entered))


def _as_on_screen(fig: Figure) -> str:
    """Give a figure as a notebook holds it, which is a PNG in base 64."""
    png = io.BytesIO()
    fig.savefig(png, format="png", dpi=fig.dpi, metadata={"Software": None})
    return base64.b64encode(png.getvalue()).decode()
