"""Collect guesses from real games, each with what it and its rivals win when games are played on.

    python tools/deep/rollouts.py "expert first_click=safe" 1000 1100

plays 5,000 games for each seed from 1000 to 1099, and writes one file per seed to build/deep. It
passes over the seeds that are there already. fit.py then makes the weights of "deep" from them.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

import msresearch as ms
from msresearch.core.dealing._ensemble import as_ensemble
from msresearch.core.kernels.jit import filling_kernel, routine
from msresearch.core.kernels.random import mix, start_stream
from msresearch.solver._position import (
    CLEAR,
    FULL,
    UNKNOWN,
    at,
    click,
    grid_of,
    index_of,
    load_board,
    new_position,
    note,
    safe_cells_left,
)
from msresearch.solver.counting._drawing import draw_layout
from msresearch.solver.counting._graph import DONE, with_graph
from msresearch.solver.counting._paths import count_layouts, list_choices, lowest_odds
from msresearch.solver.deducing._rules import advance
from msresearch.solver.playing._chances import new_luck, survive
from msresearch.solver.playing._endgame import new_search
from msresearch.solver.playing._planning import (
    NO_CELL,
    forced_cell,
    new_plan,
    planned_cell,
    rating_of,
    shortlist,
)

FOLDER = Path(__file__).parents[2] / "build" / "deep"
GAMES = 5000
RIVALS = 6  # The guesses compared in one position.
CHOICE = np.dtype([("key", "u8"), ("cell", "i8"), ("risk", "f8"), ("perfect", "f8")])


class Guess(NamedTuple):
    """A position in which "search" cannot prove its guess the best. Cells are the solver's own."""

    board: np.ndarray
    opened: np.ndarray
    reach: float  # The chance of surviving the guesses before it.
    number: int  # 1 for the first guess of a game.
    bits: float  # The logarithm of the number of layouts, to base 2.
    cells: np.ndarray  # The candidates, from the best rated down.
    ratings: np.ndarray


class Player:
    """Plays by "search" on one shape of board, and plays on from other guesses."""

    def __init__(self, shape):
        self.position, self.luck = new_position(*shape, patience=1000), new_luck()
        self.plan = new_plan("search")
        # Games are played on by a quicker form of "search".
        self.quick_plan = self.plan._replace(
            search=new_search(600, 2**14), cells=np.empty(8, np.int64), safeties=np.empty(8)
        )
        self.memory = np.zeros(2**20, CHOICE)

    def run(self, kernel, *arguments):
        return with_graph(lambda graph: kernel(self.position, graph, *arguments))

    def guesses(self, board, start, game):
        """Yield the open guesses of one game, in which every guess is survived."""
        opened, reach, number = np.zeros_like(board), 1.0, 0
        opened[start] = True
        ratings = np.empty(len(self.plan.cells))
        while True:
            count, bits = self.run(_rate_candidates, self.plan, board, opened, ratings)
            if not count:
                return
            number, opened = number + 1, grid_of(self.position, "state") == CLEAR
            order = np.argsort(-ratings[:count].round(9), kind="stable")
            cells, safety = self.plan.cells[order], self.plan.safeties[order[0]]
            if count > 1:
                yield Guess(board, opened, reach, number, bits, cells, ratings[order])
            self.run(_take, board, opened, cells[0], self.luck, game)
            board = grid_of(self.position, "mine") == 1
            opened, reach = grid_of(self.position, "state") == CLEAR, reach * safety

    def wins(self, guess, cells, first, count):
        """Score some guesses on each of `count` boards that fit. All meet the same boards."""
        wins = np.empty((count, len(cells)))
        rules = self.quick_plan, self.luck, self.memory, guess.board, guess.opened
        self.run(_play_on, *rules, cells, first, wins)
        return wins


@routine
def count_view(position, graph, board, opened):
    """Open some cells and all that they prove, and count what is left."""
    load_board(position, board)
    for row in range(position.status.rows):
        for col in range(position.status.cols):
            index = index_of(position, row, col)
            if opened[row, col] and at(position, index).state == UNKNOWN:
                click(position, index)
    advance(position, graph, np.int64(FULL))
    count_layouts(position, graph)


@filling_kernel
def _rate_candidates(position, graph, plan, board, opened, ratings):
    """Rate the candidates. Give their number, 0 if the rest is perfect play, and the bits."""
    count_view(position, graph, board, opened)
    if not safe_cells_left(position):
        return 0, 0.0
    layouts, lowest = graph.status.layouts, lowest_odds(graph)
    bits = np.log2(layouts.real) + 480 * layouts.imag
    forced = forced_cell(position, graph, plan)
    if plan.chance[0]:
        return 0, bits
    if forced != NO_CELL:
        plan.cells[0], plan.safeties[0] = forced, 1 - note(position, forced).odds
        return 1, bits
    count, best = shortlist(position, plan, lowest), 0.0
    for candidate in range(count):
        rating = rating_of(position, graph, plan, candidate, layouts, 0.9 * best)
        ratings[candidate], best = rating if rating > 0.9 * best else 0.0, max(best, rating)
    return count, bits


@filling_kernel
def _take(position, graph, board, opened, index, luck, game):
    count_view(position, graph, board, opened)
    survive(position, graph, index, luck, game)


@filling_kernel
def _play_on(position, graph, plan, luck, memory, board, opened, cells, first, wins):
    for draw in range(len(wins)):
        game = first + draw
        for k in range(len(cells)):
            count_view(position, graph, board, opened)
            safety = 1 - _risk_of(position, graph, cells[k])
            start_stream(luck.mines, luck.key, game, 2)
            draw_layout(position, graph, luck.mines)
            survive(position, graph, cells[k], luck, game)
            wins[draw, k] = safety * _chance_to_finish(position, graph, plan, luck, memory, game)


@routine
def _chance_to_finish(position, graph, plan, luck, memory, game):
    """Score a game as the metric `chance` does. Rivals often meet again, so remember each guess.

    If a count runs out of room, `with_graph` does all the work again in a larger graph.
    """
    chance = 1.0
    while advance(position, graph, np.int64(FULL)) == DONE:
        if not safe_cells_left(position):
            return chance
        key = _key_of(position)
        known = memory[key % np.uint64(len(memory))]
        if known.key != key:
            if count_layouts(position, graph) != DONE:
                break
            known.key, known.cell = key, planned_cell(position, graph, plan)
            known.risk, known.perfect = note(position, known.cell).odds, plan.chance[0]
        if known.perfect:
            return chance * known.perfect
        chance *= 1 - known.risk
        if not survive(position, graph, known.cell, luck, game):
            break
    return np.nan


@routine
def _key_of(position):
    """Hash all that still matters of a view."""
    key = mix(np.uint64(position.status.mines + 1))
    for index in range(position.cells.size):
        cell = at(position, index)
        if cell.state == UNKNOWN:
            key += mix(np.uint64(1024 * index + 1023))
        elif cell.state == CLEAR and cell.links:
            key += mix(np.uint64(1024 * index + 1000 + cell.need))
    return key


@routine
def _risk_of(position, graph, index):
    list_choices(position, graph, 1.0)
    return note(position, index).odds


def rivals_of(guess, rng):
    """Take the two best rated guesses, and draw a few more, favouring the better rated."""
    relative = guess.ratings / guess.ratings[0]
    keys = relative + 0.012 * rng.gumbel(size=len(relative))
    keys[:2] = 3, 2
    order = np.argsort(-keys)
    return guess.cells[order[relative[order] > 0.9][:RIVALS]]


def collect(ensemble, seed):
    """Give one row per position and drawn board. Late positions are cheap, and get more boards."""
    player, rng, rows = Player(ensemble.level.shape), np.random.default_rng(seed), []
    for board in ms.generate(ensemble, GAMES, seed=seed):
        for guess in player.guesses(board, ensemble.start, rng.integers(2**62)):
            cells = rivals_of(guess, rng)
            is_first_few = guess.opened.sum() <= 4  # These few positions come up again and again.
            if len(cells) < 2 or (is_first_few and rng.random() > 0.05):
                continue
            boards = 1 if guess.bits > 250 else 3 if guess.bits > 60 else 5
            padding = 0, RIVALS - len(cells)
            for wins in player.wins(guess, cells, rng.integers(2**62), boards):
                masks = np.packbits(guess.board), np.packbits(guess.opened)
                padded = np.pad(cells, padding), np.pad(wins, padding)
                rows.append((*masks, *padded, guess.reach / boards))
    columns = map(np.array, zip(*rows, strict=True))
    return dict(zip(["boards", "opened", "cells", "wins", "weights"], columns, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ensemble", type=as_ensemble)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("end_seed", type=int)
    arguments = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    for seed in range(arguments.first_seed, arguments.end_seed):
        file = FOLDER / f"rollouts_{seed}.npz"
        if not file.exists():
            columns = collect(arguments.ensemble, seed)
            np.savez(FOLDER / f"unfinished_{seed}.npz", ensemble=str(arguments.ensemble), **columns)
            (FOLDER / f"unfinished_{seed}.npz").replace(file)
            print(f"{file.name}: {len(columns['wins']):,} rows", flush=True)


if __name__ == "__main__":
    main()
