"""Seeds, and the keys that they give to the random stream."""

import hashlib
import secrets

import numpy as np
from numpy.typing import NDArray

from msresearch.core._checks import as_int

STREAM = "sfc64-1"
MAX_INDEX = 2**62  # Of a board.


def as_seed(seed: int | None) -> int:
    """Check a seed, or draw a fresh one that a spreadsheet or R can still hold exactly."""
    return secrets.randbits(48) if seed is None else as_int(seed, "seed", 0, 2**128 - 1)


def stream_key(seed: int, purpose: str) -> NDArray[np.uint64]:
    """Hash a seed and what it is for into three words, so that no two uses share draws."""
    digest = hashlib.sha256(f"{STREAM}|{seed}|{purpose}".encode()).digest()
    return np.frombuffer(digest, "<u8", count=3).astype(np.uint64)
