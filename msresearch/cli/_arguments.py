"""The commands' arguments and help."""

import argparse
import re
import textwrap
from collections.abc import Callable
from typing import Any

from msresearch import __version__
from msresearch.cli import _commands
from msresearch.core._boards import COVERED, MINE
from msresearch.core.dealing._first_click import FIRST_CLICKS
from msresearch.solver._names import LOGICS, STRATEGIES


def parser() -> argparse.ArgumentParser:
    """Build the parser of every command."""
    top = argparse.ArgumentParser(
        prog="msresearch",
        description="Reference statistics of Minesweeper. Levels are a name or "
        "WIDTHxHEIGHT/MINES; cells are ROW,COL from 0.",
        epilog="Each command's --help has examples.",
    )
    top.add_argument("--version", action="version", version=f"msresearch {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for add in _add_score, _add_advise, _add_generate, _add_sample, _add_cite, _add_verify:
        add(commands)
    return top


def _command(commands: Any, run: Callable[..., int], *examples: str) -> argparse.ArgumentParser:
    lines = "\n".join(f"msresearch {run.__name__} {example}".rstrip() for example in examples)
    command: argparse.ArgumentParser = commands.add_parser(
        run.__name__,
        help=run.__doc__,
        description=run.__doc__,
        epilog="examples:\n" + textwrap.indent(lines, "  "),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.set_defaults(run=run)
    return command


def _add_score(commands: Any) -> None:
    examples = (
        "game.avf",
        "replays/ --summary",
        "replays/ --csv > scores.csv",
        "board.txt --start 3,3 --plot board.png",
    )
    score = _command(commands, _commands.score, *examples)
    score.add_argument(
        "files", nargs="+", metavar="FILE", help="a file, pattern, folder, or - for input"
    )
    score.add_argument("--start", type=_pair, metavar="ROW,COL", help="say if it needs a guess")
    _add_reading(score)
    score.add_argument("--plot", metavar="FILE", help="draw the boards, as PNG, PDF or SVG")
    score.add_argument("--summary", action="store_true", help="give only totals, by level and mode")
    form = score.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a list, one object per board")
    form.add_argument("--csv", action="store_true", help="print a table, one row per board")


def _add_advise(commands: Any) -> None:
    examples = "position.txt --mines 99", "game.mine", "- --mines 10 --json --plot advice.png"
    advise = _command(commands, _commands.advise, *examples)
    advise.add_argument("file", metavar="FILE", help="clues, with ? on covered cells; - for input")
    advise.add_argument("--mines", type=_whole, help="the total, unless the file states it")
    _add_reading(advise)
    advise.add_argument(
        "--strategy",
        choices=STRATEGIES,
        default="search",
        help="whose guess to give; by default search",
    )
    advise.add_argument("--json", action="store_true", help="print an object, with every move")
    advise.add_argument("--plot", metavar="FILE", help="draw the risks and the move")


def _add_generate(commands: Any) -> None:
    examples = (
        "expert --seed 1",
        "expert --first-click opening --start 3,3 --no-guess reject -o board.mbf",
        "20x20/60 -n 3 --placement 'Perlin(scale=8)' --bbbv-range 50,80",
    )
    generate = _command(commands, _commands.generate, *examples)
    _add_ensemble(generate, n=1)
    generate.add_argument("--offset", type=_whole, default=0, help="the first board's index")
    formats = ".txt, .json, .csv, .mbf or .npy; but for .npy, each board gets a numbered file"
    generate.add_argument("-o", "--output", metavar="FILE", help=f"write to {formats}")
    stating = "put all in one .txt or .json file, which states how they were dealt"
    generate.add_argument("--one-file", action="store_true", help=stating)


def _add_sample(commands: Any) -> None:
    examples = (
        "expert -n 1e7 --seed 1",
        "expert -n 1e4 --first-click safe --metrics won,guesses",
        "30x20/130 -n 1e9 --seed 1 --store runs --csv > counts.csv",
    )
    sample = _command(commands, _commands.sample, *examples)
    _add_ensemble(sample, n=10**5)
    sample.add_argument("--metrics", nargs="+", default=["bbbv,openings"], metavar="NAME,...")
    sample.add_argument("--marginal", action="store_true", help="count each metric alone")
    sample.add_argument("--precision", type=float, help="stop once each mean is this sure")
    _add_jobs(sample)
    sample.add_argument("--store", metavar="FOLDER", help="save the run, or load or continue it")
    sample.add_argument("--csv", action="store_true", help="print the counts, not a summary")


def _add_cite(commands: Any) -> None:
    examples = (
        "expert.bbbv.mean",
        "lattice.percolation.density --style bibtex",
        "chance of an 8",
        "--style bibtex",
        "",
    )
    cite = _command(commands, _commands.cite, *examples)
    cite.add_argument(
        "id", nargs="*", metavar="ID", help="or words to search for; without it, list every id"
    )
    styles = ["sentence", "latex", "bibtex", "code"]
    cite.add_argument("--style", choices=styles, help="with no ID, cite the software in that style")


def _add_verify(commands: Any) -> None:
    verify = _command(commands, _commands.verify, "", "my-runs/")
    default = "default: data/ in a checkout, else the copy that ships with the package"
    verify.add_argument("folder", nargs="?", metavar="FOLDER", help=default)
    _add_jobs(verify)


def _add_reading(command: argparse.ArgumentParser) -> None:
    meanings = "what symbols mean: mine, covered, safe or a clue, as in 'x=covered, =0'"
    command.add_argument("--symbols", type=_symbols, metavar="SYMBOL=MEANING,...", help=meanings)
    command.add_argument("--field", metavar="NAME", help="the field of JSON records with the grid")


def _symbols(text: str) -> dict[str, int]:
    words = {"mine": MINE, "covered": COVERED, "safe": 0} | {str(x): x for x in range(COVERED, 9)}
    pair = rf"(.+?)=({'|'.join(words)})(?:,|$)"
    if re.sub(pair, "", text) or not text:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 'x=mine,o=safe' or '.=covered, =0'")
    return {symbol.strip() or " ": words[word] for symbol, word in re.findall(pair, text)}


def _add_jobs(command: argparse.ArgumentParser) -> None:
    command.add_argument("--jobs", type=int, default=-1, help="workers (default: every core)")


def _add_ensemble(command: argparse.ArgumentParser, n: int) -> None:
    command.add_argument("level", help="beginner, intermediate, expert or WIDTHxHEIGHT/MINES")
    command.add_argument("-n", "--n", type=_whole, default=n, help=f"boards (default: {n:,})")
    command.add_argument("--seed", type=int, help="default: a fresh one, which is printed")
    command.add_argument("--first-click", choices=FIRST_CLICKS)
    command.add_argument("--start", type=_pair, metavar="ROW,COL", help="default: 0,0")
    placements = "Independent, PoissonDisk, Perlin, Spiral or Symmetric, with any (parameters)"
    command.add_argument("--placement", help=placements)
    command.add_argument("--no-guess", choices=["reject", "repair"])
    command.add_argument("--logic", choices=LOGICS, help="the strength for --no-guess")
    command.add_argument("--bbbv-range", type=_pair, metavar="LOW,HIGH")


def _whole(text: str) -> int:
    """Read 1000000, 1_000_000 or 1e6."""
    try:
        if text.replace("_", "").isdigit():
            return int(text)
        if float(text).is_integer():
            return int(float(text))
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")


def _pair(text: str) -> tuple[int, int]:
    try:
        first, second = map(int, text.strip("()").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not two numbers, such as 3,3") from None
    return first, second
