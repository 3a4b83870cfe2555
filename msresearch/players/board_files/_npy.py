"""NumPy's .npy files."""

import io
import math
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from msresearch.core._level import check_size
from msresearch.players.board_files._claims import BoardList, mines_of


def is_npy(data: bytes) -> bool:
    return data.startswith(npy.MAGIC_PREFIX)


def read_npy(data: bytes) -> BoardList:
    """Read one board or a stack of them."""
    grid = read_array(data)
    if grid.ndim == 2:
        return BoardList([mines_of(grid, lambda cell: f"cell {cell}")])
    if grid.dtype == bool:
        return BoardList(np.ascontiguousarray(grid.view(np.uint8) != 0))
    return BoardList(mines_of(x, f"board {at}, cell {{}}".format) for at, x in enumerate(grid))


def read_array(data: bytes) -> NDArray[Any]:
    """Read one grid of numbers or a stack of them."""
    _check_header(data)
    return np.load(io.BytesIO(data), allow_pickle=False)


def _check_header(data: bytes) -> None:
    """Hold the header against the file, since `np.load` takes all the memory that it asks for."""
    file = io.BytesIO(data)
    try:
        short = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if short else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
    except Exception as error:  # NumPy lets through whatever Python's own parser raises.
        raise ValueError("not a .npy file, or one with a damaged header") from error
    if dtype.kind not in "biuf":
        raise ValueError(f"a grid holds numbers, not {dtype}; pickles are never loaded")
    if len(shape) not in (2, 3) or min(shape) < 1:
        raise ValueError(f"expected grids (n, rows, cols) or one, not an array of shape {shape}")
    check_size(*shape[-2:])
    if len(data) != (size := file.tell() + math.prod(shape) * dtype.itemsize):
        raise ValueError(
            f"its header states {size} bytes, but it has {len(data)}: it is truncated, or holds "
            "more than one array"
        )
