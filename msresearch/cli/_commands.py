"""What each command does. Slow imports wait until a command needs them."""

import argparse
import dataclasses
import os
import sys
from pathlib import Path

import msresearch as ms
from msresearch._boards import Boards
from msresearch._checks import as_int
from msresearch._kernels.seeds import as_seed
from msresearch._text import Row
from msresearch.cli import _output, _prose
from msresearch.generation._ensemble import Ensemble, as_ensemble, read_rule


def score(arguments: argparse.Namespace) -> int:
    """Measure boards and replays, and say how rare each 3BV is."""
    from msresearch.reports._scoring import columns_of, score_each
    from msresearch.reports._summary import Totals

    errors: list[Exception] = []

    def on_error(error: Exception) -> None:
        errors.append(error)
        _output.complain(error)

    is_table = arguments.json or arguments.csv
    count, totals = 0, Totals()
    rows: list[Row] = []
    drawn: list[tuple[Boards, Row]] = []
    for board, start, row in score_each(
        arguments.files, arguments.start, arguments.symbols, arguments.field, on_error
    ):
        count += 1
        totals.add(row)
        if arguments.plot and len(drawn) < _output.MOST_DRAWN:
            drawn.append((board, row))
        if arguments.summary:
            continue
        if is_table:
            rows.append(row)
        else:
            _output.say(_prose.describe(row, start))

    levels = totals.by_level()
    if arguments.summary and not levels:
        on_error(ValueError("there is no game to sum up: none of these files has moves"))
    if arguments.summary:
        rows = [{"level": level} | total for level, total in levels.items()]
    if arguments.json:
        _output.print_json(rows)
    elif arguments.csv:
        _output.print_csv(rows, None if arguments.summary else columns_of(rows))
    elif arguments.summary or count > 1:
        for level, total in levels.items():
            print(_prose.describe_totals(level, total))
    if drawn:
        _output.draw(drawn, count, arguments.plot)
    return bool(errors)


def advise(arguments: argparse.Namespace) -> int:
    """Name the best move in a position, and the chance to win."""
    from msresearch.formats._read import read_position

    view, stated = read_position(arguments.file, arguments.symbols, arguments.field)
    mines = stated if arguments.mines is None else arguments.mines
    if mines is None:
        raise ValueError(
            f"{arguments.file} does not state the total of mines; give it with --mines"
        )
    if stated not in (None, mines):
        _output.complain(f"warning: {arguments.file} states {stated} mines, but --mines is {mines}")
    advice = ms.advise(view, mines, strategy=arguments.strategy)
    _output.print_advice(advice, arguments.json)
    if arguments.plot:
        ax = ms.plot.view(view, mines, move=advice.move, title=advice.reason)
        ax.figure.savefig(arguments.plot, bbox_inches="tight")  # type: ignore[union-attr]
    return 0


def generate(arguments: argparse.Namespace) -> int:
    """Deal boards, as rows of * and . or into files."""
    from msresearch._kernels.packed import chunks
    from msresearch.formats._write import board_text

    ensemble, seed, n = _ensemble(arguments), _seed(arguments), as_int(arguments.n, "n")
    is_array = str(arguments.output).lower().endswith(".npy")
    if is_array or arguments.one_file:
        if not arguments.output:
            raise ValueError("--one-file needs the file's name, with -o")
        dealt = {"ensemble": ensemble, "seed": seed, "offset": arguments.offset}
        about: Row = {} if is_array else dealt
        ms.write_boards(
            ms.generate(ensemble, n, seed=seed, offset=arguments.offset), arguments.output, **about
        )
        return 0
    for first, stop in chunks(ensemble.level.cells, arguments.offset, arguments.offset + n):
        boards = ms.generate(ensemble, stop - first, seed=seed, offset=first)
        for index, board in enumerate(boards, first):
            if arguments.output:
                path = Path(arguments.output)
                ms.write_board(board, path.with_stem(f"{path.stem}-{index}") if n > 1 else path)
            else:
                if index > arguments.offset:
                    print()
                if len(board) == 1 < n:  # Single rows between blank lines would read as one board.
                    print(f"# board {index}")
                print(board_text(board), end="")
    return 0


def sample(arguments: argparse.Namespace) -> int:
    """Count metrics over many boards."""
    run = ms.sample(
        _ensemble(arguments),
        arguments.n,
        seed=_seed(arguments),
        metrics=[name.strip() for name in ",".join(arguments.metrics).split(",")],
        joint=not arguments.marginal,
        precision=arguments.precision,
        n_jobs=arguments.jobs,
        store=arguments.store,
    )
    tallies = [run[name] for name in run if isinstance(run[name], ms.Tally)]
    if not arguments.csv:
        print(run, *tallies, sep="\n")
    elif not tallies:
        run.counts.to_csv(sys.stdout, index=False, lineterminator="\n")
    elif len(run.metrics) == 1:
        tallies[0].to_frame().to_csv(sys.stdout, lineterminator="\n")
    else:
        raise ValueError(f"{tallies[0].name} is a tally, with a table of its own: ask for it alone")
    return 0


def cite(arguments: argparse.Namespace) -> int:
    """Print a statistic with its uncertainty, ready to cite."""
    from msresearch.reports._search import search

    words = " ".join(arguments.id)
    found = search(ms.statistics(), words) if words else ms.statistics()
    if len(found) > 1:
        for id, description in found.description.items():
            print(f"{id}: {description}")
    elif len(found) == 1 or len(words.split()) == 1:  # For one word, cite suggests similar ids.
        print(ms.cite(found.index[0] if len(found) else words, arguments.style).rstrip("\n"))
    else:
        raise ValueError(
            f"no statistic in the register matches {words!r}. Try fewer words; or compute it, as "
            "in ms.cite(ms.load('expert')['bbbv'].probability(high=119))"
        )
    return 0


def verify(arguments: argparse.Namespace) -> int:
    """Check stored runs: every checksum, and a block of each dealt again from its seed."""
    from msresearch.store import _verification
    from msresearch.store._catalogue import SHIPPED

    in_checkout = Path("data/statistics.csv").exists() and Path("msresearch").is_dir()
    folder = Path(arguments.folder or ("data" if in_checkout else SHIPPED))
    outcomes = []
    for holds, line in _verification.verify(Path(os.path.expanduser(folder)), arguments.jobs):
        outcomes.append(holds)
        print("ok    " if holds else "FAILED", line, flush=True)
    print(f"{folder}: {outcomes.count(True)} verified, {outcomes.count(False)} failed")
    return not all(outcomes)


def _ensemble(arguments: argparse.Namespace) -> Ensemble:
    names = [field.name for field in dataclasses.fields(Ensemble)[1:]]
    rules = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if "placement" in rules:
        rules["placement"] = read_rule("placement", rules["placement"])
    return dataclasses.replace(as_ensemble(arguments.level), **rules)


def _seed(arguments: argparse.Namespace) -> int:
    seed = as_seed(arguments.seed)
    if arguments.seed is None:
        _output.complain(f"using --seed {seed}")
    return seed
