"""Scores in words."""

from msresearch.core._boards import Cell
from msresearch.runs._text import Row, rounded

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
_LOST_BY = {
    "first click": "the first click hit a mine",
    "mistake": "the last click was a mistake: it was sure to hit a mine",
    "needless guess": "the fatal guess was needless",
    "forced guess": "the fatal guess was forced",
}


def describe(row: Row, start: Cell | None) -> str:
    """Write one board's score for a person."""
    lines = [
        f"{title_of(row)}: {row['cols']}x{row['rows']}, {row['mines']} mines",
        f"3BV {row['bbbv']}, openings {row['openings']}, islands {row['islands']}, "
        f"ZiNi {row['zini']}, 8-way ZiNi {row['zini:8way']}",
        *_rarity_lines(row),
    ]
    if start is not None:
        outcome = (
            "is lost: that cell is a mine"
            if row["start_is_mine"]
            else _NEEDS_GUESS[row["needs_guess"]]
        )
        lines.append(f"from {start} it {outcome}")
    if row["won"] is not None:
        lines += _game_lines(row)
    return "\n  ".join(lines)


def describe_totals(level: str, total: Row) -> str:
    """Write the games and records of one level and mode for a person."""
    games = _counted(total["games"], "game", "games")
    lines = [f"{printable(level)}: {games}, {total['wins']:,} won"]
    for name, form in [
        ("best_time", "best time {:.10g} s"),
        ("best_bbbv_per_second", "best 3BV/s {:.3f}"),
    ]:
        if total[name] is not None:
            board = {key.removeprefix(f"{name}_"): value for key, value in total.items()}
            lines.append(f"{form.format(total[name])}, in {printable(board['file'])}")
            rarity = "" if board["one_in"] is None else f"; {_rarity(board)}"
            lines.append(f"  its 3BV is {board['bbbv']}{rarity}")
    return "\n  ".join(lines)


def _rarity_lines(row: Row) -> list[str]:
    if row["percentile"] is None:
        return [printable(row["basis"])]
    percentile, low, high = rounded(
        row["percentile"], row["percentile_low"], row["percentile_high"]
    )
    percentile = f"{percentile} (95% interval {low} to {high})"
    if row["percentile_low"] > 99.999999:
        percentile = "above 99.999999"
    elif low == high:
        percentile = f"{row['percentile']:.7g}"
    return [
        f"percentile {percentile}",
        _rarity(row),
        f"based on {row['basis']}; uniform, no first-click rule",
        _RANKED[row["ranked"]],
    ]


def _game_lines(row: Row) -> list[str]:
    outcome = "won in" if row["won"] else "lost after" if row["lost_by"] else "not won after"
    first = f"{outcome} {row['time']:.10g} s"
    if not row["won"]:
        first += f", with {row['solved_bbbv']} of the 3BV cleared"
    lines = [first if row["date"] is None else f"{first}, on {row['date']:%Y-%m-%d}"]
    if row["bbbv_per_second"] is not None:
        lines.append(f"3BV/s {row['bbbv_per_second']:.3f} (3BV cleared per second)")
    if row["stnb"] is not None:
        lines[-1] += f", STNB {row['stnb']:.1f} (speed, on one scale for all ranked levels)"
    clicks = "clicks: {left} left, {right} right, {chords} chords; {effective} did useful work"
    lines += [clicks.format(**row), f"IOE {row['ioe']:.3f} (3BV cleared per click)"]
    if row["guesses"] == 0:
        lines.append("no guesses: every click after the first was proved safe")
    elif row["guesses"] is not None:
        guesses = _counted(row["guesses"], "guess", "guesses")
        lines.append(f"{guesses}, {row['needless']} needless (made while a cell was proved safe)")
        lines.append(f"survival {100 * row['survival']:.3g}% (the chance of surviving every guess)")
    if row["lost_by"]:
        lines.append(_LOST_BY[row["lost_by"]])
    return lines


def _rarity(row: Row) -> str:
    often = "fewer than one board" if row["one_in_is_bound"] else "about one board"
    return f"{often} in {_two_digits(row['one_in'])} has a 3BV this {row['side']}"


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def title_of(row: Row) -> str:
    return printable(row["file"]) + (f", board {row['board']}" if "board" in row else "")


def _two_digits(number: float) -> str:
    rough = float(f"{number:.2g}")
    return f"{rough:,.0f}" if 10 <= rough < 1e15 else f"{rough:.2g}"


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
