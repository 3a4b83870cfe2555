"""Long work in short slices, since Python hears Ctrl-C only between calls of a kernel."""

import concurrent.futures
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

_SLICE_SECONDS = 0.2
_MOST_GROWTH = 4
_LARGE_BOARD = 2**12  # With more cells than this, one board alone may take seconds.

_of_thread = threading.local()


def is_watched() -> bool:
    """Tell whether someone at a terminal or in a notebook wants to hear of slow work."""
    has_reader = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return has_reader and os.environ.get("MSRESEARCH_PROGRESS") != "0"


class Cancellation:
    """Stops work that other threads do for a caller, at its next slice, once the caller left."""

    def __init__(self) -> None:
        self.requested = False

    def run(self, work: Callable[[], Any]) -> Any:
        """Do work in this thread, on behalf of the caller."""
        outer, _of_thread.cancellation = getattr(_of_thread, "cancellation", None), self
        try:
            return work()
        finally:
            _of_thread.cancellation = outer


def in_slices(work: Callable[[slice], Any], n: int, cells: int = 0) -> None:
    """Call `work` on slices of range(n) in turn, each sized to take a fraction of a second.

    `cells` is the size of each board. Results must not depend on where the cuts fall.
    """
    if cells > _LARGE_BOARD and threading.current_thread() is threading.main_thread():
        _in_another_thread(lambda: in_slices(work, n))
        return
    done, size, cancellation = 0, 1, getattr(_of_thread, "cancellation", None)
    while done < n:
        if cancellation and cancellation.requested:
            raise concurrent.futures.CancelledError
        began = time.perf_counter()
        work(slice(done, min(done + size, n)))
        fitting = size * _SLICE_SECONDS / max(time.perf_counter() - began, 1e-9)
        done, size = done + size, max(int(min(fitting, _MOST_GROWTH * size)), 1)


def _in_another_thread(work: Callable[[], None]) -> None:
    """Wait for work in a way that Ctrl-C can end. The thread is a daemon, so exit is quick too."""
    cancellation, errors = Cancellation(), []

    def run() -> None:
        try:
            cancellation.run(work)
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        while thread.is_alive():
            thread.join(_SLICE_SECONDS)  # On Windows, Ctrl-C cannot end an unlimited wait.
    finally:
        cancellation.requested = True
    if errors:
        raise errors[0]
