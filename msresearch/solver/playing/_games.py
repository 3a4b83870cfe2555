"""Whole games: deduce, guess when stuck, and keep the score."""

import numpy as np

from msresearch.core._boards import UNDECIDED, Boards, Integers
from msresearch.core.kernels.bits import ZERO, Record, Words
from msresearch.core.kernels.jit import filling_kernel, inline
from msresearch.core.kernels.random import mix, start_stream
from msresearch.solver._names import EVEN_BIN, LOGICS, ODDS_BINS
from msresearch.solver._position import (
    FULL,
    Position,
    at,
    click,
    index_of,
    load_board,
    note,
    safe_cells_left,
)
from msresearch.solver.counting._graph import DONE, Graph, node_at, spend
from msresearch.solver.counting._paths import count_layouts, lowest_odds, term_of
from msresearch.solver.counting._wide import NONE, is_zero, plus
from msresearch.solver.deducing._rules import apply_clues, apply_counter
from msresearch.solver.playing._guessing import TIE, best_cell, lucky_cell, safest_cell
from msresearch.solver.playing._judging import Judge, judged_cell, new_judge
from msresearch.solver.playing._own import BOARD, Question, ask
from msresearch.solver.playing._planning import Plan, new_plan, planned_cell

GAVE_UP, FINISHED = -2, -1  # Stand in for the cell to guess.

GAME_PATIENCE = 10  # A game counts many positions, so it may spend this many work limits.


def means_of(strategy: object, position: Position) -> tuple[bool | None, Plan | None, Judge | None]:
    """Make what a built-in strategy needs to choose a guess. What is None is not compiled."""
    if not isinstance(strategy, str) or strategy == "safest":
        return None, None, None
    if strategy == "best":
        return True, None, None
    return None, new_plan(strategy), new_judge(position) if strategy == "deep" else None


@filling_kernel
def play_games(
    position: Position,
    graph: Graph,
    boards: Boards,
    start: tuple[int, int],
    looks_ahead: bool | None,
    plan: Plan | None,
    judge: Judge | None,
    question: Question | None,
    key: Words,
    stream: Words,
    play_on: bool,
    scores: Integers,
) -> None:
    """Fill zeroed scores. `won` is UNDECIDED for a game that passes the work limit.

    The strategy is "safest" if `means_of` gives only None, and there is no question.
    """
    for number in range(len(boards)):
        score = scores[number]
        if question is not None:
            question.numbers[BOARD] = number
        load_board(position, boards[number])
        start_stream(stream, key, hash_board(boards[number]), 0)
        index = index_of(position, start[0], start[1])
        alive = not at(position, index).mine
        if alive:
            click(position, index)
        while alive or play_on:
            index = next_guess(
                position, graph, looks_ahead, plan, judge, question, stream, score, alive
            )
            if index < 0:
                break
            score.guesses_needed += 1
            if alive:
                _score_guess(score, note(position, index).odds)
            if at(position, index).mine:
                alive = False
                if not play_on:
                    break
                if count_layouts(position, graph) != DONE:  # Looking ahead overwrote the count.
                    index = GAVE_UP
                    break
                index = lucky_cell(position, graph, stream)
            click(position, index)
        if index == GAVE_UP:
            score.guesses_needed = UNDECIDED
        score.won = UNDECIDED if alive and index == GAVE_UP else alive


@inline
def hash_board(board: Boards) -> int:
    digest = ZERO
    for row in range(board.shape[0]):
        for first in range(0, board.shape[1], 64):
            word = ZERO
            for col in range(first, min(first + 64, board.shape[1])):
                word = word + word + np.uint64(1 if board[row, col] else 0)
            digest = mix(digest + ~word)
    return digest  # type: ignore[return-value]


@inline
def next_guess(
    position: Position,
    graph: Graph,
    looks_ahead: bool | None,
    plan: Plan | None,
    judge: Judge | None,
    question: Question | None,
    stream: Words,
    score: Record,
    alive: bool,
) -> int:
    """Deduce until a guess is forced, and choose it. Only a live game adds to the score."""
    while True:
        if apply_clues(position, graph, np.int64(FULL)) != DONE:
            return GAVE_UP
        if alive:
            for strength in range(len(LOGICS)):
                score.deductions[strength] = position.status.deductions[strength]
        if not safe_cells_left(position):
            return FINISHED
        if count_layouts(position, graph) != DONE:
            return GAVE_UP
        saved = lowest_odds(graph) == 0
        if alive:
            _score_stuck(graph, score, saved)
        if not saved:
            break
        apply_counter(position, graph)
    if question is not None:
        index = ask(position, graph, question)
    else:
        index = chosen_cell(position, graph, looks_ahead, plan, judge, stream)
    # Choosing may pass over every cell, which on a large board is most of the work.
    return index if index >= 0 and spend(position, position.cells.size) else GAVE_UP


@inline
def chosen_cell(
    position: Position,
    graph: Graph,
    looks_ahead: bool | None,
    plan: Plan | None,
    judge: Judge | None,
    stream: Words,
) -> int:
    """After a count, ask a built-in strategy for its guess. Its odds are left in its note."""
    if judge is not None:
        return judged_cell(position, graph, plan, judge)
    if plan is not None:
        return planned_cell(position, graph, plan)
    if looks_ahead is not None:
        return best_cell(position, graph)
    return safest_cell(position, graph, stream)


@inline
def _score_stuck(graph: Graph, score: Record, saved: bool) -> None:
    """Score a counted position in which the frontier alone proves nothing."""
    seen = settled = False
    for count in range(graph.status.parts):
        end, layouts, ruled_out = node_at(graph, graph.parts[count]), NONE, False
        for mines in range(end.low, end.high + 1):
            term = term_of(graph, end, mines)
            layouts = plus(layouts, term.before)
            ruled_out |= is_zero(term.after) and not is_zero(term.before)
        if layouts == 2:
            seen, settled = True, settled or ruled_out
    score.stuck += 1
    score.counter_saves += saved
    score.fifty_fifties_seen += seen
    score.fifty_fifties_settled += settled


@inline
def _score_guess(score: Record, odds: float) -> None:
    even = abs(2 * odds - 1) <= TIE
    twentieths = min(int(odds * (1 + TIE) * (ODDS_BINS - 1)), ODDS_BINS - 2)
    score.guesses += 1
    score.coin_flips += even
    score.guess_odds[EVEN_BIN if even else twentieths + (odds > 0.5)] += 1
