"""A study's own tables, as CSV files in which no text is a spreadsheet's formula."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from msresearch.runs._text import csv_text
from msresearch.runs.store._replace import replace_file


def write(path: Path, table: pd.DataFrame, **options: Any) -> None:
    """Write a table, with an apostrophe before each text or label that a spreadsheet would run."""
    text = _with_texts(table, csv_text).to_csv(lineterminator="\n", **options)
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, text.encode())


def write_rows(path: Path, rows: dict[str, dict[str, Any]]) -> None:
    """Write a table with a row for each key."""
    table = pd.DataFrame.from_dict(rows, orient="index")
    write(path, table, index_label="key", float_format="%.10g")


def read_rows(path: Path) -> dict[str, dict[str, Any]]:
    """Read what `write_rows` wrote. A file that does not exist has no rows."""
    if not path.exists():
        return {}
    table = pd.read_csv(path, dtype={"key": str}, keep_default_na=False, na_values="")
    table = _with_texts(table, lambda text: text[1:] if csv_text(text[1:]) == text else text)
    return table.set_index("key").to_dict("index")


def _with_texts(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    def cell(value: Any) -> Any:
        return change(value) if isinstance(value, str) else value

    def column(values: pd.Series) -> pd.Series:
        return values.map(cell) if any(isinstance(each, str) for each in values) else values

    return table.apply(column).rename(index=cell, columns=cell)
