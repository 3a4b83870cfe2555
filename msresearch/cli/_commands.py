"""What each command does. Slow imports wait until a command needs them."""

import argparse
import contextlib
import dataclasses
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msresearch as ms
from msresearch.cli import _output, _prose
from msresearch.core._boards import Boards
from msresearch.core._checks import as_int
from msresearch.core.dealing._ensemble import Ensemble, as_ensemble, read_rule
from msresearch.core.kernels.seeds import as_seed
from msresearch.runs._text import Row


def score(arguments: argparse.Namespace) -> int:
    """Measure boards and replays, and say how rare each 3BV is."""
    from msresearch.players.scoring._score import columns_of, score_each
    from msresearch.players.scoring._summary import Totals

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
    from msresearch.players._read import read_position

    view, stated = read_position(arguments.file, arguments.symbols, arguments.field)
    mines = stated if arguments.mines is None else arguments.mines
    if mines is None:
        raise ValueError(
            f"{arguments.file} does not state the total of mines; give it with --mines"
        )
    if stated not in (None, mines):
        _output.complain(f"using --mines {mines}, and not the {stated} that the file states")
    advice = ms.advise(view, mines, strategy=arguments.strategy)
    _output.print_advice(advice, arguments.json)
    if arguments.plot:
        ax = ms.plot.view(view, mines, move=advice.move, title=advice.reason)
        _output.save_figure(ax.figure, arguments.plot)
    return 0


def generate(arguments: argparse.Namespace) -> int:
    """Deal boards, as rows of * and . or into files."""
    from msresearch.players.board_files._text import could_be_one
    from msresearch.players.board_files._write import board_text

    ensemble, seed, n = _ensemble(arguments), _seed(arguments), as_int(arguments.n, "n")
    offset, boards = arguments.offset, _deal(ensemble, n, seed, arguments.offset)
    if not arguments.output:
        if arguments.one_file:
            raise ValueError("--one-file needs the file's name, with -o")
        for index, board in enumerate(boards, offset):
            if index > offset:
                print()
            if n > 1 and could_be_one(n, *board.shape):
                print(f"# board {index}")
            print(board_text(board), end="")
        return 0

    path = Path(arguments.output)
    is_array = path.suffix.lower() == ".npy"
    is_numbered = n != 1 and not (is_array or arguments.one_file)
    _refuse_to_mix(path, is_numbered)
    if is_numbered:
        _write_numbered(boards, path, offset)
    elif is_array or arguments.one_file:
        about: Row = {} if is_array else {"ensemble": ensemble, "seed": seed, "offset": offset}
        ms.write_boards(ms.generate(ensemble, n, seed=seed, offset=offset), path, **about)
    else:
        ms.write_board(next(boards), path)
    return 0


def _deal(ensemble: Ensemble, n: int, seed: int, offset: int) -> Iterator[Boards]:
    """Give boards one by one, with only a chunk of them in memory."""
    from msresearch.core.kernels.packed import chunks

    for first, stop in chunks(ensemble.level.cells, offset, offset + n):
        yield from ms.generate(ensemble, stop - first, seed=seed, offset=first)


def _refuse_to_mix(path: Path, is_numbered: bool) -> None:
    """Refuse if a file that is already there would be taken for part of the new output."""
    number = r"(-\d+)?" if is_numbered else r"-\d+"
    same_set = re.compile(re.escape(path.stem) + number + re.escape(path.suffix), re.IGNORECASE)
    if names := sorted(filter(same_set.fullmatch, os.listdir(path.parent))):
        others = f" and {len(names) - 1:,} more like it" if names[1:] else ""
        raise ValueError(
            f"the new boards would mix with {path.with_name(names[0])}{others}; "
            "remove the old files, or give -o another name"
        )


def _write_numbered(boards: Iterable[Boards], path: Path, offset: int) -> None:
    """Write each board to a new file. After a failure or an interrupt, none of them is left."""
    files = []
    try:
        for index, board in enumerate(boards, offset):
            files.append(path.with_stem(f"{path.stem}-{index}"))
            ms.write_board(board, files[-1])
    except BaseException:
        for file in files:
            with contextlib.suppress(OSError):
                file.unlink()
        raise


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
    from msresearch.study.citing._search import search

    words = " ".join(arguments.id)
    if arguments.style and not words:
        print(ms.cite(style=arguments.style))
        return 0
    found = search(ms.statistics(), words) if words else ms.statistics()
    if len(found) > 1:
        for id, description in found.description.items():
            print(f"{id}: {description.rstrip(',')}")
    elif len(found) == 1 or len(words.split()) == 1:  # For one word, cite suggests similar ids.
        print(ms.cite(found.index[0] if len(found) else words, arguments.style or "sentence"))
    else:
        raise ValueError(
            f"no statistic in the register matches {words!r}. Try fewer words; or compute it, as "
            "in ms.cite(ms.load('expert')['bbbv'].probability(high=119))"
        )
    return 0


def verify(arguments: argparse.Namespace) -> int:
    """Check stored runs: every checksum, and a block of each dealt again from its seed."""
    from msresearch.runs.store import _verification
    from msresearch.runs.store._catalogue import SHIPPED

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
