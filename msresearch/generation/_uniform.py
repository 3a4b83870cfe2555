"""Exactly uniform placement, eight boards at a time.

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
from msresearch._kernels.bits import ALL, WORD_BITS, ZERO, Words, bit, deposit, popcount
from msresearch._kernels.jit import inline, kernel
from msresearch._kernels.lanes import LANES, Lanes, any_set, load, popcounts, repeated, store
from msresearch._kernels.packed import Packed, aligned_words, empty_packed, pack
from msresearch._kernels.random import STATE_WORDS, WARM_UP, below, key_stream, sfc64
from msresearch._level import Level
from msresearch.generation._first_click import free_cells, neighbours

State = tuple[Lanes, Lanes, Lanes, Lanes]


class _Plan(NamedTuple):
    """What a level and a first-click rule ask of the kernel."""

    mines: int
    denominator: int  # For independent mines, each cell's chance is mines / this. Otherwise 0.
    free: Words  # The plane of the cells that are dealt alike.
    free_count: int
    beside: Integers  # Under the rule "low", the start's neighbours, which are dealt apart;
    odds: Integers  # and running sums of the odds that 0, 1 or 2 of them are mines.


def deal_uniform(
    level: Level,
    first_click: str,
    start: Cell,
    independent: bool,
    key: Words,
    indices: Integers,
    attempts: Integers,
) -> Packed:
    """Deal the boards with these indices, each at its own attempt."""
    packed = empty_packed(len(indices), *level.shape)
    planes = aligned_words(2, packed.words.shape[1], LANES)
    scratch = aligned_words(STATE_WORDS, LANES), aligned_words(1, LANES), planes[0], planes[1]
    _deal(
        packed.words,
        _plan(level, first_click, start, independent),
        key,
        indices,
        attempts,
        *scratch,
    )
    return packed


@functools.lru_cache(maxsize=8)
def _plan(level: Level, first_click: str, start: Cell, independent: bool) -> _Plan:
    first_click = "safe" if independent and first_click == "low" else first_click
    free: Boards = free_cells(level, "opening" if first_click == "low" else first_click, start)
    beside = neighbours(level, start) if first_click == "low" else []
    count, mines = int(free.sum()), level.mines
    # C(beside, shown) * C(count, mines - shown) layouts, less the factors that all three share.
    odds = [
        math.comb(len(beside), shown)
        * math.perm(mines, shown)
        * math.perm(max(count - mines + 2, 0), 2 - shown)
        for shown in range(3)
    ]
    plane = pack(free[None]).words[0, :, 0].copy()
    return _Plan(
        mines, level.cells * independent, plane, count, np.array(beside, np.int64), np.cumsum(odds)
    )


@kernel
def _deal(
    words: Words,
    plan: _Plan,
    key: Words,
    indices: Integers,
    attempts: Integers,
    states: Words,
    spare: Words,
    undecided: Words,
    lower: Words,
) -> None:
    for group in range(len(words)):
        mines = words[group]
        for w in range(len(mines)):
            store(mines, w, repeated(ZERO))
            store(undecided, w, repeated(plan.free[w]))
        _start_streams(states, key, indices, attempts, group * LANES)
        store(spare, 0, repeated(np.uint64(plan.mines)))
        if plan.beside.size:
            _place_beside_start(mines, plan, states, spare)
        _place(mines, plan, states, spare, undecided, lower)


@inline
def _start_streams(
    states: Words, key: Words, indices: Integers, attempts: Integers, first: int
) -> None:
    for lane in range(LANES):
        board = np.uint64(min(first + lane, indices.size - 1))
        key_stream(states[:, lane], key, indices[board], attempts[board])
    a, b, c, counter = _load_state(states)
    for _ in range(WARM_UP):
        _output, a, b, c, counter = sfc64(a, b, c, counter)
    store(states, 0, a)
    store(states, 1, b)
    store(states, 2, c)
    store(states, 3, counter)


@inline
def _load_state(states: Words) -> State:
    return load(states, 0), load(states, 1), load(states, 2), load(states, 3)


@inline
def _place_beside_start(mines: Words, plan: _Plan, states: Words, needs: Words) -> None:
    for lane in range(LANES):
        state = states[:, lane]
        draw = below(state, plan.odds[2])
        shown = int(draw >= plan.odds[0]) + int(draw >= plan.odds[1])
        needs[0, lane] -= np.uint64(shown)
        while shown:
            cell = plan.beside[below(state, plan.beside.size)]
            if not mines[cell >> 6, lane] & bit(cell):
                mines[cell >> 6, lane] |= bit(cell)
                shown -= 1


@inline
def _choose(mask: Lanes, if_set: Lanes, if_clear: Lanes) -> Lanes:
    return (if_set & mask) | (if_clear & ~mask)


@inline
def _decide(count: Lanes, need: Lanes, busy: Lanes, denominator: int) -> tuple[Lanes, Lanes]:
    """Tell whether the `count` cells of the lower part all become mines, and what is then needed.

    For independent mines, `need` is the remainder in the long division that gives the density.
    """
    if not denominator:
        return count <= need, need - (count & (count <= need))
    all_mines = need + need > denominator - 1
    return all_mines | ~busy, _choose(busy, need + need - (all_mines & denominator), need)


@inline
def _place(
    mines: Words, plan: _Plan, states: Words, spare: Words, undecided: Words, lower: Words
) -> None:
    """Add to each board, on its undecided cells, the number of mines in its lane of `spare`."""
    state, need, left = _load_state(states), load(spare, 0), repeated(np.uint64(plan.free_count))
    while any_set(left > WORD_BITS):
        count, state = _split(undecided, lower, left > WORD_BITS, state)
        all_mines, need = _decide(count, need, left > WORD_BITS, plan.denominator)
        for w in range(len(mines)):
            store(mines, w, load(mines, w) | (load(lower, w) & all_mines))
            store(undecided, w, load(lower, w) ^ (load(undecided, w) & all_mines))
        left = _choose(all_mines, left - count, count)
    store(spare, 0, _choose_in_one_word(left, need, state, plan.denominator))
    for w in range(len(mines)):
        for lane in range(LANES):
            cells, chosen = undecided[w, lane], spare[0, lane]
            mines[w, lane] |= deposit(chosen, cells)
            spare[0, lane] = chosen >> np.uint64(popcount(cells) & 63)


@inline
def _split(undecided: Words, lower: Words, busy: Lanes, state: State) -> tuple[Lanes, State]:
    """Draw the lower part of the undecided cells, and count it.

    A lane that is not busy draws nothing, so that a board never depends on its neighbours.
    """
    a, b, c, counter = state
    count = repeated(ZERO)
    for w in range(len(undecided)):
        digits, a, b, c, counter = sfc64(a, b, c, counter)
        cells = load(undecided, w) & digits & busy
        store(lower, w, cells)
        count += popcounts(cells)
    return count, (
        _choose(busy, a, state[0]),
        _choose(busy, b, state[1]),
        _choose(busy, c, state[2]),
        _choose(busy, counter, state[3]),
    )


@inline
def _choose_in_one_word(left: Lanes, need: Lanes, state: State, denominator: int) -> Lanes:
    """Choose `need` of the lowest `left` bits. Further rounds do not change a finished lane."""
    a, b, c, counter = state
    undecided = ~(repeated(ALL) << (left & 63)) | (left > 63)
    chosen = repeated(ZERO)
    while any_set((need > 0) & (left > (repeated(ZERO) if denominator else need))):
        digits, a, b, c, counter = sfc64(a, b, c, counter)
        cells = undecided & digits
        count = popcounts(cells)
        all_mines, need = _decide(count, need, repeated(ALL), denominator)
        chosen |= cells & all_mines
        undecided = cells ^ (undecided & all_mines)
        left = _choose(all_mines, left - count, count)
    return chosen | (undecided & (need > 0))
