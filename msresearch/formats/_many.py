"""The forms in which we write many boards: reading them quickly, and checking their header."""

import json
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from msresearch._boards import Boards, as_cell
from msresearch._checks import as_int
from msresearch.formats._claims import BoardList
from msresearch.generation._ensemble import Ensemble, as_ensemble

HEADER = "# msresearch "  # Then JSON of the ensemble, the seed, the offset and the start.

_HEADED = re.compile(r"(?:# board \d++\n++(?:[.*]++\n)++\n*+)++")
_HEADING = re.compile(r"# board \d++\n++")
_ONLY_CELLS = re.compile(r"[.*\n]++")
_EMPTY_LINES = re.compile(r"\n\n++")
_CELLS_AT_ONCE = 2**22  # In the boards that are dealt again to check a seed.


def quick_text(text: str) -> list[Boards] | None:
    """Read several blocks of * and ., of one shape or each under our own heading; or give None."""
    body = "".join(_split_headers(text)[1]).strip("\n") + "\n"
    if _HEADED.fullmatch(body):
        blocks = [block.rstrip("\n") for block in _HEADING.split(body)[1:]]
    elif _ONLY_CELLS.fullmatch(body):
        blocks = _EMPTY_LINES.split(body.rstrip("\n"))
        heights = {block.count("\n") + 1 for block in blocks}
        if len(blocks) < 2 or len(heights) > 1 or heights == {1}:
            return None
    else:
        return None
    if len({(len(block), block.find("\n")) for block in blocks}) == 1:
        return _boards_of_one_shape(blocks)
    boards = [_boards_of_one_shape([block]) for block in blocks]
    return [each[0] for each in boards if each] if all(boards) else None


def _boards_of_one_shape(blocks: list[str]) -> list[Boards] | None:
    """Read blocks of one length as one array; give None if their rows differ in length."""
    data = ("\n".join(blocks) + "\n").encode()
    stride = data.index(b"\n") + 1
    if (len(blocks[0]) + 1) % stride:
        return None
    marks = np.frombuffer(data, np.uint8).reshape(len(blocks), -1, stride)
    if data.count(b"\n") != len(data) // stride or (marks[..., -1] != ord("\n")).any():
        return None
    return list(marks[..., :-1] == ord("*"))


def quick_list(rows: Any) -> Boards | None:
    """Read equal JSON lists of 0 and 1; or give None."""
    if not (isinstance(rows, list) and set(map(type, rows)) == {list}):
        return None
    try:
        cells = b"".join(map(bytes, rows))
    except (TypeError, ValueError):
        return None
    if not cells or cells.strip(b"\0\1") or len(set(map(len, rows))) > 1:
        return None
    return np.frombuffer(bytearray(cells), bool).reshape(len(rows), -1)


def _split_headers(text: str) -> tuple[list[str], list[str]]:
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
    headers, _ = _split_headers(text)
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
    from msresearch.generation._filters import is_filtered

    if is_filtered(ensemble):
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
