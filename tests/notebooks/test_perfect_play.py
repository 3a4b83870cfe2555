"""The table of perfect play on small boards, which notebook 22 keeps in data/perfect_play.csv."""

import ast
from fractions import Fraction
from types import SimpleNamespace

import naive
import numpy as np
import pandas as pd
import pytest
from notebook_tools import ROOT, code_cells

import msresearch as ms


def definitions():
    """Give the constants and the functions of notebook 22, as far as `solve`."""
    variables = {}
    for cell in code_cells(ROOT / "notebooks" / "22_perfect_play.ipynb"):
        tree = ast.parse(cell.source)
        if "MOST_LAYOUTS =" not in cell.source:
            kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
            tree.body = [each for each in tree.body if isinstance(each, kinds)]
        exec(compile(tree, "notebook 22", "exec"), variables)
        if "solve" in variables:
            return SimpleNamespace(**variables)


small_boards = definitions()


@pytest.fixture(scope="module")
def table():
    return pd.read_csv(ROOT / "data" / "perfect_play.csv", index_col="key")


@pytest.mark.parametrize("level", ["2x2/1", "5x2/5", "3x3/2", "4x3/4"])
def test_a_stored_row_is_computed_again(table, level):
    assert small_boards.solve(level) == pytest.approx(table.loc[level].to_dict(), rel=1e-9)


def test_no_strategy_passes_perfect_play_and_no_ceiling_falls_below_it(table):
    solved = table.dropna()
    assert len(solved) > 100
    assert solved.filter(like="wins_").le(solved.wins, axis=0).all(axis=None)
    ceilings = solved[["ceiling", "ceiling_tight"]]
    assert ceilings.ge(solved.wins / solved.layouts - 1e-6, axis=0).all(axis=None)


def test_the_luck_of_safest_is_averaged_out():
    """After a safe click on 2x2/1, two guesses among equals win one time in three."""
    boards = np.array(list(naive.layouts(2, 2, 1)))
    assert small_boards.mean_wins_of_safest(boards, (0, 0)) == 3 * Fraction(1, 3)


def test_the_mean_wins_of_safest_are_those_of_its_games():
    boards = np.array(list(naive.layouts(3, 4, 4)))
    wins = pd.Series([ms.play(boards, (0, 1), seed=seed).won.sum() for seed in range(200)])
    assert abs(small_boards.mean_wins_of_safest(boards, (0, 1)) - wins.mean()) < 3 * wins.sem()
