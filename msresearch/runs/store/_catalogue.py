"""What a folder holds. Results are found by their records, never by their file names."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msresearch.runs.store._files import Record, StoreError, read_record

Folder = str | os.PathLike[str]
Store = Folder | Sequence[Folder]

_PACKAGE = Path(__file__).parents[2]

# A wheel carries a copy of data/ inside the package; a checkout has it beside the package.
SHIPPED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
SHIPPED_RUNS = SHIPPED / "runs"

# Every call reads a store's records in turn, so a cache of any fixed size would miss them all.
_known: dict[Path, tuple[tuple[int, int, int], Record]] = {}


class Entry(NamedTuple):
    """A finished result or a checkpoint, whose tables have not been read."""

    path: Path
    record: Record


def as_folders(store: Store) -> list[Path]:
    """Check a `store` argument: a folder, or a list of them."""
    folders = []
    for each in store if isinstance(store, list | tuple) and store else [store]:
        if not isinstance(each, str | os.PathLike):
            raise TypeError(f"store must be the path of a folder, not {each!r}")
        folder = Path(os.path.expanduser(each))
        if any(path.is_file() for path in (folder, *folder.parents)):
            raise ValueError(f"store must be a folder, but {folder} is, or lies under, a file")
        folders.append(folder)
    return folders


def entries(folders: Sequence[Path]) -> list[Entry]:
    """Read the records in folders, finished results first. Warn of any that is damaged."""
    found = []
    for pattern in "*.json", "*.partial":
        for path in (path for folder in folders for path in sorted(folder.glob(pattern))):
            try:
                found.append(Entry(path, _record(path)))
            except (StoreError, OSError) as error:
                if path.with_suffix(".csv").exists() and path.exists():  # Else it is not ours.
                    warnings.warn(f"passed over: {error}", stacklevel=2)
    return found


def _record(path: Path) -> Record:
    """Read a record, unless its file is as it was when this process last read it."""
    status = path.stat()
    state = status.st_ino, status.st_mtime_ns, status.st_size
    if path not in _known or _known[path][0] != state:
        _known[path] = state, read_record(path)
    return _known[path][1]
