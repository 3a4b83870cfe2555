"""The progress bar, in a terminal and in a notebook."""

import functools
import io
import sys
from typing import Any

from tqdm import tqdm

from msresearch.core.kernels.pacing import is_watched

_QUIET_SECONDS = 0.5


class _NotebookBar(tqdm):
    """A bar that is one output of plain text, which is replaced as it goes and then emptied.

    A saved notebook would keep every redrawing on a stream, and cannot show a widget again.
    """

    def __init__(self, **options: Any) -> None:
        # An output cannot be removed, so the bars of a cell that do not stay share one.
        request = _shell().get_parent().get("msg_id")
        self._owner = object() if options["leave"] else request
        super().__init__(file=io.StringIO(), ascii=False, ncols=90, **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        _output_of(self._owner).update({"text/plain": str(self) if msg is None else msg}, raw=True)


@functools.lru_cache(maxsize=16)
def _output_of(owner: object) -> Any:
    from IPython.display import display

    return display({"text/plain": ""}, raw=True, display_id=True)


def _shell() -> Any:
    """Give the running IPython shell, or None, without importing IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def progress_bar(total: int, done: int, progress: bool | None, unit: str) -> tqdm:
    """Open a bar. If `progress` is None, it shows for slow work that someone is watching."""
    shown = is_watched() if progress is None else progress
    return (_NotebookBar if hasattr(_shell(), "get_parent") else tqdm)(
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=True,
        disable=not shown,
        delay=0 if progress else _QUIET_SECONDS,
        leave=bool(progress),
    )
