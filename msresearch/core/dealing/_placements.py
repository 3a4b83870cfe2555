"""Placements: the ways to lay mines on a board. Their kernels use integer arithmetic only.

Each imports its kernel when it first deals, so that stored runs open without numba.
"""

from __future__ import annotations

import dataclasses
import math
import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from msresearch.core._boards import Boards, Cell, Integers, as_board
from msresearch.core._checks import as_choice, as_float, as_int
from msresearch.core._level import Level
from msresearch.core.dealing._first_click import free_cells

if TYPE_CHECKING:
    from msresearch.core.kernels.bits import Words
    from msresearch.core.kernels.packed import Packed

Draws = tuple["Words", Integers, Integers]  # The key, then each board's index and attempt.


@dataclass(frozen=True)
class Placement:
    """The base of the placements."""

    _version: ClassVar[int] = 1
    _meets: ClassVar[tuple[str, ...]] = ("safe", "opening")  # Rules met without dealing again.
    _cost: ClassVar[int] = 128  # Of a board, in uniform boards; it limits the attempts of filters.

    def __repr__(self) -> str:
        """Omit defaults, so that a new parameter changes no old board."""
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in dataclasses.fields(self)
            if field.compare and getattr(self, field.name) != field.default
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _bound(self, name: str, low: float, high: float) -> None:
        """Check a parameter, and give it one type, so that 2 and 2.0 deal the same boards."""
        value = getattr(self, name)
        whole = isinstance(getattr(type(self), name), int)  # The type of its default.
        checked = (
            as_int(value, name, int(low), int(high)) if whole else as_float(value, name, low, high)
        )
        object.__setattr__(self, name, checked + 0)  # Adding 0 turns -0.0 into 0.0.

    def _check(self, level: Level, first_click: str, start: Cell) -> None:
        """Refuse a level or a first-click rule that this placement cannot serve."""

    def _deal(self, level: Level, first_click: str, start: Cell, draws: Draws) -> Packed:
        from msresearch.core.kernels.packed import pack

        return pack(self._lay(free_cells(level, first_click, start), level.mines, draws))

    def _lay(self, free: Boards, mines: int, draws: Draws) -> Boards:
        raise NotImplementedError


@dataclass(frozen=True, repr=False)
class Uniform(Placement):
    """Every layout is equally likely, as in the classic game.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.Ensemble("expert", placement=ms.Uniform()) == ms.Ensemble("expert")
    True
    """

    _meets: ClassVar = ("safe", "low", "opening")
    _cost: ClassVar[int] = 1

    def _deal(self, level: Level, first_click: str, start: Cell, draws: Draws) -> Packed:
        from msresearch.core.dealing import _uniform

        return _uniform.deal_uniform(level, first_click, start, None, *draws)


@dataclass(frozen=True, repr=False)
class Independent(Placement):
    """Each cell is a mine with the level's density as its chance, so boards differ in mines.

    Cells that the first-click rule keeps safe get none. The solver is told each board's own total.

    Parameters
    ----------
    patch
        Cells within this many rows and columns of the start get no mine either, for a wide start.
        `no_guess="repair"` is refused if it could move a mine there.

    Examples
    --------
    >>> import msresearch as ms
    >>> boards = ms.generate(ms.Ensemble("32x32/20%", placement=ms.Independent()), 3, seed=1)
    >>> boards.sum(axis=(1, 2))
    array([211, 200, 204])
    """

    patch: int = 0

    _cost: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self._bound("patch", 0, 8192)

    def _deal(self, level: Level, first_click: str, start: Cell, draws: Draws) -> Packed:
        from msresearch.core.dealing import _uniform

        return _uniform.deal_uniform(level, first_click, start, self.patch, *draws)


@dataclass(frozen=True, repr=False)
class Custom(Placement):
    """Your own way to lay mines. First-click rules and filters are met by dealing again.

    Parameters
    ----------
    deal
        `deal(level, rng)` returns one board with the level's shape and number of mines. `rng` is
        a NumPy Generator for that board alone: draw only from it, and the seed gives the board
        again, as far as NumPy keeps the methods that you call. Threads may call it at once.
    name, version
        What the dealer is known by, in results and stores; by default the function's own name.
        With the seed they decide its draws. Raise the version when you change what it deals.

    Examples
    --------
    >>> import msresearch as ms
    >>> def shuffled(level, rng):
    ...     return rng.permutation(level.cells).reshape(level.shape) < level.mines
    >>> print(ms.Ensemble("expert", placement=ms.Custom(shuffled)))
    30x16/99 placement=Custom(name='shuffled')
    """

    deal: Callable[[Level, np.random.Generator], Any] = dataclasses.field(compare=False)
    _: KW_ONLY
    name: str = ""
    version: int = 1

    _meets: ClassVar = ()
    _cost: ClassVar[int] = 512

    def __post_init__(self) -> None:
        if not callable(self.deal):
            raise TypeError(f"deal must be a function of (level, rng), not {self.deal!r}")
        name = self.name or getattr(self.deal, "__name__", "")
        if not (isinstance(name, str) and re.fullmatch(r"[\w .+-]+", name)):
            raise ValueError(f"give the dealer a name= of letters, digits and spaces, not {name!r}")
        self.__dict__.update(name=name, version=as_int(self.version, "version"))

    def _lay(self, free: Boards, mines: int, draws: Draws) -> Boards:
        level = Level(rows=free.shape[0], cols=free.shape[1], mines=mines)
        key, indices, attempts = (each.tolist() for each in draws)
        boards = np.empty((len(indices), *level.shape), bool)
        for board, index, attempt in zip(boards, indices, attempts, strict=True):
            stream = np.random.SFC64(np.random.SeedSequence(key, spawn_key=(attempt, index)))
            dealt = self.deal(level, np.random.Generator(stream))
            try:
                if (dealt := as_board(dealt)).shape != level.shape:
                    raise ValueError(f"its shape is {dealt.shape}, not {level.shape}")
                if (count := np.count_nonzero(dealt)) != mines:
                    raise ValueError(f"it has {count} mines, not {mines}")
            except (TypeError, ValueError) as error:
                raise type(error)(
                    f"dealer {self.name!r} gave a bad board {index}: {error}"
                ) from None
            board[:] = dealt
        return boards


def dealer_not_stored(level: Level, rng: Any) -> Any:
    """Stand in for the function of a `Custom` that was read from text."""
    raise ValueError(
        "a dealer's code is not stored: pass an Ensemble with ms.Custom(your_function)"
    )


@dataclass(frozen=True, repr=False)
class PoissonDisk(Placement):
    """Evenly spread mines.

    Each mine goes on a random cell at least `spacing` from the others. When no such cell is left,
    the distance drops to the largest that still fits, so any density works.

    Parameters
    ----------
    spacing
        In cells, between centres, from 1 (uniform) to 32. At 2, mines do not touch. A mine that
        `no_guess="repair"` or `first_click="windows"` moves afterwards may come closer.

    Examples
    --------
    >>> import msresearch as ms
    >>> spread = ms.generate(ms.Ensemble("beginner", placement=ms.PoissonDisk(2)), seed=1)
    >>> ms.measure(spread, "touching_pairs").touching_pairs.item()
    0
    """

    spacing: float = 2.0

    def __post_init__(self) -> None:
        self._bound("spacing", 1, 32)

    def _lay(self, free: Boards, mines: int, draws: Draws) -> Boards:
        from msresearch.core.dealing import _spread

        squared = math.ceil(Fraction(self.spacing) ** 2 - Fraction(1, 10**9))  # So √2 means 2.
        return _spread.throw_darts(free, mines, squared, *draws)


@dataclass(frozen=True, repr=False)
class Perlin(Placement):
    """Clumped mines, on the high ground of fresh gradient noise.

    A cell scores `contrast` times the noise, which lies within ±1, plus a uniform draw from
    0 to 1. The highest scores are the mines.

    Parameters
    ----------
    scale
        The cells between the lattice points of the coarsest noise, from 2 to 10,000.
    octaves
        The layers of noise, from 1 to 8; each is twice as fine and half as strong as the last.
    contrast
        From 0 (uniform) to 100 (solid blobs).

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.generate(ms.Ensemble("expert", placement=ms.Perlin(scale=8)), seed=1).shape
    (16, 30)
    """

    scale: float = 6.0
    octaves: int = 2
    contrast: float = 1.0

    def __post_init__(self) -> None:
        self._bound("scale", 2, 10_000)
        self._bound("octaves", 1, 8)
        self._bound("contrast", 0, 100)

    def _lay(self, free: Boards, mines: int, draws: Draws) -> Boards:
        from msresearch.core.dealing import _heights

        step, contrast = _heights.fixed(1 / self.scale), _heights.fixed(self.contrast)
        return _heights.lay_on_noise(free, mines, step, self.octaves, contrast, *draws)


@dataclass(frozen=True, repr=False)
class Spiral(Placement):
    """Mines along the arms of an Archimedean spiral about the centre, turned anew for each board.

    The mines are the cells nearest to an arm, once a uniform draw from 0 to `jitter` is added
    to each cell's distance.

    Parameters
    ----------
    arms
        From 1 to 64.
    pitch
        The cells from one arm to the next, going outward, from 2 to 10,000.
    jitter
        In cells, from 0 (clean lines) to 100.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.generate(ms.Ensemble("expert", placement=ms.Spiral(arms=3)), seed=1).shape
    (16, 30)
    """

    arms: int = 2
    pitch: float = 5.0
    jitter: float = 1.5

    def __post_init__(self) -> None:
        self._bound("arms", 1, 64)
        self._bound("pitch", 2, 10_000)
        self._bound("jitter", 0, 100)

    def _lay(self, free: Boards, mines: int, draws: Draws) -> Boards:
        from msresearch.core.dealing import _heights

        pitch, jitter = _heights.fixed(self.pitch), _heights.fixed(self.jitter / self.pitch)
        return _heights.lay_on_spiral(free, mines, self.arms, pitch, jitter, *draws)


@dataclass(frozen=True, repr=False)
class Symmetric(Placement):
    """Every symmetric layout is equally likely.

    Parameters
    ----------
    kind
        "mirror" (left to right), "both_mirrors", "half_turn", or on squares "quarter_turn".

    Examples
    --------
    >>> import msresearch as ms
    >>> board = ms.generate(ms.Ensemble("beginner", placement=ms.Symmetric("mirror")), seed=1)
    >>> print((board == board[:, ::-1]).all())
    True
    """

    kind: str = "mirror"

    def __post_init__(self) -> None:
        from msresearch.core.dealing import _symmetry

        object.__setattr__(self, "kind", as_choice(self.kind, "symmetry", _symmetry.KINDS))

    def _check(self, level: Level, first_click: str, start: Cell) -> None:
        from msresearch.core.dealing import _symmetry

        _symmetry.check_possible(self.kind, level, first_click, start)

    def _deal(self, level: Level, first_click: str, start: Cell, draws: Draws) -> Packed:
        from msresearch.core.dealing import _symmetry
        from msresearch.core.kernels.packed import pack

        return pack(_symmetry.deal_symmetric(self.kind, level, first_click, start, *draws))
