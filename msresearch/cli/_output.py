"""Printing: messages, JSON, CSV and pictures."""

import io
import json
import math
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

import msresearch as ms
from msresearch.cli._prose import printable, title_of
from msresearch.core._boards import Boards
from msresearch.runs._text import Row, csv_text
from msresearch.runs.store._replace import replace_file

MOST_DRAWN = 12


def complain(message: object) -> None:
    """Print one line on standard error."""
    if isinstance(message, OSError) and message.filename:
        message = f"{message.filename}: {message.strerror}"
    say(f"msresearch: {printable(str(message))}", sys.stderr)


def say(text: str, file: TextIO | None = None) -> None:
    """Print at once, above any progress bar."""
    from tqdm import tqdm

    with tqdm.external_write_mode(file):
        print(text, file=file, flush=True)


def print_advice(advice: Any, as_json: bool) -> None:
    """Print the move and its reason, and what speaks for the leading moves; or all as JSON."""
    if as_json:
        win = {"win": advice.win and float(advice.win), "win_exact": advice.win and str(advice.win)}
        tables = {"moves": _records(advice.moves), "why": _records(advice.why)}
        print(json.dumps({"move": advice.move, "reason": advice.reason, **win, **tables}))
        return
    print(advice)
    if advice.move:
        leading = advice.why.drop(columns="fifty_fifty").dropna(axis="columns", how="all")
        print(leading.to_string(index=False, float_format="{:.1%}".format, na_rep="unknown"))
        for move in advice.why.itertuples():
            if move.fifty_fifty:
                print(f"({move.row}, {move.col}) {move.fifty_fifty}.")


def _records(table: Any) -> list[Row]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def print_json(rows: Sequence[Row]) -> None:
    """Print strict JSON, in which a bound at infinity is null."""
    finite = [{key: None if x == math.inf else x for key, x in row.items()} for row in rows]
    print(json.dumps(finite, indent=2, allow_nan=False, default=datetime.isoformat))


def print_csv(rows: Sequence[Row], names: list[str] | None) -> None:
    """Print a table in which a file's name stays text. The columns default to those of the rows."""
    import pandas as pd

    if not rows:
        return
    marked = [{k: csv_text(x) if isinstance(x, str) else x for k, x in row.items()} for row in rows]
    table = pd.DataFrame(marked, columns=names, dtype=object)  # Integers stay so beside a gap.
    # Only the characters of the line end are quoted in a name, so both are asked for.
    print(table.to_csv(index=False, lineterminator="\r\n").replace("\r\n", "\n"), end="")


def draw(scored: Sequence[tuple[Boards, Row]], total: int, path: str) -> None:
    """Save the boards in one picture."""
    from matplotlib.figure import Figure

    across = math.ceil(math.sqrt(len(scored)))
    down = math.ceil(len(scored) / across)
    figure = Figure(figsize=(8 * across, 5 * down), layout="constrained")
    for place, (board, row) in enumerate(scored, 1):
        title = f"{title_of(row)}: 3BV {row['bbbv']}, ZiNi {row['zini']}"
        ms.plot.board(board, title=title, ax=figure.add_subplot(down, across, place))
    save_figure(figure, path)
    if total > len(scored):
        complain(f"{path} shows the first {len(scored)} of {total} boards")


def save_figure(figure: Any, path: str) -> None:
    """Draw the whole picture before it replaces a file. A name without a suffix gets .png."""
    file = Path(path if Path(path).suffix else f"{path}.png")
    figure.savefig(picture := io.BytesIO(), format=file.suffix[1:], bbox_inches="tight")
    replace_file(file.resolve(), picture.getvalue())
