"""The one file format: plain CSV tables beside a JSON record that holds their checksums.

A finished result is NAME.json with NAME.csv, and NAME.PART.csv for any further table. The record
is written last, so a result exists whole or not at all. Work in progress is NAME.partial, a
record with its tables inside. Every file is renamed into place, and its bytes depend only on the
result, so any number of processes may share a folder without locks.
"""

import hashlib
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from msresearch.runs.store._replace import replace_file

FORMAT = 1

Record = dict[str, Any]


class StoreError(ValueError):
    """A stored file is damaged, edited or from a later release."""


class Stored(NamedTuple):
    """A result as it is stored: a record of JSON values, and tables by name ("" is the main)."""

    record: Record
    tables: Mapping[str, pd.DataFrame]


def short_hash(value: Any) -> str:
    """Hash JSON values for a file's name."""
    return _sha256(json.dumps(value, sort_keys=True))[:10]


def save(path: Path, stored: Stored) -> None:
    """Write NAME.json with its tables and drop its checkpoint, or write NAME.partial."""
    texts = {
        part: table.to_csv(index=False, lineterminator="\n")
        for part, table in stored.tables.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    record = {"format": FORMAT, **stored.record}
    if path.suffix == ".partial":
        record["tables"] = texts
    else:
        record["tables"] = {part: _sha256(text) for part, text in texts.items()}
        for part, text in texts.items():
            replace_file(table_path(path, part), text.encode())
    record["checksum"] = _sha256(json.dumps(record, sort_keys=True))
    replace_file(path, _json_by_lines(record).encode())
    if path.suffix != ".partial":
        path.with_suffix(".partial").unlink(missing_ok=True)


def read_record(path: Path) -> Record:
    """Read and check NAME.json or NAME.partial, but not its tables."""
    try:
        record = json.loads(_read(path))
        version, checksum = record["format"], record.pop("checksum")
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _damaged(path, "is cut short, or is no record of a stored run") from None
    if isinstance(version, int) and version > FORMAT:
        raise StoreError(f"{path} has format {version}, which needs a later msresearch")
    if checksum != _sha256(json.dumps(record, sort_keys=True)):
        raise _damaged(path, "was edited: its checksum does not match")
    return record


def load(path: Path, text_columns: Sequence[str] = ("ensemble", "metric")) -> Stored | None:
    """Read and check a record with its tables; None if it is not there."""
    try:
        record = read_record(path)
    except FileNotFoundError:
        return None
    tables = {}
    for part, text in record.pop("tables").items():
        if path.suffix != ".partial":
            text = _read_table(table_path(path, part), checksum=text)
        labels = dict.fromkeys(text_columns, str)
        tables[part] = pd.read_csv(io.StringIO(text), dtype=labels, keep_default_na=False)
    return Stored(record, tables)


def table_path(path: Path, part: str = "") -> Path:
    """Name the CSV file of one of a record's tables."""
    return path.with_suffix(f".{part}.csv" if part else ".csv")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")  # Any line end reads as "\n".


def _read_table(path: Path, checksum: str) -> str:
    try:
        text = _read(path)
    except FileNotFoundError:
        raise _damaged(path, "is missing") from None
    if _sha256(text) != checksum:
        raise _damaged(path, "was cut short or edited: its checksum does not match")
    return text


def _damaged(path: Path, how: str) -> StoreError:
    name = path.name.partition(".")[0]
    return StoreError(f"{path} {how}. Restore it; or to compute that run again, move {name}.* away")


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _json_by_lines(record: Record) -> str:
    """Give each key a line, and each item in a list of objects, so that diffs stay readable."""

    def text(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f' "{key}": {text(value)}' for key, value in record.items()) + "\n}\n"
