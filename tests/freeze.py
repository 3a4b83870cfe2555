"""Freeze what a release promises, for test_promises.py to hold every later one to.

With the release checked out: python tests/freeze.py
It writes tests/releases/VERSION, which is never edited afterwards.
"""

import contextlib
import functools
import hashlib
import inspect
import io
import json
import shlex
import tempfile
from pathlib import Path

import numpy as np

import msresearch as ms
from msresearch.cli import main

RELEASES = Path(__file__).parent / "releases"

VIEW = "01??????/01??????/12??????/????????"
OPENING = "first_click=opening start=(3,3)"
ENSEMBLES = [
    "beginner",
    "expert",
    "40x25/200",
    "70x65/900",
    "5x5/24 first_click=windows start=(2,2)",
    *(f"expert first_click={rule} start=(3,4)" for rule in ("safe", "low", "opening", "windows")),
    *(f"30x16/100 placement={name}()" for name in ("PoissonDisk", "Perlin", "Spiral", "Symmetric")),
    f"expert {OPENING} no_guess=reject",
    f"30x16/130 {OPENING} no_guess=repair",
    "expert placement=Independent()",
    "expert bbbv_range=(200,None)",
]
COMMANDS = [
    "generate expert --seed 1 -n 2 --offset 5",
    "generate 9x9/10 --seed 2 --first-click opening --start 3,3 --no-guess reject",
    "sample beginner -n 1e4 --seed 1 --csv",
    "sample beginner -n 500 --seed 1 --first-click safe --metrics won,guesses --marginal --csv",
    "sample beginner -n 1e5 --seed 1 --metrics bbbv",
    "score board.txt --start 3,3",
    "score board.txt --start 3,3 --json",
    "score board.txt --csv",
    "cite expert.bbbv.mean",
    "cite expert.bbbv.at_most_60 --style latex",
    "cite beginner8.bbbv.exact_mean --style bibtex",
]


def top_row(boards):
    return (ms.clues(boards)[:, 0] == ms.MINE).sum(axis=1)


# The calls whose stores are kept. Each takes the store.
STORED = {
    "joint": lambda store: ms.sample(
        "beginner", 300, seed=1, metrics=["bbbv", "openings", "opening_sizes"], store=store
    ),
    "marginal": lambda store: ms.sample(
        "9x9/10 first_click=safe", 200, seed=2, metrics=["won", "zini"], joint=False, store=store
    ),
    "own": lambda store: ms.sample(
        "beginner", 2000, seed=3, metrics=["openings", {"=top": top_row}], store=store
    ),
    "sweep": lambda store: ms.sweep(["5x5/3", "6x5/4"], [50, 70], seed=4, store=store),
    "tails": lambda store: ms.tails(
        "5x5/3", low=2, high=12, seed=5, chains=3, steps=20_000, store=store
    ),
    "exact": lambda store: ms.exact.distribution("4x4/3", store=store),
}
UNFINISHED = {"ensemble": "8x8/10", "n": 20_000, "seed": 6, "metrics": "openings"}


def contents(result):
    """Give all that a result holds, as JSON values."""
    if isinstance(result, ms.Sweep):
        return [contents(run) for run in result]
    if isinstance(result, ms.Tails):
        return [result.to_frame().visits.tolist(), digest(result.witness(12)), [*result.crossings]]
    if isinstance(result, ms.Distribution):
        return [result.counts.index.tolist(), result.counts.tolist()]
    sums = [list(result[name].sums) for name in result if isinstance(result[name], ms.Tally)]
    tables = [table.to_numpy().tolist() for table in (result.counts, result.extremes)]
    return [str(result.ensemble), result.n, result.seed, list(result.metrics), *tables, sums]


def digest(array):
    return hashlib.sha256(np.asarray(array).astype("<i8").tobytes()).hexdigest()[:16]


def parameters(function):
    """List the public parameters, each with its kind and its default."""
    return [
        [name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for name, each in inspect.signature(function).parameters.items()
        if not name.startswith("_")
    ]


def interface():
    """Give every public name its parameters, or None if it takes none."""
    names = {}
    for prefix, module in ("", ms), ("exact.", ms.exact), ("fit.", ms.fit), ("plot.", ms.plot):
        names |= {prefix + name: getattr(module, name) for name in module.__all__}
    classes = {name: thing for name, thing in names.items() if inspect.isclass(thing)}
    # Users never construct these, so their constructors are private.
    unmade = {"Run", "Tails", "Advice", "fit.Fit", "fit.FitError", "StoreError", "WorkLimitError"}
    for name, kind in classes.items():
        names |= {f"{name}.{key}": getattr(kind, key) for key in vars(kind) if key[0] != "_"}
    return {
        name: parameters(thing) if callable(thing) and name not in unmade else None
        for name, thing in names.items()
    }


def attributes():
    """List the public attributes of each kind of result."""
    made = [call(None) for call in STORED.values()]
    made += [made[0]["opening_sizes"], made[0]["bbbv"].mean()]
    return {type(each).__name__: [x for x in dir(each) if x[0] != "_"] for each in made}


@functools.cache
def golden():
    """Digest what seeds give: boards, completed views and games."""
    values = {each: digest(ms.generate(each, 20, seed=7, offset=3)) for each in ENSEMBLES}
    view = ms.parse_view(VIEW)
    values["complete"] = digest([ms.complete(view, 8, seed=seed) for seed in range(20)])
    values["complete, safe"] = digest(ms.complete(view, 8, seed=1, safe=[(0, 7), (3, 3)]))
    boards = ms.generate("expert first_click=safe", 300, seed=8)
    for strategy, seed in ("safest", 0), ("safest", 9), ("best", 0), ("search", 0), ("deep", 0):
        games = ms.play(boards, (0, 0), strategy=strategy, seed=seed)
        values |= {f"play {strategy} {seed} {name}": digest(games[name]) for name in games}
    return values


def output_of(command):
    """Run a command beside an Expert board, and give what it prints."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        ms.write_board(ms.generate(f"expert {OPENING}", seed=1), "board.txt")
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            assert main(shlex.split(command)) == 0
    return printed.getvalue().replace(ms.__version__, "VERSION")


def interrupt_a_run(store):
    """Leave the checkpoint of UNFINISHED, as Ctrl-C does once some boards are counted."""
    import tqdm

    update = tqdm.tqdm.update

    def stop_at_last(bar, boards):
        if boards > 500:
            raise KeyboardInterrupt

    tqdm.tqdm.update = stop_at_last
    with contextlib.suppress(KeyboardInterrupt):
        ms.sample(**UNFINISHED, n_jobs=1, store=store)
    tqdm.tqdm.update = update


if __name__ == "__main__":
    folder = RELEASES / ms.__version__
    folder.mkdir()
    interrupt_a_run(folder / "store")
    promises = {
        "ids": list(ms.statistics().index),
        "figures": sorted(path.stem for path in (RELEASES.parents[1] / "figures").glob("*.png")),
        "interface": interface(),
        "attributes": attributes(),
        "golden": golden(),
        "commands": {command: output_of(command) for command in COMMANDS},
        "stored": {name: contents(call(folder / "store")) for name, call in STORED.items()},
    }
    for name, values in promises.items():
        pairs = values.items() if isinstance(values, dict) else dict.fromkeys(values).items()
        lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in pairs)
        (folder / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")
