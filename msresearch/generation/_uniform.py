"""Exactly uniform placement, on several boards at once.

Give every cell a random real number, and put the mines on the smallest. The numbers are drawn
one binary digit at a time, a word of cells at once: each round splits the undecided cells in two,
and either the lower part all become mines or the upper part all stay safe. No cell is treated
differently from another, so every layout is equally likely, at any density. Once at most 64 cells
are undecided they are gathered in one word, which makes the remaining rounds cheap.

Independent mines go on the numbers below the density instead. The rounds are the same, but it is
the next binary digit of the density that says whether the lower part become mines.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from msresearch._boards import Boards, Cell, Integers
from msresearch._kernels.bits import ALL, ONE, WORD_BITS, ZERO, Words, bit, deposit, popcount
from msresearch._kernels.jit import filling_kernel, inline
from msresearch._kernels.lanes import (
    LANES,
    Lanes,
    any_set,
    choose,
    load,
    popcounts,
    repeated,
    store,
)
from msresearch._kernels.packed import Packed, aligned_words, empty_packed
from msresearch._kernels.random import STATE_WORDS, State, below, first_state, sfc64
from msresearch._level import Level
from msresearch.generation._first_click import free_cells, neighbours


class _Plan(NamedTuple):
    """What a level and a first-click rule ask of the kernel. It compiles only what is not None."""

    mines: int
    free: Words  # The plane of the cells that are dealt alike.
    free_count: int
    denominator: int | None  # For independent mines, each cell's chance is mines / this.
    beside: Integers | None  # Under the rule "low", the start's neighbours, which are dealt apart;
    odds: Integers  # and running sums of the odds that 0, 1 or 2 of them are mines.


def deal_uniform(
    level: Level,
    first_click: str,
    start: Cell,
    patch: int | None,
    key: Words,
    indices: Integers,
    attempts: Integers,
) -> Packed:
    """Deal the boards with these indices, each at its own attempt. With a patch, independently."""
    packed = empty_packed(len(indices), *level.shape)
    spare = -len(indices) % LANES
    numbers = (np.pad(x, (0, spare)) if spare else x for x in (indices, attempts))
    draws = key, *(np.ascontiguousarray(x, np.int64).reshape(-1, LANES) for x in numbers)
    scratch = *aligned_words(3, packed.words.shape[1], LANES), aligned_words(STATE_WORDS + 1, LANES)
    _deal(packed.words, *_plan(level, first_click, start, patch), *draws, *scratch)
    return packed


@functools.lru_cache(maxsize=8)
def _plan(level: Level, first_click: str, start: Cell, patch: int | None) -> _Plan:
    independent = patch is not None
    first_click = "safe" if independent and first_click == "low" else first_click
    free: Boards = free_cells(level, "opening" if first_click == "low" else first_click, start)
    if patch:
        free[*(slice(max(at - patch, 0), at + patch + 1) for at in start)] = False
    beside = neighbours(level, start) if first_click == "low" else []
    count, mines = int(free.sum()), level.mines
    # C(beside, shown) * C(count, mines - shown) layouts, less the factors that all three share.
    odds = [
        math.comb(len(beside), shown)
        * math.perm(mines, shown)
        * math.perm(max(count - mines + 2, 0), 2 - shown)
        for shown in range(3)
    ]
    bits = np.packbits(np.pad(free.ravel(), (0, -level.cells % WORD_BITS)), bitorder="little")
    options = level.cells if independent else None, np.array(beside, np.int64) if beside else None
    return _Plan(mines, bits.view("<u8").astype(np.uint64), count, *options, np.cumsum(odds))


@filling_kernel
def _deal(
    words: Words,
    wanted: int,
    free: Words,
    count: int,
    denominator: int | None,
    beside: Integers | None,
    odds: Integers,
    key: Words,
    indices: Integers,
    attempts: Integers,
    sure: Words,
    possible: Words,
    trial: Words,
    spare: Words,
) -> None:
    """The cells that are `sure` to be mines grow, and the `possible` ones shrink, until they meet.

    A trial is the sure cells with the lower part of the undecided ones. It replaces one of the two.
    """
    keys = repeated(key[0]), repeated(key[1]), repeated(key[2]), repeated(ONE)
    for group in range(len(words)):
        mines = words[group]
        for w in range(len(mines)):
            store(mines, w, repeated(ZERO))
            store(sure, w, repeated(ZERO))
            store(possible, w, repeated(free[w]))
        state = first_state(*keys, load(indices, group), load(attempts, group))
        need, least, most = repeated(np.uint64(wanted)), repeated(ZERO), repeated(np.uint64(count))
        if beside is not None:
            state, need = _place_beside_start(mines, beside, odds, state, need, spare)
        while any_set(most - least > WORD_BITS):
            busy = most - least > WORD_BITS
            size, state = _split(sure, possible, trial, busy, state)
            too_many, need = _judge(size, need, busy, denominator)
            grows, shrinks = busy & ~too_many, busy & too_many
            least, most = choose(grows, size, least), choose(shrinks, size, most)
            if not any_set(~shrinks):
                possible, trial = trial, possible
            elif not any_set(~grows):
                sure, trial = trial, sure
            else:
                for w in range(len(mines)):
                    store(sure, w, choose(grows, load(trial, w), load(sure, w)))
                    store(possible, w, choose(shrinks, load(trial, w), load(possible, w)))
        need = need - least if denominator is None else need
        store(spare, 0, _choose_in_one_word(most - least, need, state, denominator))
        _lay_chosen(mines, sure, possible, spare)


@inline
def _place_beside_start(
    mines: Words, beside: Integers, odds: Integers, state: State, need: Lanes, spare: Words
) -> tuple[State, Lanes]:
    for word in range(STATE_WORDS):
        store(spare, word, state[word])
    store(spare, STATE_WORDS, need)
    for lane in range(LANES):
        draw = below(spare[:, lane], odds[2])
        shown = int(draw >= odds[0]) + int(draw >= odds[1])
        spare[STATE_WORDS, lane] -= np.uint64(shown)
        while shown:
            cell = beside[below(spare[:, lane], beside.size)]
            if not mines[cell >> 6, lane] & bit(cell):
                mines[cell >> 6, lane] |= bit(cell)
                shown -= 1
    return (load(spare, 0), load(spare, 1), load(spare, 2), load(spare, 3)), load(spare, 4)


@inline
def _judge(size: Lanes, need: Lanes, busy: Lanes, denominator: int | None) -> tuple[Lanes, Lanes]:
    """Tell whether a trial of this size has too many mines, and what is needed next.

    For independent mines, `need` is the remainder in the long division that gives the density.
    """
    if denominator is None:
        return size > need, need
    digit = need + need > denominator - 1
    return ~digit, choose(busy, need + need - (digit & denominator), need)


@inline
def _split(
    sure: Words, possible: Words, trial: Words, busy: Lanes, state: State
) -> tuple[Lanes, State]:
    """Draw a trial, and count it.

    A lane that is not busy keeps its state, so that a board never depends on its neighbours.
    """
    a, b, c, counter = state
    size = repeated(ZERO)
    for w in range(len(sure)):
        digits, a, b, c, counter = sfc64(a, b, c, counter)
        cells = load(sure, w) | (load(possible, w) & digits)
        store(trial, w, cells)
        size += popcounts(cells)
    if any_set(~busy):
        a, b = choose(busy, a, state[0]), choose(busy, b, state[1])
        c, counter = choose(busy, c, state[2]), choose(busy, counter, state[3])
    return size, (a, b, c, counter)


@inline
def _choose_in_one_word(left: Lanes, need: Lanes, state: State, denominator: int | None) -> Lanes:
    """Choose `need` of the lowest `left` bits. Further rounds do not change a finished lane."""
    a, b, c, counter = state
    possible = ~(repeated(ALL) << (left & 63)) | (left > 63)
    sure = possible & ~(left > need) if denominator is None else repeated(ZERO)
    busy = (need > 0) & (left > need if denominator is None else left > 0)
    while any_set(busy):
        digits, a, b, c, counter = sfc64(a, b, c, counter)
        trial = sure | (possible & digits)
        size = popcounts(trial)
        too_many, need = _judge(size, need, busy, denominator)
        sure, possible = choose(too_many, sure, trial), choose(too_many, trial, possible)
        if denominator is None:
            busy &= too_many | (need > size)
        else:
            busy = (need > 0) & (popcounts(sure ^ possible) > 0)
    return sure


@inline
def _lay_chosen(mines: Words, sure: Words, possible: Words, chosen: Words) -> None:
    """Mine the sure cells, and the undecided ones whose turn is a set bit of `chosen[0]`."""
    for w in range(len(mines)):
        undecided = load(possible, w) ^ load(sure, w)
        store(possible, w, undecided)
        store(mines, w, load(mines, w) | load(sure, w))
    for lane in range(LANES):
        bits = chosen[0, lane]
        for w in range(len(mines)):
            cells = possible[w, lane]
            mines[w, lane] |= deposit(bits, cells)
            bits >>= np.uint64(popcount(cells) & 63)
