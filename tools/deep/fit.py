"""Fit the network of "deep" to the described rollouts in build/deep. It needs PyTorch.

Only differences between the guesses of one position are fitted, since most of the noise and most
of the value are common to them. The weights go to build/deep/deep.csv. Those in the package are
part of the strategy and never change: a new fit would be a new strategy, with a name of its own.
"""

import csv
from pathlib import Path

import numpy as np
import torch
from torch import nn

FOLDER = Path(__file__).parents[2] / "build" / "deep"
GAMES = 5000  # Per file.
UNITS, EPOCHS, BATCH = 48, 8, 1024
RATE, DECAY = 4e-3, 0.1
REACH = 5  # A trait counts up to so many standard deviations from its mean.
SIZE = 0.05  # A typical correction is well below this.


class Network(nn.Module):
    def __init__(self, traits):
        super().__init__()
        self.mean, self.spread = traits.mean(0), traits.std(0) + 1e-4
        self.first = nn.Linear(traits.shape[1], 1 + UNITS)
        self.output = nn.Linear(UNITS, 1, bias=False)
        with torch.no_grad():
            self.first.weight[0] = 0
            self.output.weight *= 0.1

    def forward(self, traits):
        sums = self.first(((traits - self.mean) / self.spread).clamp(-REACH, REACH))
        return SIZE * (0.3 * sums[..., 0] + self.output(sums[..., 1:].relu())[..., 0])

    def rows(self, names):
        """Give the table that the package reads, in the traits' own units."""
        weights = (self.first.weight / self.spread).T.detach().double()
        constant = self.first.bias.detach() - self.mean.double() @ weights
        low, high = self.mean - REACH * self.spread, self.mean + REACH * self.spread
        output = [0.3 * SIZE, *(SIZE * self.output.weight[0].detach())]
        numbers = [[low[k], high[k], *weights[k]] for k in range(len(names))]
        numbers += [[0, 0, *constant], [0, 0, *output]]
        yield ["trait", "lowest", "highest", "sum", *(f"unit_{k + 1}" for k in range(UNITS))]
        for name, row in zip([*names, "constant", "output"], numbers, strict=True):
            yield [name, *(f"{float(number):.5g}" for number in row)]


class Rollouts:
    """The positions of some files. A place without a guess has a safety of 0."""

    def __init__(self, files):
        parts = [dict(np.load(file)) for file in files]
        self.names = parts[0]["names"].tolist()
        safety, rating = self.names.index("safety"), self.names.index("rating")
        for part in parts:
            # A rating is about the chance of surviving two moves. Scale it to one of winning.
            ratings = part["traits"][..., safety] * part["traits"][..., rating]
            part["scales"] = np.full(len(ratings), part["wins"].sum() / ratings.sum())
        self.traits, self.wins, self.draws, self.weights, self.scales = (
            torch.from_numpy(np.concatenate([part.pop(name) for part in parts], dtype=np.float32))
            for name in ("traits", "wins", "draws", "weights", "scales")
        )
        self.safeties, self.ratings = self.traits[..., safety], self.traits[..., rating]

    def values(self, network, rows):
        return self.safeties[rows] * (self.ratings[rows] + network(self.traits[rows]))

    def loss(self, network, rows):
        is_guess = self.safeties[rows] > 0
        misses = self.scales[rows, None] * self.values(network, rows) - self.wins[rows]
        misses = misses - misses.sum(1, keepdim=True) / is_guess.sum(1, keepdim=True)
        return (self.draws[rows, None] * is_guess * misses**2).mean()


def fitted(rollouts):
    torch.manual_seed(0)
    network = Network(rollouts.traits[::10][rollouts.safeties[::10] > 0])
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY)
    batches = len(rollouts.wins) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, EPOCHS * batches, pct_start=0.1, anneal_strategy="linear"
    )
    for _ in range(EPOCHS):
        for rows in torch.randperm(batches * BATCH).view(batches, BATCH):
            optimiser.zero_grad()
            rollouts.loss(network, rows).backward()
            optimiser.step()
            schedule.step()
    return network


@torch.no_grad()
def report_gain(network, files):
    """Print the points per game that the network's guesses gain over the best rated ones."""
    rollouts = Rollouts(files)
    chosen = rollouts.values(network, slice(None)).argmax(1, keepdim=True)
    gains = 100 * rollouts.weights * (rollouts.wins.gather(1, chosen)[:, 0] - rollouts.wins[:, 0])
    games = GAMES * len(files)
    print(
        f"gain {gains.sum() / games:.3f} ± {gains.norm() / games:.3f} points (one standard error)"
    )


def main():
    files = sorted(FOLDER.glob("traits_*.npz"))
    held_out = [file for file in files if file.stem.endswith("1")]
    rollouts = Rollouts([file for file in files if file not in held_out])
    print(f"{len(rollouts.wins):,} positions, {rollouts.draws.sum():,.0f} boards")
    network = fitted(rollouts)
    ensembles = {file: str(np.load(file)["ensemble"]) for file in held_out}
    for ensemble in sorted(set(ensembles.values())):
        print(ensemble, end=": ")
        report_gain(network, [file for file in held_out if ensembles[file] == ensemble])
    with (FOLDER / "deep.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(network.rows(rollouts.names))


if __name__ == "__main__":
    main()
