"""Boards as text, JSON, CSV, NumPy arrays and MBF."""

from __future__ import annotations

import io
import json
import os
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from msresearch.core._boards import Boards, Cell, as_board, as_boards, as_cell, stacked
from msresearch.core._checks import as_choice, as_int
from msresearch.core.dealing._ensemble import EnsembleLike, as_ensemble
from msresearch.players.board_files._claims import check_limits
from msresearch.players.board_files._header import HEADER, check_level, true_seed
from msresearch.players.board_files._labels import NARROW_HEADER
from msresearch.runs.store._replace import replace_file

MBF_MAX_SIDE = 255
MANY_SUFFIXES = (".txt", ".json", ".npy")


def write_board(board: ArrayLike, path: str | os.PathLike[str]) -> None:
    """Write one board as .txt (* and .), .json, .csv, .npy or .mbf, by the path's suffix.

    `read_board` reads the same board back. If the write fails, an existing file stays as it was.

    Parameters
    ----------
    board
        One board (rows, cols), 1 or true on mines.
    path
        The file to write or replace.

    Returns
    -------
    None

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_board([[0, 1], [0, 0]], "board.txt")
    >>> ms.read_board("board.txt").shape
    (2, 2)
    """
    mines = as_board(board)
    data = WRITERS[as_choice(Path(path).suffix.lower(), "suffix", WRITERS)](mines)
    is_array = Path(path).suffix.lower() == ".npy"
    check_limits(len(data), 0 if is_array else len(mines) + 1, many=is_array)
    replace_file(Path(path).resolve(), data)


def write_boards(
    boards: Iterable[ArrayLike],
    path: str | os.PathLike[str],
    *,
    ensemble: EnsembleLike | None = None,
    seed: int | None = None,
    start: Cell | None = None,
    offset: int | None = None,
) -> None:
    """Write boards to one file, as .txt, .json or .npy, by the path's suffix.

    `read_boards` reads them back. If the write fails, an existing file stays as it was.

    Parameters
    ----------
    boards
        A batch (..., rows, cols), or a list of boards. Only .npy needs them to be of one shape.
    path
        The file to write or replace.
    ensemble, seed, start
        What a .txt or .json file is to state; by default what `read_boards` found. An ensemble
        with a first-click rule gives the start. A seed that does not deal these boards of the
        ensemble is left out, with a warning.
    offset
        The index of the first board, as in `generate`. The boards are numbered from it.

    Returns
    -------
    None

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.write_boards(ms.generate("beginner", 100, seed=1), "boards.npy")
    >>> len(ms.read_boards("boards.npy"))
    100
    """
    suffix = as_choice(Path(path).suffix.lower(), "suffix", MANY_SUFFIXES)
    listed = list(
        stacked(as_boards(boards)) if isinstance(boards, np.ndarray) else map(as_board, boards)
    )
    if not listed:
        raise ValueError("there are no boards to write")
    given = {"ensemble": ensemble, "seed": seed, "start": start, "offset": offset}
    if suffix == ".npy":
        if len({board.shape for board in listed}) > 1 or any(x is not None for x in given.values()):
            raise ValueError(".npy holds only boards, all of one shape; use .txt or .json")
        data = _npy(np.array(listed))
    else:
        known = {key: getattr(boards, key, None) if x is None else x for key, x in given.items()}
        data = _many(listed, _header(listed, **known), suffix)
    check_limits(len(data), many=True)
    replace_file(Path(path).resolve(), data)


def _header(
    boards: list[Boards], ensemble: Any, seed: Any, start: Any, offset: Any
) -> dict[str, Any]:
    ensemble = ensemble and as_ensemble(ensemble)
    if start is None and ensemble and ensemble.first_click != "none":
        start = ensemble.start
    for shape in {board.shape for board in boards}:
        start = None if start is None else as_cell(start, shape)
    if ensemble:
        check_level(boards, ensemble)
    seed = None if seed is None else as_int(seed, "seed")
    offset = 0 if offset is None else as_int(offset, "offset")
    header = {
        "ensemble": ensemble and str(ensemble),
        "seed": true_seed(boards, ensemble, seed, offset),
        "offset": offset or None,
        "start": start,
    }
    return {key: value for key, value in header.items() if value is not None}


def _many(boards: list[Boards], header: dict[str, Any], suffix: str) -> bytes:
    if suffix == ".txt":
        numbered = enumerate(boards, header.get("offset", 0))
        blocks = [f"# board {index}\n{board_text(board)}" for index, board in numbered]
        totals = {"n": len(boards), "cells": sum(board.size for board in boards)}  # Show a cut.
        return "\n".join([f"{HEADER}{json.dumps(header | totals)}\n", *blocks]).encode()
    return _json(header | {"boards": boards} if header else boards)


def board_text(board: Boards) -> str:
    """Draw a checked board with * on mines and . elsewhere, a newline after each row."""
    marks = np.where(board, np.uint8(ord("*")), np.uint8(ord(".")))
    return "".join(f"{row.tobytes().decode()}\n" for row in marks)


def _npy(boards: Boards) -> bytes:
    np.save(file := io.BytesIO(), boards)
    return file.getvalue()


def _txt(board: Boards) -> bytes:
    return board_text(board).encode()


def _json(value: Any) -> bytes:
    """Write any boards in a value as lists of 0 and 1."""
    text = json.dumps(value, separators=(",", ":"), default=lambda x: x.astype(np.uint8).tolist())
    return f"{text}\n".encode()


def _csv(board: Boards) -> bytes:
    np.savetxt(file := io.StringIO(), board, fmt="%d", delimiter=",")
    first, _, rest = file.getvalue().partition("\n")
    # pandas writes no space after a header, so with one this row cannot be taken for that.
    return f"{first}{' ' if NARROW_HEADER.fullmatch(first) else ''}\n{rest}".encode()


def _mbf(board: Boards) -> bytes:
    rows, cols = board.shape
    if max(rows, cols) > MBF_MAX_SIDE:
        raise ValueError(f"MBF holds at most {MBF_MAX_SIDE} cells per side, not {cols}x{rows}")
    pairs = np.argwhere(board)[:, ::-1].astype(np.uint8)
    return struct.pack(">BBH", cols, rows, len(pairs)) + pairs.tobytes()


WRITERS = {".txt": _txt, ".json": _json, ".csv": _csv, ".mbf": _mbf, ".abf": _mbf, ".npy": _npy}
