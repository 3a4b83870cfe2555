"""From a path, bytes or text to the reader of its format."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path

from msresearch._boards import Boards
from msresearch.formats._binary import READERS, read_mbf, recognise
from msresearch.formats._claims import MAX_BYTES, check_limits
from msresearch.formats._text import read_text

MBF_SUFFIXES = (".mbf", ".abf")
SUFFIXES = frozenset({*READERS, *MBF_SUFFIXES, ".csv", ".json", ".rawvf", ".tsv", ".txt"})

CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")  # Characters that no text file holds.


def read_board(path: str | os.PathLike[str]) -> Boards:
    """Read the board in a file or replay, as a bool array (rows, cols) that is true on mines.

    A damaged or ambiguous file raises a ValueError that names it and the cause.

    Parameters
    ----------
    path
        The suffixes .avf, .evf, .mvf, .rmv, .mbf, .abf and .npy name their formats. Any other
        file is told from its content, as by `parse_board`.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_board([[0, 1]], "board.mbf")
    >>> ms.read_board("board.mbf")
    array([[False,  True]])
    """
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        return _read_bytes(data, Path(path).suffix.lower())
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def parse_board(text: str | bytes) -> Boards:
    r"""Read a board from text, or from the bytes of any file that `read_board` takes.

    Parameters
    ----------
    text
        A grid of 0 and 1, of * and ., or of clues and *; nested lists; RAWVF; MBF in hex; or
        a calculator URL.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.parse_board("..*\n...").astype(int)
    array([[0, 0, 1],
           [0, 0, 0]])
    """
    if isinstance(text, bytes | bytearray):
        return _read_bytes(bytes(text))
    if not isinstance(text, str):
        raise TypeError(f"expected text or bytes, not {type(text).__name__}; see read_board")
    check_limits(len(text))
    return read_text(text)


def _read_bytes(data: bytes, suffix: str = "") -> Boards:
    check_limits(len(data))
    if suffix in READERS:
        return READERS[suffix](data)
    reader = recognise(data)
    if reader:
        return read_mbf(data) if suffix in MBF_SUFFIXES else reader(data)
    # Cells are ASCII, so a title in another encoding need not stop the board from being read.
    text = data.decode(json.detect_encoding(data), errors="replace")
    if not CONTROL.search(text):
        return read_text(text)
    if suffix in MBF_SUFFIXES:
        return read_mbf(data)
    raise ValueError("found no board: this is neither text, a replay, .npy nor a sound MBF board")
