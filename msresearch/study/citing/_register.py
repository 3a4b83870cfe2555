"""The register: a table of headline numbers by id, stored beside the runs that they rest on."""

from __future__ import annotations

from typing import Any

import pandas as pd

from msresearch.runs._text import csv_text
from msresearch.runs.store import _files
from msresearch.runs.store._catalogue import SHIPPED, Folder, as_folders

_FILE = "statistics.json"
_NUMBERS, _COUNTS = ["value", "low", "high"], ["n", "seed"]
_WORDS = ["ensemble", "method", "notebook", "data", "description", "code"]
_COLUMNS = [*_NUMBERS, *_COUNTS, *_WORDS]
_FOR_CITING = ["interval", "basis"]  # A register may be without these.
_TEXTS = ["id", *_WORDS, *_FOR_CITING]
ALL_COLUMNS = ["id", *_COLUMNS, *_FOR_CITING]


def statistics(folder: Folder | None = None) -> pd.DataFrame:
    """List every headline number of the notebooks: the register.

    Parameters
    ----------
    folder
        Where the register is stored; by default the data that ships with the package.

    Returns
    -------
    pandas.DataFrame
        One row per id: value, low and high (its interval), n, seed, ensemble, method, notebook,
        data (the stored files, joined by ";"), description, code (which computes it again),
        interval (what kind of interval it is), and basis (the method and the boards, in words).

    Examples
    --------
    >>> import msresearch as ms
    >>> print(*ms.statistics().loc["expert.bbbv.mean", ["value", "n", "method"]])
    173.574... 1000000000 sampled
    """
    path = (SHIPPED if folder is None else as_folders(folder)[0]) / _FILE
    stored = _files.load(path, _TEXTS)
    if stored is None:
        raise FileNotFoundError(f"the register is missing from {path.parent}: make reproduce")
    table = stored.tables[""]
    if stored.record.get("escaped"):
        texts = table.columns.intersection(_TEXTS)
        table[texts] = table[texts].map(lambda text: text.removeprefix("'"))
    for column in _COUNTS:
        table[column] = pd.array([int(x) if x != "" else None for x in table[column]], "Int64")
    return table.set_index("id")


def write_statistics(table: pd.DataFrame, folder: Folder) -> None:
    """Store a register with its checksum, in place of any that the folder has.

    Parameters
    ----------
    table
        Rows by id, with the columns of `statistics()`. Numbers keep 10 significant digits.
        Text that a spreadsheet would run gets an apostrophe in the file, and reads back without it.
    folder
        Where to write statistics.csv and statistics.json.

    Examples
    --------
    >>> import tempfile, msresearch as ms
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ms.write_statistics(ms.statistics().head(3), folder)
    ...     len(ms.statistics(folder))
    3
    """
    if missing := [name for name in _COLUMNS if name not in table.columns]:
        raise ValueError(f"the register needs the columns {', '.join(missing)}")
    if doubled := sorted(set(table.index[table.index.duplicated()])):
        raise ValueError(f"each id may have one row, but these have several: {doubled}")
    if table[_NUMBERS].isna().any(axis=None):
        raise ValueError("every row of the register needs a value, a low and a high")
    texts = table[[*_COLUMNS, *table.columns.intersection(_FOR_CITING)]].astype(object)
    texts[_NUMBERS] = texts[_NUMBERS].map(lambda number: f"{number:.10g}")
    texts[_COUNTS] = texts[_COUNTS].map(_count_text)
    rows = texts.sort_index().reset_index(names="id")
    plain = rows.filter(_TEXTS).map(_plain_text)
    rows[plain.columns] = plain.map(csv_text)
    record: _files.Record = {"kind": "register"}
    if not rows[plain.columns].equals(plain):
        record["escaped"] = True  # Without this, a first apostrophe belongs to its text.
    _files.save(as_folders(folder)[0] / _FILE, _files.Stored(record, {"": rows}))


def _plain_text(cell: Any) -> str:
    text = "" if pd.isna(cell) else str(cell)
    if "\r" in text or "\0" in text:  # Neither would be read back.
        raise ValueError(f"the register cannot hold a carriage return or a null: {text!r}")
    return text


def _count_text(count: Any) -> str:
    return "" if pd.isna(count) else str(int(count))
