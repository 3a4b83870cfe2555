"""A file's bytes: getting them, taking them for text, and a cursor for the binary formats."""

import json
import os
import struct
import sys
from pathlib import Path
from typing import Any

from msresearch.players.board_files._claims import MAX_BYTES, check_limits

_CONTROL = [chr(code) for code in (*range(0x09), *range(0x0E, 0x1A))]  # No text file holds these.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx and .ods start, and how .xls does.


def bytes_of(path: str | os.PathLike[str]) -> bytes:
    """Read a file that is within the limit of size; for "-", standard input."""
    if path == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        check_limits(size, many=True)
        return file.read() if size and file.seekable() else file.read(MAX_BYTES + 1)  # A pipe.


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def text_of(data: bytes, what: str) -> str:
    """Decode a file that should be the text of a "board" or a "view"."""
    if data.startswith(_WORKBOOKS):
        raise ValueError("this is a workbook or an archive; save the sheet as CSV, or unpack it")
    text = decoded(data)
    if not is_text(text):
        raise ValueError(f"found no {what}: this is neither text nor a sound file of a known kind")
    return text


def decoded(data: bytes) -> str:
    # A title in another encoding need not stop the cells from being read.
    return data.decode(json.detect_encoding(data), errors="replace")


def is_text(text: str) -> bool:
    return not any(mark in text for mark in _CONTROL)


class Cursor:
    """A place in a file's bytes, which moves on as they are read. Integers are big-endian."""

    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def skip(self, size: int) -> None:
        self.at += size
        if self.at > len(self.data):
            raise ValueError(f"it is truncated: it needs {self.at} bytes, but has {len(self.data)}")

    def take(self, size: int) -> bytes:
        self.skip(size)
        return self.data[self.at - size : self.at]

    def number(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size), "big")

    def unpack(self, layout: struct.Struct) -> tuple[Any, ...]:
        return layout.unpack(self.take(layout.size))

    def skip_string(self) -> None:
        """Pass over text that ends with a zero byte."""
        end = self.data.find(b"\0", self.at)
        if end < 0:
            raise ValueError("it is truncated within a string")
        self.at = end + 1
