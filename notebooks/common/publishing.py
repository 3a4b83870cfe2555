"""Turning what the notebooks drafted into the record: the register, the index and the gallery."""

import html
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import msresearch as ms
from common import record, tracing
from common.record import Entry

_GALLERY = """# Figures

Each figure is here as PNG and PDF. Its CSV holds
[the numbers that it draws](../data/README.md#the-figures-numbers), and names the stored run behind
each. For a paper, draw a figure at your own width, with lettered panels and no headline. This also
prints its caption:

```sh
make figure NAME=02_expert_3bv WIDTH=3.4 FILE=expert.pdf
```

Below 5 inches, panels that stand side by side are stacked. This page is written by publishing.
"""
_CONTENTS = """# Notebooks

Each notebook asks one question, and opens with its answer. To change one, or to add your own, see
[Working in the notebooks](../docs/notebooks.md). This page is written by publishing.

| notebook | question |
|---|---|
"""


class Refusal(Exception):
    """The reason why nothing was published."""


@dataclass
class Draft:
    """What some notebooks made, in a folder beside the record, until all have succeeded."""

    folder: Path
    entries: dict[str, Entry] = field(default_factory=dict)
    rows: list[dict[str, Any]] = field(default_factory=list)

    def clear(self) -> None:
        """Remove what an earlier try left, but for its runs, which resume."""
        for name in "figures", "notebooks":
            shutil.rmtree(self.folder / name, ignore_errors=True)
        for path in self.folder.glob("*.json"):
            path.unlink()

    def entered_by(self, name: str) -> Path:
        """Name the file in which a notebook's `Study` lists its runs, figures and numbers."""
        return self.folder / f"{name}.json"

    def collect(self, name: str, question: str, parameters: list[str]) -> None:
        """Take over what a notebook's `Study` has entered."""
        path = self.entered_by(name)
        entered = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        self.entries[name] = Entry(
            question=question,
            parameters=parameters,
            figures=entered.get("figures", {}),
            runs=entered.get("runs", []),
        )
        for id, row in entered.get("rows", {}).items():
            self.rows.append(row | {"id": id, "notebook": f"{name}.ipynb"})


@dataclass
class Edition:
    """The record as it will be: the draft, with all that other notebooks published before."""

    draft: Draft
    entries: dict[str, Entry]
    register: pd.DataFrame
    lost_figures: list[str]


def merge(draft: Draft, may_drop: bool) -> Edition:
    """Join a draft to the record. Refuse an id or a figure that would be doubled or lost."""
    old = record.entries(record.ROOT / "notebooks")
    kept = {
        name: entry
        for name, entry in old.items()
        if name not in draft.entries and (record.NOTEBOOKS / f"{name}.ipynb").exists()
    }
    entries = dict(sorted((kept | draft.entries).items()))

    old_rows = _published_rows()
    rows = [row for row in old_rows if Path(row["notebook"]).stem in kept] + draft.rows
    ids = [row["id"] for row in rows]
    figures = [name for entry in entries.values() for name in entry["figures"]]
    doubled = sorted({name for names in (ids, figures) for name in names if names.count(name) > 1})
    if doubled:
        raise Refusal(f"two notebooks use the same id or name of a figure: {', '.join(doubled)}")

    lost_ids = sorted({row["id"] for row in old_rows} - set(ids))
    lost_figures = sorted(
        {name for entry in old.values() for name in entry["figures"]} - set(figures)
    )
    if (lost_ids or lost_figures) and not may_drop:
        raise Refusal(
            f"no notebook makes these any more: {', '.join(lost_ids + lost_figures)}.\n"
            "People cite ids and figures, so they stay. If these were never released, add --drop"
        )
    columns = ms.statistics().reset_index().columns
    register = pd.DataFrame(rows, columns=columns, dtype=object).set_index("id")
    return Edition(draft, entries, register, lost_figures)


def write(edition: Edition) -> list[str]:
    """Replace the record. Give the stored runs that no notebook uses."""
    root = record.ROOT
    redrawn = [name for entry in edition.draft.entries.values() for name in entry["figures"]]
    ms.write_statistics(edition.register, root / "data")
    for name in [*edition.lost_figures, *redrawn]:
        for suffix in "png", "pdf", "csv":
            (root / "figures" / f"{name}.{suffix}").unlink(missing_ok=True)
    _move_into_record(edition.draft)

    runs_of_figure = {
        name: _runs_of(name) for entry in edition.entries.values() for name in entry["figures"]
    }
    index = _index(edition, runs_of_figure)
    record.write(root / "data" / "index.csv", index.to_csv(index=False, lineterminator="\n"))
    record.write(root / "figures" / "README.md", _gallery(edition.entries, runs_of_figure))
    record.write(root / "notebooks" / "README.md", _contents(edition.entries))
    entries = json.dumps(edition.entries, indent=2, ensure_ascii=False)
    record.write(root / "notebooks" / "published.json", entries + "\n")
    return index.file[index.notebook == ""].tolist()


def _published_rows() -> list[dict[str, Any]]:
    try:
        return ms.statistics(record.ROOT / "data").reset_index().to_dict("records")
    except FileNotFoundError:
        return []


def _move_into_record(draft: Draft) -> None:
    """Move the notebooks, their figures, and those new runs that they use."""
    used = {Path(file).stem for entry in draft.entries.values() for file in entry["runs"]}
    for folder in "data", "figures", "notebooks":
        (record.ROOT / folder).mkdir(exist_ok=True)
        for path in sorted((draft.folder / folder).glob("[!.]*")):
            is_used_run = path.name.partition(".")[0] in used and path.suffix != ".partial"
            if folder != "data" or is_used_run:
                shutil.move(path, record.ROOT / folder / path.name)


def _runs_of(figure: str) -> list[str]:
    path = record.ROOT / "figures" / f"{figure}.csv"
    if not path.exists():
        return []
    return tracing.files_of(pd.read_csv(path, dtype=str, keep_default_na=False).data.unique())


def _index(edition: Edition, runs_of_figure: dict[str, list[str]]) -> pd.DataFrame:
    """Tabulate, for each stored run, the notebooks, figures and ids that rest on it."""
    users = {
        "notebook": {f"{name}.ipynb": entry["runs"] for name, entry in edition.entries.items()},
        "figures": runs_of_figure,
        "ids": {id: text.split(";") for id, text in edition.register.data.items()},
    }
    stored = {f"{name}.csv" for name in ms.stored(record.ROOT / "data").name}
    files = sorted(stored.union(*users["notebook"].values()))  # A notebook may add a table.
    index = pd.DataFrame({"file": files})
    for column, files_of_user in users.items():
        index[column] = [
            ";".join(sorted(user for user, used in files_of_user.items() if file in used))
            for file in files
        ]
    return index


def _gallery(entries: dict[str, Entry], runs_of_figure: dict[str, list[str]]) -> str:
    sections = [_GALLERY]
    for notebook, entry in entries.items():
        for name, caption in entry["figures"].items():
            links = [f"[notebook {notebook}](../notebooks/{notebook}.ipynb)"]
            links += [f"[PNG]({name}.png)", f"[PDF]({name}.pdf)"]
            if (record.ROOT / "figures" / f"{name}.csv").exists():
                links.append(f"[CSV]({name}.csv)")
            parts = [f"## {name}", f"![{name}]({name}.png)", _as_text(caption), " · ".join(links)]
            if runs := runs_of_figure[name]:
                items = "\n".join(f"- [{file}](../data/{file})" for file in runs)
                parts.append(f"<details><summary>Stored runs</summary>\n\n{items}\n\n</details>")
            sections.append("\n\n".join(parts) + "\n")
    return "\n".join(sections)


def _contents(entries: dict[str, Entry]) -> str:
    rows = [
        f"| [{name}]({name}.ipynb) | {_as_text(entry['question'])} |\n"
        for name, entry in entries.items()
    ]
    return _CONTENTS + "".join(rows)


def _as_text(text: str) -> str:
    """Keep an author's words from being read as HTML, a link or the end of a table's cell."""
    return html.escape(text, quote=False).replace("|", r"\|").replace("](", r"]\(")
