"""Scoring a folder of won Expert games, luck included, beside ms_toollib, which counts no luck."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ms_toollib
import numpy as np
from timing import rate

import msresearch as ms

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from replay_files import LEFT, events_of, evf

GAMES, DISTINCT = 1000, 50
MOVES_PER_CLICK = ["mv"] * 25  # Real replays are mostly movements of the mouse.


def won_game(seed):
    """Click each cell that is proved safe, one at a time; and when none is, guess luckily."""
    board = ms.generate(ms.Ensemble("expert", first_click="safe"), seed=seed)
    opened = [(0, 0)]
    while (is_left := ((view := ms.reveal(board, opened)) == ms.COVERED) & ~board).any():
        risk = np.where(is_left, ms.probabilities(view, 99), np.inf)
        opened.append(divmod(int(risk.argmin()), 30))
    gestures = [(LEFT, opened[0])] + [(MOVES_PER_CLICK + LEFT, cell) for cell in opened[1:]]
    return evf(board, events_of(*gestures), version=3)


def analyse(paths):
    for path in paths:
        video = ms_toollib.EvfVideo(str(path))
        video.parse()
        video.analyse()


def peak_megabytes(paths):
    """Run the command in a new process. On Linux, VmHWM is its own peak, and not its parent's."""
    code = (
        "import sys; from msresearch.cli import main; main(['score', '--summary', *sys.argv[1:]]);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, *paths]).split()[-1]) / 1000


def comparisons():
    games = [won_game(seed) for seed in range(DISTINCT)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{at}.evf") for at in range(GAMES)]
        for at, path in enumerate(paths):
            path.write_bytes(games[at % DISTINCT])

        some = paths[:DISTINCT]
        ours, peer = rate(lambda: ms.score(some), DISTINCT), rate(lambda: analyse(some), DISTINCT)
        yield "score of replays, with luck / EvfVideo.analyse, without", ours, peer, 0

        began = time.perf_counter()
        assert ms.score(folder).survival.notna().all()
        per_minute = 60 * GAMES / (time.perf_counter() - began)
        yield "replays scored per minute, by the wall clock / 1,000", per_minute, 1000, 1
        if sys.platform == "linux":
            few, all_ = peak_megabytes(paths[:100]), peak_megabytes(paths)
            yield "peak MB of scoring 100 replays / of scoring 1,000", few, all_, 0.95
