"""Which notebook may use which name.

Names that differ only in case count as one, since they are one file on Windows and macOS.
"""

from collections import Counter
from collections.abc import Iterable

from _publishing import record


def check_figure(figure: str, notebook: str) -> None:
    """Refuse a figure whose name does not lead to its notebook."""
    number = notebook.partition("_")[0]
    if not figure.startswith(f"{number}_"):
        raise ValueError(
            f"the name of figure {figure!r} must start with the number of its notebook, as "
            f"'{number}_{figure.lstrip('0123456789_')}' does"
        )


def check_table(table: str, notebook: str) -> None:
    """Refuse a table whose name the record uses for anything but that table of that notebook.

    A notebook that is gone, or was renamed, leaves its tables to the next that asks for them.
    """
    file, data = f"{table}.csv", record.ROOT / "data"
    taken = {path.name for path in data.rglob("*")}
    for name, entry in (record.entries() | record.entries(record.ROOT / "notebooks")).items():
        if name == notebook or not (record.NOTEBOOKS / f"{name}.ipynb").exists():
            taken -= {file} & set(entry["runs"])  # The record of a run stays, and holds its name.
        elif file.lower() in map(str.lower, entry["runs"]):
            raise ValueError(f"data/{file} belongs to notebook {name}: choose another name")
    for each in sorted(taken):
        if stem_of(each).lower() == table.lower():
            raise ValueError(f"{table!r} is taken by data/{each}: choose another name")


def doubled(names: Iterable[str]) -> list[str]:
    """List the names that occur more than once."""
    names = list(names)
    counts = Counter(name.lower() for name in names)
    return sorted({name for name in names if counts[name.lower()] > 1})


def stem_of(file: str) -> str:
    """Name the run or the table to which a file in data/ belongs."""
    return file.partition(".")[0]
