"""Turning what the notebooks drafted into the record: the register, the index and the gallery."""

import contextlib
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import msresearch as ms
from _publishing import owners, pages, record, replacing, tracing
from _publishing.record import Entry
from msresearch.study.citing._register import ALL_COLUMNS


class Refusal(Exception):
    """The reason why nothing was published."""


@dataclass
class Draft:
    """What some notebooks made, in a folder beside the record, until all have succeeded."""

    folder: Path
    entries: dict[str, Entry] = field(default_factory=dict)
    rows: list[dict[str, Any]] = field(default_factory=list)
    tables: list[Path] = field(default_factory=list)

    def clear(self) -> None:
        """Remove what an earlier try left, but for its runs and tables, which resume."""
        for name in "figures", "notebooks":
            if (self.folder / name).exists():
                shutil.rmtree(self.folder / name)
        for path in self.folder.glob("*.json"):
            path.unlink()

    def entered_by(self, name: str) -> Path:
        """Name the file in which a notebook's `Study` lists its runs, figures and numbers."""
        return self.folder / f"{name}.json"

    def entered(self, name: str) -> dict[str, Any]:
        """Read that file."""
        path = self.entered_by(name)
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def collect(self, name: str, question: str, parameters: list[str]) -> None:
        """Take over what a notebook's `Study` has entered."""
        entered = self.entered(name)
        self.entries[name] = Entry(
            question=question,
            parameters=parameters,
            figures=entered.get("figures", {}),
            runs=entered.get("runs", []),
        )
        for id, row in entered.get("rows", {}).items():
            self.rows.append(row | {"id": id, "notebook": f"{name}.ipynb"})
        self.tables += [
            self.folder / "tables" / name / f"{table}.csv" for table in entered.get("tables", [])
        ]

    def runs(self) -> list[Path]:
        """List the files of those new runs that the notebooks use, each record first."""
        used = {owners.stem_of(file) for entry in self.entries.values() for file in entry["runs"]}
        records = [path for path in (self.folder / "runs").glob("*.json") if path.stem in used]
        return records + [
            part for path in records for part in path.parent.glob(f"{path.stem}.*csv")
        ]


@dataclass
class Edition:
    """The record as it will be: the draft, with all that other notebooks published before."""

    draft: Draft
    entries: dict[str, Entry]
    register: pd.DataFrame
    lost_figures: list[str]


def merge(draft: Draft, may_drop: bool) -> Edition:
    """Join a draft to the record. Refuse a name that would be doubled, lost or missing."""
    try:
        for name, entry in draft.entries.items():
            for figure in entry["figures"]:
                owners.check_figure(figure, name)
        for table in draft.tables:
            owners.check_table(table.stem, notebook=table.parent.name)
    except ValueError as error:
        raise Refusal(error) from None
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
    lost_ids = sorted({row["id"] for row in old_rows} - set(ids))
    lost_figures = sorted(
        {name for entry in old.values() for name in entry["figures"]} - set(figures)
    )
    doubled = owners.doubled(ids) + owners.doubled(figures + lost_figures)
    doubled += owners.doubled(_names_in_data(draft, kept))
    if doubled:
        raise Refusal(
            f"the same id or name is used twice, perhaps in another case: {', '.join(doubled)}"
        )
    if missing := _missing_runs(draft):
        raise Refusal(
            f"these runs are not stored with the study: {', '.join(missing)}.\n"
            "Compute them with study.sample, study.sweep or study.stored"
        )
    if (lost_ids or lost_figures) and not may_drop:
        raise Refusal(
            f"no notebook makes these any more: {', '.join(lost_ids + lost_figures)}.\n"
            "People cite ids and figures, so they stay. To remove these anyway, add --drop"
        )
    register = pd.DataFrame(rows, columns=ALL_COLUMNS, dtype=object).set_index("id")
    return Edition(draft, entries, register, lost_figures)


def write(edition: Edition) -> list[str]:
    """Replace the record, wholly or not at all. Give the stored runs that no notebook uses."""
    draft, runs = edition.draft, edition.draft.runs()
    (record.ROOT / "data" / "runs").mkdir(parents=True, exist_ok=True)
    ms.write_statistics(edition.register, draft.folder / "register")
    register = (draft.folder / "register").glob("statistics.*")
    files = {f"data/{path.name}": replacing.contents(path) for path in [*draft.tables, *register]}
    files |= {f"data/runs/{path.name}": replacing.contents(path) for path in runs}
    redrawn = [name for entry in draft.entries.values() for name in entry["figures"]]
    drafted = [f"notebooks/{name}.ipynb" for name in draft.entries]
    for name in [*edition.lost_figures, *redrawn]:
        drafted += [f"figures/{name}.{suffix}" for suffix in ("png", "pdf", "csv")]
    files |= {name: replacing.contents(draft.folder / name) for name in drafted}

    numbers = {
        name: (draft.folder if name in redrawn else record.ROOT) / "figures" / f"{name}.csv"
        for entry in edition.entries.values()
        for name in entry["figures"]
    }
    runs_of_figure = {name: _runs_in(path) for name, path in numbers.items() if path.exists()}
    index = _index(edition, runs_of_figure)
    entries = json.dumps(edition.entries, indent=2, ensure_ascii=False)
    tables = {path.name for path in [*draft.tables, *(record.ROOT / "data").iterdir()]}
    texts = {
        "data/index.csv": index.to_csv(index=False, lineterminator="\n"),
        "figures/README.md": pages.gallery(edition.entries, runs_of_figure, tables),
        "notebooks/README.md": pages.contents(edition.entries),
        f"notebooks/{record.ENTRIES}": entries + "\n",
    }
    replacing.replace(record.ROOT, files | {name: text.encode() for name, text in texts.items()})

    with contextlib.suppress(OSError):  # All is published, and a spare copy does no harm.
        for path in [
            *runs,
            *draft.tables,
        ]:  # A run's record comes first, so none is left without its tables.
            path.unlink()
    return index.file[index.notebook == ""].tolist()


def _published_rows() -> list[dict[str, Any]]:
    try:
        return ms.statistics(record.ROOT / "data").reset_index().to_dict("records")
    except FileNotFoundError:
        return []


def _names_in_data(draft: Draft, kept: dict[str, Entry]) -> list[str]:
    """List the runs and tables of the other notebooks, and those that the draft adds."""
    old = {owners.stem_of(file) for entry in kept.values() for file in entry["runs"]}
    old -= {
        path.stem for path in (record.ROOT / "data" / "runs").glob("*.json")
    }  # Runs are shared.
    new_runs = [path.stem for path in draft.runs() if path.suffix == ".json"]
    return [*old, *new_runs, *(path.stem for path in draft.tables)]


def _missing_runs(draft: Draft) -> list[str]:
    """List the files that the drafted notebooks rest on, and that no reader would find."""
    folders = (
        record.ROOT / "data",
        record.NOTEBOOKS.parent / "data",
    )  # `ms.load` reads the second.
    found = [*draft.runs(), *draft.tables, *(path for x in folders for path in x.rglob("*.csv"))]
    used = {file for entry in draft.entries.values() for file in entry["runs"]}
    return sorted(used - {path.name for path in found})


def _runs_in(numbers: Path) -> list[str]:
    return tracing.files_of(pd.read_csv(numbers, dtype=str, keep_default_na=False).data.unique())


def _index(edition: Edition, runs_of_figure: dict[str, list[str]]) -> pd.DataFrame:
    """Tabulate, for each stored run, the notebooks, figures and ids that rest on it."""
    users = {
        "notebook": {f"{name}.ipynb": entry["runs"] for name, entry in edition.entries.items()},
        "figures": runs_of_figure,
        "ids": {id: text.split(";") for id, text in edition.register.data.items()},
    }
    stored = {f"{name}.csv" for name in ms.stored(record.ROOT / "data" / "runs").name}
    files = sorted(stored.union(*users["notebook"].values()))  # With new runs, and with tables.
    index = pd.DataFrame({"file": files})
    for column, files_of_user in users.items():
        index[column] = [
            ";".join(sorted(user for user, used in files_of_user.items() if file in used))
            for file in files
        ]
    return index
