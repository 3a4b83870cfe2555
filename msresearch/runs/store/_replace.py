"""Writing a file all at once."""

import contextlib
import os
import shutil
import time
import uuid
from pathlib import Path

_PAUSES = (0.01, 0.05, 0.2, 0.5, 1)  # Seconds between tries to replace a file that is in use.


def replace_file(path: Path, data: bytes) -> None:
    """Write beside a file, then take its place: a crash or a full disk leaves it as it was."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        for pause in _PAUSES:
            with contextlib.suppress(PermissionError):  # Windows refuses while a reader has it.
                return _take_place(draft, path)
            time.sleep(pause)
        _take_place(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _take_place(draft: Path, path: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        path.open("r+b").close()  # Renaming alone would pass over a read-only file.
        shutil.copymode(path, draft)
    os.replace(draft, path)
