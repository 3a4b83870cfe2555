"""Dealing: board `i` of an ensemble is a pure function of the seed and `i`."""

from __future__ import annotations

import os

import numpy as np

from msresearch.core._boards import Boards, Integers
from msresearch.core._checks import as_int
from msresearch.core._level import Level
from msresearch.core.dealing._ensemble import Ensemble, EnsembleLike, as_ensemble
from msresearch.core.dealing._placing import place
from msresearch.core.kernels.packed import Packed, chunks, pack, unpack
from msresearch.core.kernels.seeds import MAX_INDEX, as_seed, stream_key


def generate(
    ensemble: EnsembleLike, n: int | None = None, *, seed: int | None = None, offset: int = 0
) -> Boards:
    """Deal boards `offset` to `offset + n - 1` of an ensemble.

    Parameters
    ----------
    ensemble
        An `Ensemble`, a `Level`, a name such as "expert", or WIDTHxHEIGHT/MINES.
    n
        The number of boards. Without it, the result is one board (rows, cols).
    seed
        A seed deals the same boards on every machine and in every release. Without one,
        the boards are new each time.
    offset
        The index of the first board. Any index is as quick to deal as any other.

    Returns
    -------
    A bool array (n, rows, cols), true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> boards = ms.generate("expert", 1000, seed=1)
    >>> boards.shape
    (1000, 16, 30)
    >>> print((boards[700] == ms.generate("expert", seed=1, offset=700)).all())
    True
    """
    ensemble, seed = as_ensemble(ensemble), as_seed(seed)
    count = 1 if n is None else as_int(n, "n")
    boards = _allocate(count, ensemble.level)
    offset = as_int(offset, "offset", 0, MAX_INDEX - count)
    for first, stop in chunks(ensemble.level.cells, 0, count):
        unpack(deal(ensemble, seed, offset + first, offset + stop)[0], boards[first:stop])
    return boards[0] if n is None else boards


def deal(ensemble: Ensemble, seed: int, first: int, stop: int) -> tuple[Packed, Integers]:
    """Deal a range of indices. Return the boards, and the attempts that each took."""
    ensemble._check_dealable()
    indices = np.arange(first, stop)
    if ensemble._is_filtered:
        from msresearch.core.dealing._filters import deal_filtered

        boards, attempts = deal_filtered(ensemble, seed, indices)
        return pack(boards), attempts
    attempts = np.ones_like(indices)
    return place(ensemble, stream_key(seed, str(ensemble)), indices, attempts), attempts


def _allocate(n: int, level: Level) -> Boards:
    # Linux grants memory that it does not have, and kills the process that touches it.
    known = "SC_PHYS_PAGES" in getattr(os, "sysconf_names", ())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if known else MAX_INDEX
    try:
        if n * level.cells < 0.8 * memory:
            return np.empty((n, *level.shape), bool)
    except MemoryError:
        pass
    raise ValueError(
        f"{n:,} boards of {level} take {n * level.cells // 10**9:,} GB and do not fit in memory; "
        "use sample, which keeps only counts, or deal them in parts with offset="
    )
