"""Our header over many boards, and the checks of what it states."""

import json
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from msresearch.core._boards import Boards, as_cell
from msresearch.core._checks import as_int
from msresearch.core.dealing._ensemble import Ensemble, as_ensemble
from msresearch.core.dealing._placements import Custom, Independent
from msresearch.players.board_files._claims import BoardList

HEADER = "# msresearch "  # Then JSON of the ensemble, seed, offset, start, boards and cells.

_HEADER_LINE = re.compile(rf"\n{HEADER}(\{{.*)")
_CELLS_AT_ONCE = 2**22  # In the boards that are dealt again to check a seed.


def split_header(text: str) -> tuple[dict[str, Any], str]:
    """Give what our header states, and the text with that line empty.

    Files that were joined into one have several headers, and then state nothing.
    """
    parts = _HEADER_LINE.split(f"\n{text}")
    try:
        header = dict(json.loads(parts[1])) if len(parts) == 3 else {}
    except (ValueError, RecursionError):
        raise ValueError(f"the line that starts with {HEADER!r} is damaged; remove it") from None
    return header, "\n".join(parts[::2])[1:]


def with_header(boards: list[Boards], header: dict[str, Any]) -> BoardList:
    """Attach what a header states to its boards, which must fit it. A false seed is left out."""
    shapes = {board.shape for board in boards}
    try:
        ensemble, seed, start = (header.get(key) for key in ("ensemble", "seed", "start"))
        ensemble = as_ensemble(ensemble) if ensemble else None
        seed = None if seed is None else as_int(seed, "seed")
        offset = as_int(header.get("offset", 0), "offset")
        for shape in shapes:
            start = as_cell(start, shape) if start else None
    except (TypeError, ValueError) as error:
        raise ValueError(f"the header is damaged: {error}") from None

    found = {"n": len(boards), "cells": sum(board.size for board in boards)}
    if any(header.get(key, count) != count for key, count in found.items()):
        raise ValueError(
            f"the header states {header.get('n')} boards of {header.get('cells')} cells in all, "
            f"but there are {found['n']} of {found['cells']}: the file is truncated; if you "
            "changed its boards, remove the header"
        )
    if ensemble:
        check_level(boards, ensemble)
    seed = true_seed(boards, ensemble, seed, offset)
    return BoardList(boards, ensemble, seed, [start] * len(boards), offset)


def check_level(boards: Sequence[Boards], ensemble: Ensemble) -> None:
    """Refuse a board that has another size or mine count than its ensemble deals."""
    level, counts_vary = ensemble.level, isinstance(ensemble.placement, Independent | Custom)
    for at, board in enumerate(boards):
        mines = np.count_nonzero(board)
        if board.shape != level.shape or not (counts_vary or mines == level.mines):
            raise ValueError(
                f"board {at} is {board.shape[1]}x{board.shape[0]}/{mines}, and so cannot be one of "
                f"{ensemble}: it is truncated or changed, or that is the wrong ensemble"
            )


def true_seed(
    boards: Sequence[Boards], ensemble: Ensemble | None, seed: int | None, offset: int
) -> int | None:
    """Give the seed if it deals these boards, and otherwise None, with a warning."""
    if ensemble is None or seed is None or _deals(boards, ensemble, seed, offset):
        return seed
    warnings.warn(
        f"these are not boards {offset} to {offset + len(boards) - 1} of {ensemble} under seed "
        f"{seed}, so the seed is left out; they may have been dealt from another offset",
        stacklevel=1,
    )
    return None


def _deals(boards: Sequence[Boards], ensemble: Ensemble, seed: int, offset: int) -> bool:
    """Deal the boards again: all of them, or the first and the last where dealing is slow."""
    # Imported here, so that a file with no seed is read without the compiler.
    from msresearch.core.dealing._deal import generate

    if ensemble._is_filtered:
        ranges = [(at, at + 1) for at in sorted({0, len(boards) - 1})]
    else:
        step = max(1, _CELLS_AT_ONCE // ensemble.level.cells)
        ranges = [(at, min(at + step, len(boards))) for at in range(0, len(boards), step)]
    for first, stop in ranges:
        try:
            dealt = generate(ensemble, stop - first, seed=seed, offset=offset + first)
        except (ValueError, RuntimeError):  # Such as a filter that no board passes.
            return False
        if not np.array_equal(dealt, boards[first:stop]):
            return False
    return True
