"""Measure what each kind of guess by "search" gives up against a much deeper search, on Expert.

In a position from a real game, the six best rated guesses are each played on, on many boards. One
half of those boards chooses a guess, and the other half measures its lead over the guess of
"search". Noise can only hide a lead, so the losses are lower bounds.

Each position's loss is added to build/deep/losses.csv as it is found, and a new run goes on there.
All of it takes about 35 minutes. The errors that it prints are standard errors.
"""

import itertools

import numpy as np
import pandas as pd
from rollouts import FOLDER, RIVALS, Player

import msresearch as ms

ENSEMBLE, SEED, GAMES = ms.Ensemble("expert", first_click="safe"), 105, 20_000
POSITIONS = 240  # Of each kind.
BOARDS = {"first few": 2000, "middle": 3000, "near the end": 4000}  # Later games are shorter.


def kind_of(guess):
    """Sort a guess by the layouts that fit. A new Expert board has about 2**348."""
    return "first few" if guess.bits > 300 else "middle" if guess.bits > 30 else "near the end"


def loss_of(player, guess, first):
    cells = guess.cells[guess.ratings > 0][:RIVALS]
    halves = np.split(player.wins(guess, cells, first, BOARDS[kind_of(guess)]), 2)
    means = [half.mean(axis=0) for half in halves]
    leads = [other[one.argmax()] - other[0] for one, other in itertools.permutations(means)]
    return np.mean(leads)


def main():
    player, rng = Player(ENSEMBLE.level.shape), np.random.default_rng(SEED)
    guesses = {kind: [] for kind in BOARDS}
    for game, board in enumerate(ms.generate(ENSEMBLE, GAMES, seed=SEED)):
        for guess in player.guesses(board, ENSEMBLE.start, game):
            if rng.random() < guess.reach:  # A real game would have come this far.
                guesses[kind_of(guess)].append(guess)

    file = FOLDER / "losses.csv"
    FOLDER.mkdir(parents=True, exist_ok=True)
    rows = pd.read_csv(file).to_numpy().tolist() if file.exists() else []
    wanted = [(kind, number) for number in range(POSITIONS) for kind in BOARDS]
    for kind, number in wanted[len(rows) :]:
        guess = guesses[kind][number * (len(guesses[kind]) // POSITIONS)]
        rows.append([kind, 100 * loss_of(player, guess, len(rows) * 10**6)])
        pd.DataFrame(rows, columns=["kind", "points"]).to_csv(file, index=False)

    table = pd.read_csv(file).groupby("kind", sort=False).points.agg(per_guess="mean", error="sem")
    table["guesses_per_game"] = [len(guesses[kind]) / GAMES for kind in table.index]
    table["per_game"] = table.per_guess * table.guesses_per_game
    table["error_per_game"] = table.error * table.guesses_per_game
    print(table.round(3))


if __name__ == "__main__":
    main()
