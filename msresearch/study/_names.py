"""The names that a notebook may give to its ids, figures and tables."""

import re
from collections.abc import Iterable

_NAME = re.compile(r"\w[\w.\-]*", re.ASCII)
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")  # Windows has no files of such names.
_OWN_TABLES = ("statistics", "index", "readme", "runs")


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


def _check_file(name: str, reserved: Iterable[str]) -> None:
    check_id(name)
    if name.lower() in reserved:
        raise ValueError(f"data/ already uses the name {name!r}: choose another name")
    if _DEVICE.fullmatch(name.lower()):
        raise ValueError(f"{name!r} cannot name a file on Windows: choose another name")
