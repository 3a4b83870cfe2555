"""Openings of large, sparse boards, labelled four rows at a time.

Between two zeros of one column lies a mine's whole 3x3 block, so at least three cells. In a *band*
of four rows, the zeros of a column therefore all touch. Columns whose zeros touch make a *piece*.
Pieces are found by bit operations, on several boards at once. Only the *links*, where the bottom
row of one band touches the top row of the next, are then followed one by one, with union-find.

A link either joins two groups of pieces, or closes a loop around a hole. So the openings are the
pieces less the joins, and the holes are the links less the joins.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.bits import ONE, WORD_BITS, ZERO, Word, Words, low_bits, popcount
from msresearch.core.kernels.jit import filling_kernel, inline, routine
from msresearch.core.kernels.lanes import LANES, Lanes, load, popcounts, repeated, store
from msresearch.core.kernels.packed import Packed, aligned_words, cut

Pieces = NDArray[np.uint32]

_BAND = 4

# The lines of the work array. Each holds one row of several boards, a word of 64 cells per lane.
_NEAR_MINES = 0  # The last four rows of mines, each spread sideways; row r is at r % 4.
_ZEROS = 4  # The last four rows of zeros, likewise. When a band ends, they are that band.
_STARTS, _STARTS_ABOVE = 8, 9  # The first column of each piece, in this band and in the last.
_BOTTOM, _BOTTOM_ABOVE = 10, 11  # The bottom row of zeros of each.
_LINKS = 12
_TOP, _TOP_STARTS = 13, 14  # The board's top row of zeros, and the starts of its first band.
_LINES = 15

# The rows of the array of totals, which has one column per lane.
_PIECES, _ALL_LINKS, _JOINS = 0, 1, 2  # So far.
_FIRST, _FIRST_ABOVE = 3, 4  # The number of the first piece of this band, and of the last.
_SETTLED = 5  # The mines and the cells that openings reveal: all that is not isolated.
_TOTALS = 6


class Labelled(NamedTuple):
    """Four counts per board. `spans` is 1 if an opening joins the top row to the bottom row."""

    openings: NDArray[np.int32]
    isolated: NDArray[np.int32]
    holes: NDArray[np.int32]
    spans: NDArray[np.int32]


def label_bands(packed: Packed) -> Labelled:
    """Count the openings, isolated cells and holes of each board, and find whether one spans it."""
    words, n, rows, cols = packed
    width, bands = -(-cols // WORD_BITS), -(-rows // _BAND)
    work = aligned_words(_LINES, width, LANES)
    parents = np.empty((min(n, LANES), bands * cols), np.uint32)
    pairs = np.empty((cols + 1, 2), np.uint32)
    counts = np.empty((4, n), np.int32)
    _label(words, rows, cols, work, aligned_words(_TOTALS, LANES), parents, pairs, counts)
    return Labelled(*counts)


@filling_kernel
def _label(
    words: Words,
    rows: int,
    cols: int,
    work: Words,
    totals: Words,
    parents: Pieces,
    pairs: Pieces,
    counts: NDArray[np.int32],
) -> None:
    nothing, padded_rows = repeated(ZERO), -(-rows // _BAND) * _BAND
    for group in range(len(words)):
        lanes = min(counts.shape[1] - group * LANES, LANES)
        for line in range(_LINES):
            for w in range(work.shape[1]):
                store(work[line], w, nothing)
        for total in range(_TOTALS):
            store(totals, total, nothing)

        # A row's zeros need the mines of the next row, and what they reveal needs the next zeros.
        settled = _read_mines(words[group], 0, rows, cols, work)
        for row in range(padded_rows + 1):
            settled += _read_mines(words[group], row + 1, rows, cols, work)
            _find_zeros(row, rows, cols, work)
            if 0 < row <= rows:
                settled += _count_revealed(row - 1, cols, work)
            if row % _BAND == _BAND - 1:
                _find_pieces_and_links(row < _BAND, work, totals)
                for lane in range(lanes):
                    _follow_links(lane, work, totals, parents[lane], pairs)
            if row == padded_rows - 1:  # The next row will overwrite the last band.
                bottom = _ZEROS + (rows - 1) % _BAND
                for lane in range(lanes):
                    counts[3, group * LANES + lane] = _spans(
                        lane, bottom, work, totals, parents[lane]
                    )

        store(totals, _SETTLED, settled)
        for lane in range(lanes):
            board, joins = group * LANES + lane, totals[_JOINS, lane]
            counts[0, board] = totals[_PIECES, lane] - joins
            counts[1, board] = rows * cols - np.int64(totals[_SETTLED, lane])
            counts[2, board] = totals[_ALL_LINKS, lane] - joins


@inline
def _spread(before: Lanes, here: Lanes, after: Lanes) -> Lanes:
    """Mark the cells of a word that are set or beside a set cell, given the words on each side."""
    return here | _from_left(before, here) | here >> 1 | after << (WORD_BITS - 1)


@inline
def _from_left(before: Lanes, here: Lanes) -> Lanes:
    """Mark the cells of a word whose left neighbour is set."""
    return here << 1 | before >> (WORD_BITS - 1)


@inline
def _read_mines(boards: Words, row: int, rows: int, cols: int, work: Words) -> Lanes:
    """Spread one row of mines sideways, and count them. Rows past the board have none."""
    before = here = mines = repeated(ZERO)
    for w in range(-1, work.shape[1]):
        after, left = repeated(ZERO), cols - (w + 1) * WORD_BITS
        if row < rows and left > 0:
            first = row * cols + (w + 1) * WORD_BITS
            after = cut(boards, first, min(left, WORD_BITS)) & low_bits(left)
            mines += popcounts(after)
        if w >= 0:
            store(work[_NEAR_MINES + row % _BAND], w, _spread(before, here, after))
        before, here = here, after
    return mines


@inline
def _three_rows(work: Words, ring: int, row: int, w: int) -> Lanes:
    """Merge a word of a row with those above and below it, in one of the rings of four rows."""
    above, below = work[ring + (row + _BAND - 1) % _BAND], work[ring + (row + 1) % _BAND]
    return load(above, w) | load(work[ring + row % _BAND], w) | load(below, w)


@inline
def _find_zeros(row: int, rows: int, cols: int, work: Words) -> None:
    for w in range(work.shape[1]):
        inside = low_bits(cols - w * WORD_BITS) if row < rows else ZERO
        store(work[_ZEROS + row % _BAND], w, ~_three_rows(work, _NEAR_MINES, row, w) & inside)


@inline
def _count_revealed(row: int, cols: int, work: Words) -> Lanes:
    """Count the cells of a row that are zeros or touch one."""
    before = revealed = repeated(ZERO)
    here = _three_rows(work, _ZEROS, row, 0)
    for w in range(work.shape[1]):
        after = _three_rows(work, _ZEROS, row, w + 1) if w + 1 < work.shape[1] else repeated(ZERO)
        revealed += popcounts(_spread(before, here, after) & low_bits(cols - w * WORD_BITS))
        before, here = here, after
    return revealed


@inline
def _find_pieces_and_links(is_first: bool, work: Words, totals: Words) -> None:
    """Mark where the band's pieces start, and where its top row touches the band above."""
    pieces = links = repeated(ZERO)
    last_0 = last_1 = last_2 = last_3 = last_above = repeated(ZERO)
    for w in range(work.shape[1]):
        row_0, row_1 = load(work[_ZEROS], w), load(work[_ZEROS + 1], w)
        row_2, row_3 = load(work[_ZEROS + 2], w), load(work[_ZEROS + 3], w)
        left_0, left_1 = _from_left(last_0, row_0), _from_left(last_1, row_1)
        left_2, left_3 = _from_left(last_2, row_2), _from_left(last_3, row_3)
        # A column goes on with the piece to its left if two neighbouring rows hold zeros in both.
        goes_on = (row_0 | row_1) & (left_0 | left_1)
        goes_on |= (row_1 | row_2) & (left_1 | left_2)
        goes_on |= (row_2 | row_3) & (left_2 | left_3)
        starts = (row_0 | row_1 | row_2 | row_3) & ~goes_on
        store(work[_STARTS_ABOVE], w, load(work[_STARTS], w))
        store(work[_STARTS], w, starts)
        if is_first:
            store(work[_TOP], w, row_0)
            store(work[_TOP_STARTS], w, starts)

        # Two runs that touch across rows are linked once, in the column where the later starts.
        above = load(work[_BOTTOM], w)
        above_left = _from_left(last_above, above)
        linked = (row_0 & ~left_0 & (above | above_left)) | (above & ~above_left & left_0)
        store(work[_LINKS], w, linked)
        store(work[_BOTTOM_ABOVE], w, above)
        store(work[_BOTTOM], w, row_3)

        pieces, links = pieces + popcounts(starts), links + popcounts(linked)
        last_0, last_1, last_2, last_3, last_above = row_0, row_1, row_2, row_3, above
    store(totals, _FIRST_ABOVE, load(totals, _FIRST))
    store(totals, _FIRST, load(totals, _PIECES))
    store(totals, _PIECES, load(totals, _PIECES) + pieces)
    store(totals, _ALL_LINKS, load(totals, _ALL_LINKS) + links)


@inline
def _piece_at(column: Word, before: int, starts: Word, row: Word) -> int:
    """Number the piece that has a row's zero in a column, or else in the column to its left.

    `column` is one bit, and `before` counts the pieces that start in earlier words.
    """
    return before + popcount(starts & ((column - ONE) | (column & row))) - 1


@routine
def _follow_links(lane: int, work: Words, totals: Words, parent: Pieces, pairs: Pieces) -> None:
    """Hang each piece of one board's band on a piece above, and join those that it connects.

    The first loop has no branch to mispredict. It only notes the pairs that the second must join.
    """
    upper, lower = np.int64(totals[_FIRST_ABOVE, lane]), np.int64(totals[_FIRST, lane])
    for piece in range(lower, np.int64(totals[_PIECES, lane])):
        parent[np.uint64(piece)] = piece

    noted = joins = last_above = 0
    last_below = -1
    for w in range(work.shape[1]):
        links = work[_LINKS, w, lane]
        starts_above, bottom = work[_STARTS_ABOVE, w, lane], work[_BOTTOM_ABOVE, w, lane]
        starts, top = work[_STARTS, w, lane], work[_ZEROS, w, lane]
        joins += popcount(links)
        while links:
            column = links & ~(links - ONE)
            links ^= column
            above = _piece_at(column, upper, starts_above, bottom)
            below = _piece_at(column, lower, starts, top)
            parent[np.uint64(below)] = parent[parent[np.uint64(above)]]
            pairs[np.uint64(noted), 0], pairs[np.uint64(noted), 1] = last_above, above
            noted += below == last_below
            last_above, last_below = above, below
        upper, lower = upper + popcount(starts_above), lower + popcount(starts)

    for at in range(noted):
        joins -= _join(parent, pairs[at, 0], pairs[at, 1]) == 0
    totals[_JOINS, lane] += np.uint64(joins)


@inline
def _join(parent: Pieces, a: int, b: int) -> int:
    """Join the groups of two pieces. Give 1 if they were apart."""
    a, b = _root(parent, a), _root(parent, b)
    parent[max(a, b)] = min(a, b)
    return int(a != b)


@inline
def _root(parent: Pieces, piece: int) -> int:
    """Find the first piece of a group. Two steps nearly always reach it, so they are not tested."""
    start = np.uint32(piece)
    at = parent[parent[start]]
    while parent[at] != at:
        parent[at] = parent[parent[at]]
        at = parent[at]
    parent[start] = at
    return at


@routine
def _spans(lane: int, bottom: int, work: Words, totals: Words, parent: Pieces) -> bool:
    """Join all that touches the top row, and see whether the bottom row is part of that."""
    top, spans = -1, False
    for is_top in (True, False):
        before = 0 if is_top else np.int64(totals[_FIRST, lane])
        for w in range(work.shape[1]):
            row = work[_TOP if is_top else bottom, w, lane]
            starts = work[_TOP_STARTS if is_top else _STARTS, w, lane]
            runs = row & ~(row << ONE)
            while runs:
                column = runs & ~(runs - ONE)
                runs ^= column
                piece = _piece_at(column, before, starts, row)
                if is_top:
                    top = piece if top < 0 else top
                    _join(parent, top, piece)
                elif top >= 0:
                    spans |= _root(parent, piece) == _root(parent, top)
            before += popcount(starts)
    return spans
