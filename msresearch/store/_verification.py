"""Checking stored results: their checksums, and a piece of each computed again from its seed."""

import functools
from collections.abc import Iterator
from pathlib import Path

from msresearch.store import _files
from msresearch.store._loading import open_job
from msresearch.store._parallel import in_parallel

# Tables that publishing writes, and that no seed deals.
_NO_RESULTS = {"index.csv", "law.csv", "perfect_play.csv"}


def verify(folder: Path, n_jobs: int | None = -1) -> Iterator[tuple[bool, str]]:
    """Give, for each result in a folder, whether it holds and a line that says so."""
    records = sorted(folder.glob("*.json"))
    if not records:
        raise ValueError(f"{folder} is not a folder of stored runs")
    names = {path.stem for path in records}
    for path in sorted(folder.glob("*.csv")):
        if path.name.partition(".")[0] not in names and path.name not in _NO_RESULTS:
            yield False, f"{path} has no record beside it"
    with in_parallel([functools.partial(_verify_file, x) for x in records], n_jobs) as outcomes:
        yield from outcomes


def _verify_file(path: Path) -> tuple[bool, str]:
    try:
        is_register = _files.read_record(path).get("kind") == "register"
        checked = _verify_register(path) if is_register else open_job(path).verify()
        return True, f"{path.name}: {checked}"
    except (ValueError, OSError) as error:
        return False, str(error) if path.stem in str(error) else f"{path}: {error}"


def _verify_register(path: Path) -> str:
    stored = _files.load(path)
    cited = stored.tables[""]["data"] if stored else []
    for name in sorted({name for names in cited for name in names.split(";") if name}):
        if not path.with_name(name).exists():
            raise _files.StoreError(f"the register cites {name}, which is missing")
    return f"{len(cited)} statistics, and their data files are present"
