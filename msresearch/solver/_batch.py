"""The solver on checked stacks of boards. Past the work limit a value is UNDECIDED."""

import numpy as np

from msresearch._boards import UNDECIDED, Boards, Cell, Integers, writable
from msresearch._kernels.jit import filling_kernel
from msresearch._kernels.pacing import in_slices
from msresearch._kernels.random import STATE_WORDS
from msresearch._kernels.seeds import stream_key
from msresearch.solver._games import play_games
from msresearch.solver._graph import DONE, Graph, with_graph
from msresearch.solver._names import LOGICS, SCORE, Strategy
from msresearch.solver._own import Player
from msresearch.solver._planning import new_plan
from msresearch.solver._position import Position, new_position, safe_cells_left
from msresearch.solver._rules import solve

_GAME_PATIENCE = 10  # A game counts many positions, so it may spend this many work limits.


def solve_boards(boards: Boards, start: Cell, logic: str) -> dict[str, Integers]:
    """Deduce from a first click: "solved" (0 or 1), mines "proved", and "progress" (with work)."""
    count, rows, cols = boards.shape
    position, results = new_position(rows, cols), np.zeros((count, 3), np.int64)

    def solve_part(part: slice) -> None:
        arguments = writable(boards[part]), start, LOGICS.index(logic), results[part]
        with_graph(lambda graph: _solve_all(position, graph, *arguments))

    in_slices(solve_part, count, rows * cols)
    return {"solved": results[:, 0], "proved": results[:, 1], "progress": results[:, 1:]}


def play_boards(
    boards: Boards,
    start: Cell,
    strategy: str | Strategy,
    seed: int = 0,
    *,
    play_on: bool = True,
    first: int = 0,
) -> dict[str, Integers]:
    """Play each board, and give each entry of its SCORE.

    Without `play_on` a lost game stops at once, which is faster, and "guesses_needed" is left out.
    Errors count the boards from `first`.
    """
    count, rows, cols = boards.shape
    position, scores = new_position(rows, cols, _GAME_PATIENCE), np.zeros(count, SCORE)
    ties = stream_key(seed, "ties"), np.empty(STATE_WORDS, np.uint64)
    player = Player(strategy, (rows, cols)) if callable(strategy) else None
    plan = new_plan(strategy) if isinstance(strategy, str) and "search" in strategy else None
    rules = start, strategy == "best" or None, plan, player and player.question, *ties, play_on
    cells = 0 if player else rows * cols  # A user's strategy stays in the caller's thread.

    def play_part(graph: Graph, part: slice) -> None:
        scores[part] = 0
        if player:
            player.first = first + part.start
        play_games(position, graph, writable(boards[part]), *rules, scores[part])
        if player and player.error:
            raise player.error

    in_slices(lambda part: with_graph(lambda graph: play_part(graph, part)), count, cells)
    scores[scores["won"] == UNDECIDED] = UNDECIDED
    names = [name for name in SCORE.names or () if play_on or name != "guesses_needed"]
    return {name: scores[name].copy() for name in names}


@filling_kernel
def _solve_all(
    position: Position, graph: Graph, boards: Boards, start: Cell, logic: int, results: Integers
) -> None:
    solved, proved, work = results[:, 0], results[:, 1], results[:, 2]
    for number in range(len(boards)):
        board = boards[number]
        if board[start]:
            continue
        if solve(position, graph, board, start, logic) != DONE:
            solved[number] = proved[number] = UNDECIDED
        else:
            solved[number] = not safe_cells_left(position)
            unproved = 0 if solved[number] else position.status.mines
            proved[number] = position.status.all_mines - unproved
        work[number] = position.status.work
