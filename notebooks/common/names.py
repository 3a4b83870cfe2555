"""The names that a notebook may give to its ids, figures and tables.

Names that differ only in case count as one, since they are one file on Windows and macOS.
"""

import re
from collections import Counter
from collections.abc import Iterable

from common import record

_NAME = re.compile(r"\w[\w.\-]*", re.ASCII)
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")  # Windows has no files of such names.
_OWN_TABLES = ("statistics", "index", "readme")


def check_id(id: str) -> None:
    """Refuse a name that cannot be part of a link."""
    if not _NAME.fullmatch(id):
        raise ValueError(
            f"{id!r} cannot name a figure, a table or an id: use letters, digits and _"
        )


def check_figure(name: str) -> None:
    """Refuse a name that no figure may have."""
    _check_file(name, ["readme"])


def check_table(name: str) -> None:
    """Refuse a name that no table may have."""
    _check_file(name, _OWN_TABLES)
    if "." in name:  # NAME.PART.csv belongs to the stored run NAME.
        raise ValueError(f"{name!r} cannot name a table: use _ in place of the dot")


def check_owner(table: str, notebook: str) -> None:
    """Refuse a table whose name the record uses for anything but that table of that notebook.

    A notebook that is gone, or was renamed, leaves its tables to the next that asks for them.
    """
    file, data = f"{table}.csv", record.ROOT / "data"
    taken = {path.name for path in data.glob("*")}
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


def _check_file(name: str, reserved: Iterable[str]) -> None:
    check_id(name)
    if name.lower() in reserved:
        raise ValueError(f"the record keeps the name {name!r} for itself: choose another name")
    if _DEVICE.fullmatch(name.lower()):
        raise ValueError(f"{name!r} cannot name a file on Windows: choose another name")
