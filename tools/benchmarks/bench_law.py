"""`predict`, beside its limit of 10 ms and beside sampling to the same precision."""

from timing import rate

import msresearch as ms

LEVELS = [f"{30 + k}x20/{100 + 3 * k}" for k in range(20)]
BOARDS = 30_000  # Their standard deviation has an error of 0.4%, as the law has at worst.


def describe(distribution):
    return distribution.mean(), distribution.std(), distribution.quantile([0.025, 0.975])


def sample(level):
    return ms.sample(level, BOARDS, seed=1, metrics="bbbv", n_jobs=1)["bbbv"]


def comparisons():
    ours = rate(lambda: [describe(ms.predict(each)) for each in LEVELS], len(LEVELS))
    yield "predict, with a mean, a spread and a range / one in 10 ms", ours, 100, 1
    sampled = rate(lambda: [describe(sample(each)) for each in LEVELS], len(LEVELS))
    yield "the same / from a sample of 30,000 boards", ours, sampled, 1
