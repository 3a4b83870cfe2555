"""The command `msresearch`."""

import os
import sys
import warnings
from collections.abc import Sequence

from msresearch.cli._arguments import parser
from msresearch.cli._output import complain

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. A user's mistake gets one line, no traceback."""
    arguments = parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):
        # A table is UTF-8 in every locale. The escapes are for file names that are not text.
        encoding = "utf-8" if getattr(arguments, "csv", False) else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: complain(f"warning: {message}")
            status = int(arguments.run(arguments))
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, TypeError, OSError, RuntimeError) as error:
        complain(error)
        return 1
    except MemoryError:
        complain("out of memory; try fewer --jobs, or a smaller board")
        return 1
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    return status
