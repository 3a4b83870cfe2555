"""Keeping an author's text from being read as Markdown, or as a spreadsheet's formula."""

import html
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from msresearch.runs._text import csv_text

# An underscore between two letters or digits is no markup, and neither is a ( on its own.
_MARKUP = re.compile(r"[\\`*\[\]|$~]|(?<=\])\(|(?<![^\W_])_|_(?![^\W_])")


def for_markdown(text: str) -> str:
    """Write text as one line of Markdown that shows just that text."""
    return _MARKUP.sub(r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))


def for_csv(table: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before each text or label that a spreadsheet would run."""
    return _with_texts(table, csv_text)


def from_csv(table: pd.DataFrame) -> pd.DataFrame:
    """Undo `for_csv`."""
    return _with_texts(table, lambda text: text[1:] if csv_text(text[1:]) == text else text)


def _with_texts(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    def cell(value: Any) -> Any:
        return change(value) if isinstance(value, str) else value

    def column(values: pd.Series) -> pd.Series:
        return values.map(cell) if any(isinstance(each, str) for each in values) else values

    return table.apply(column).rename(index=cell, columns=cell)
