"""Scores as prose, JSON, CSV and pictures."""

import csv
import io
import json
import math
import sys
from collections.abc import Sequence
from typing import Any

import msresearch as ms
from msresearch._boards import Boards, Cell
from msresearch._text import Row, csv_text, rounded

MOST_DRAWN = 12
_MOST_LISTED = 8

_RANKED = {
    True: "rankings would accept this 3BV",
    False: "rankings would refuse it: the 3BV is below their minimum",
    None: "rankings take only 8x8/10, 16x16/40 and 30x16/99",
}
_NEEDS_GUESS = {
    True: "needs a guess",
    False: "needs no guess",
    None: "is undecided: the solver passed its work limit",
}


def complain(message: object) -> None:
    """Print one line on standard error."""
    if isinstance(message, OSError) and message.filename:
        message = f"{message.filename}: {message.strerror}"
    print(f"msresearch: {_printable(str(message))}", file=sys.stderr)


def describe(row: Row, start: Cell | None) -> str:
    """Write one board's score for a person."""
    percentile, low, high = rounded(
        row["percentile"], row["percentile_low"], row["percentile_high"]
    )
    percentile = f"{percentile} (95% interval {low} to {high})"
    if row["percentile_low"] > 99.999999:
        percentile = "above 99.999999"
    elif low == high:
        percentile = f"{row['percentile']:.7g}"
    often = "fewer than one board" if row["one_in_is_bound"] else "about one board"
    lines = [
        f"{_title(row)}: {row['cols']}x{row['rows']}, {row['mines']} mines",
        "3BV {bbbv}, openings {openings}, islands {islands}, ZiNi {zini}".format(**row),
        f"8-way ZiNi {row['zini:8way']}",
        f"percentile {percentile}",
        f"{often} in {_two_digits(row['one_in'])} has a 3BV this {row['side']}",
        f"based on {row['basis']}; uniform, no first-click rule",
        _RANKED[row["ranked"]],
    ]
    if start is not None:
        outcome = (
            "is lost: that cell is a mine"
            if row["start_is_mine"]
            else _NEEDS_GUESS[row["needs_guess"]]
        )
        lines.append(f"from {start} it {outcome}")
    return "\n  ".join(lines)


def print_advice(advice: Any, as_json: bool) -> None:
    """Print the move and its reason, with the leading moves; or all of it as JSON."""
    if as_json:
        win = {"win": advice.win and float(advice.win), "win_exact": advice.win and str(advice.win)}
        moves = advice.moves.astype(object).where(advice.moves.notna(), None).to_dict("records")
        print(json.dumps({"move": advice.move, "reason": advice.reason, **win, "moves": moves}))
        return
    print(advice)
    if advice.move:
        leading = advice.moves.head(_MOST_LISTED).dropna(axis="columns", how="all")
        print(leading.to_string(index=False, float_format="{:.1%}".format, na_rep="unknown"))


def print_json(rows: Sequence[Row]) -> None:
    """Print strict JSON, in which a bound at infinity is null."""
    finite = [{key: None if x == math.inf else x for key, x in row.items()} for row in rows]
    print(json.dumps(finite, indent=2, allow_nan=False))


def print_csv(rows: Sequence[Row]) -> None:
    """Print a table in which a file's name is always text."""
    if not rows:
        return
    names = list(dict.fromkeys(name for row in rows for name in row))
    marked = [map((row | {"file": csv_text(row["file"])}).get, names) for row in rows]
    for cells in [names, *marked]:
        # csv quotes only the line ends of its own terminator, so it is given both and then cut.
        csv.writer(line := io.StringIO(), lineterminator="\r\n").writerow(cells)
        print(line.getvalue()[:-2])


def draw(scored: Sequence[tuple[Boards, Row]], total: int, path: str) -> None:
    """Save the boards in one picture."""
    from matplotlib.figure import Figure

    across = math.ceil(math.sqrt(len(scored)))
    down = math.ceil(len(scored) / across)
    figure = Figure(figsize=(8 * across, 5 * down), layout="constrained")
    for place, (board, row) in enumerate(scored, 1):
        title = f"{_title(row)}: 3BV {row['bbbv']}, ZiNi {row['zini']}"
        ms.plot.board(board, title=title, ax=figure.add_subplot(down, across, place))
    figure.savefig(path, bbox_inches="tight")
    if total > len(scored):
        complain(f"{path} shows the first {len(scored)} of {total} boards")


def _title(row: Row) -> str:
    return _printable(row["file"]) + (f", board {row['board']}" if "board" in row else "")


def _two_digits(number: float) -> str:
    rough = float(f"{number:.2g}")
    return f"{rough:,.0f}" if 10 <= rough < 1e15 else f"{rough:.2g}"


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
