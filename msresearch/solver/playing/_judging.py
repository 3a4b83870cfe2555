"""The strategy "deep": it rates guesses as "search" does, and then corrects the best few ratings.

The correction is a small neural network of a guess's traits, fitted to games that were played on
from each of several guesses. tools/deep/ made its weights, which are now part of the strategy.
"""

import csv
import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core.kernels.jit import inline, routine
from msresearch.solver._position import Position, note
from msresearch.solver.counting._graph import DONE, Graph
from msresearch.solver.counting._paths import count_layouts, lowest_odds
from msresearch.solver.counting._wide import Wide
from msresearch.solver.playing._guessing import TIE
from msresearch.solver.playing._planning import NO_CELL, Plan, forced_cell, rating_of, shortlist
from msresearch.solver.playing._traits import NAMES, TRAITS, Survey, describe_guesses, new_survey

WEIGHTS = Path(__file__).with_name("deep.csv")

_FINALISTS = 8
_MARGIN = 0.94  # A finalist has at least this share of the best rating.


class Network(NamedTuple):
    """A sum of traits, plus a sum of units, each a sum of traits that is kept from below 0."""

    limits: NDArray[np.float64]  # By trait: the lowest and the highest value that counts.
    weights: NDArray[np.float64]  # By trait, and last for a constant: in the sum and in each unit.
    output: NDArray[np.float64]  # The weight of the sum, and of each unit.


class Judge(NamedTuple):
    """The network, and room to judge the finalists."""

    network: Network
    survey: Survey
    cells: NDArray[np.int64]
    ratings: NDArray[np.float64]
    traits: NDArray[Any]
    values: NDArray[np.float64]  # The traits again, as rows of numbers.
    sums: NDArray[np.float64]


def new_judge(position: Position) -> Judge:
    """Make room for "deep" on one shape of board."""
    network, traits = _network(), np.zeros(_FINALISTS, TRAITS)
    finalists = np.empty(_FINALISTS, np.int64), np.empty(_FINALISTS)
    values = traits.view(np.float64).reshape(_FINALISTS, len(NAMES))
    sums = np.empty(len(network.output))
    return Judge(network, new_survey(position), *finalists, traits, values, sums)


@functools.cache
def _network() -> Network:
    with WEIGHTS.open(encoding="utf-8", newline="") as file:
        _, *lines = csv.reader(file)
    rows = {name: [float(number) for number in numbers] for name, *numbers in lines}
    table = np.array([rows[name] for name in [*NAMES, "constant", "output"]])
    return Network(table[:-2, :2].copy(), table[:-1, 2:].copy(), table[-1, 2:].copy())


@routine
def judged_cell(position: Position, graph: Graph, plan: Plan, judge: Judge) -> int:
    """After a count, choose a guess. Its odds are left in its note; the count is overwritten."""
    layouts, lowest = graph.status.layouts, lowest_odds(graph)
    index = forced_cell(position, graph, plan)
    if index != NO_CELL:
        return index
    count = _list_finalists(position, graph, plan, judge, layouts, lowest)
    if count_layouts(position, graph) != DONE:
        return NO_CELL
    for k in range(count):
        for trait in range(len(judge.values[k])):
            judge.values[k, trait] = 0
    describe_guesses(position, graph, judge.survey, judge.cells, judge.ratings, count, judge.traits)
    best, rival = 0, -np.inf
    for k in range(count):
        value = judge.ratings[k] + judge.traits[k].safety * _correction(judge, k)
        if value > rival + TIE:
            best, rival = k, value
    note(position, judge.cells[best]).odds = 1 - judge.traits[best].safety
    return int(judge.cells[best])


@inline
def _list_finalists(
    position: Position, graph: Graph, plan: Plan, judge: Judge, layouts: Wide, lowest: float
) -> int:
    """List the best rated candidates, from the highest down, and count them."""
    count, least = 0, -1.0
    for candidate in range(shortlist(position, plan, lowest)):
        rating = rating_of(position, graph, plan, candidate, layouts, least)
        if rating <= least:
            continue
        count = min(count + 1, _FINALISTS)
        place = count - 1
        while place and rating > judge.ratings[place - 1] * (1 + TIE):
            judge.cells[place] = judge.cells[place - 1]
            judge.ratings[place] = judge.ratings[place - 1]
            place -= 1
        judge.cells[place], judge.ratings[place] = plan.cells[candidate], rating
        least = max(least, _MARGIN * judge.ratings[0])
        if count == _FINALISTS:
            least = max(least, judge.ratings[count - 1] * (1 + TIE))
    while judge.ratings[count - 1] < _MARGIN * judge.ratings[0]:
        count -= 1
    return count


@inline
def _correction(judge: Judge, finalist: int) -> float:
    """Evaluate the network. Each sum runs in one order, so every machine gets the same bits."""
    (limits, weights, output), sums = judge.network, judge.sums
    for unit in range(len(sums)):
        sums[unit] = weights[len(limits), unit]
    for trait in range(len(limits)):
        value = min(max(judge.values[finalist, trait], limits[trait, 0]), limits[trait, 1])
        for unit in range(len(sums)):
            sums[unit] += value * weights[trait, unit]
    total = output[0] * sums[0]
    for unit in range(1, len(sums)):
        total += output[unit] * max(sums[unit], 0.0)
    return total
