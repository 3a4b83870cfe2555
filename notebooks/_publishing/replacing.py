"""Replacing many files: all of them, or none.

The new files, and copies of the old ones, are first written aside, and last a journal that lists
them. After that, files are only renamed. While the journal exists, `restore` can undo that.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from _publishing.record import write

_ASIDE = Path("build", "replacing")
_JOURNAL = _ASIDE / "journal.json"


def replace(root: Path, files: Mapping[str, bytes | None]) -> None:
    """Give files, by their paths below `root`, new contents. None removes one."""
    old = {name: contents(root / name) for name in files}
    new = {name: data for name, data in files.items() if data != old[name]}
    try:
        for name, data in new.items():
            if old[name] is not None:
                write(root / _ASIDE / "old" / name, old[name])
            if data is not None:
                write(root / _ASIDE / "new" / name, data)
        write(root / _JOURNAL, json.dumps({name: _digest(data) for name, data in new.items()}))

        for name, data in new.items():
            if data is None:
                (root / name).unlink()
            else:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                os.replace(root / _ASIDE / "new" / name, root / name)
        (root / _JOURNAL).unlink()
    except BaseException:
        restore(root)
        raise
    shutil.rmtree(root / _ASIDE, ignore_errors=True)


def restore(root: Path) -> None:
    """Undo an unfinished replacement. A file that someone has edited since is left alone."""
    if is_unfinished(root):
        for name, digest in json.loads((root / _JOURNAL).read_bytes()).items():
            if _digest(contents(root / name)) != digest:
                continue
            if (old := root / _ASIDE / "old" / name).exists():
                os.replace(old, root / name)
            else:
                (root / name).unlink()
        (root / _JOURNAL).unlink()
    if (root / _ASIDE).exists():
        shutil.rmtree(root / _ASIDE)


def is_unfinished(root: Path) -> bool:
    """Tell whether a replacement has begun, and has neither ended nor been undone."""
    return (root / _JOURNAL).exists()


def contents(path: Path) -> bytes | None:
    """Read a file, or give None if there is none."""
    return path.read_bytes() if path.exists() else None


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
