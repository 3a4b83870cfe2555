"""Our header over many boards, and the check that its seed deals them."""

import json
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from msresearch._boards import Boards, as_cell
from msresearch._checks import as_int
from msresearch.formats._claims import BoardList
from msresearch.generation._ensemble import Ensemble, as_ensemble

HEADER = "# msresearch "  # Then JSON of the ensemble, the seed, the offset and the start.

_CELLS_AT_ONCE = 2**22  # In the boards that are dealt again to check a seed.


def split_headers(text: str) -> tuple[list[str], list[str]]:
    """Give the JSON of each of our headers, and the text around them."""
    first, *parts = f"\n{text}".split(f"\n{HEADER}{{")
    headers, rest = [], [first]
    for part in parts:
        header, _, below = part.partition("\n")
        headers.append("{" + header)
        rest.append("\n" + below)
    return headers, rest


def stated_header(text: str) -> dict[str, Any]:
    """Read our header, if the text has just one."""
    headers, _ = split_headers(text)
    if len(headers) != 1:
        return {}
    try:
        return dict(json.loads(headers[0]))
    except (ValueError, RecursionError):
        warnings.warn("the header is damaged, so what it states is left out", stacklevel=1)
        return {}


def with_header(boards: list[Boards], header: dict[str, Any]) -> BoardList:
    """Attach what a header states to its boards, less what the boards show to be false."""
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

    if ensemble and shapes != {ensemble.level.shape}:
        doubt = f"the boards do not have the size of {ensemble}, which the header states"
        warnings.warn(f"{doubt}; the ensemble and the seed are left out", stacklevel=1)
        ensemble = seed = None
    seed = true_seed(boards, ensemble, seed, offset)
    return BoardList(boards, ensemble, seed, [start] * len(boards), offset)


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
    from msresearch.generation._deal import generate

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
