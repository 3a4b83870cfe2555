"""The table that `describe` gives, and its form for a paper."""

from __future__ import annotations

import math
import os
import unicodedata
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TextIO

import pandas as pd

from msresearch.runs._text import rounded
from msresearch.runs.results._distribution import Distribution

_QUANTILES = {"median": 0.5, "2.5%": 0.025, "97.5%": 0.975, "min": 0, "max": 1}
_INTERVALS = {"mean": ("low", "high"), "sd": ("sd_low", "sd_high")}

Formatter = Callable[[Any], str] | str


def row_of(distribution: Distribution) -> dict[str, Any]:
    """Describe one distribution."""
    mean, sd = distribution.mean(), distribution.std()
    row: dict[str, Any] = {"mean": mean.value, "low": mean.low, "high": mean.high}
    row |= {"sd": sd.value, "sd_low": sd.low, "sd_high": sd.high}
    if distribution.undecided < distribution.n:
        row |= {name: int(distribution.quantile(q)) for name, q in _QUANTILES.items()}
    if distribution.undecided:
        row["undecided"] = distribution.undecided
    return row


class Description(pd.DataFrame):
    """A DataFrame that knows its `source`, and whose `to_latex` rounds to the uncertainty."""

    _metadata: ClassVar = ["source"]

    @property
    def _constructor(self) -> type[Description]:
        return Description

    @property
    def code(self) -> str:
        """A Python expression that computes the table again."""
        return self.source.code

    def to_latex(
        self,
        buf: str | os.PathLike[str] | TextIO | None = None,
        *,
        columns: Sequence[Hashable] | None = None,
        header: bool | Sequence[str] = True,
        index: bool = True,
        na_rep: str = "--",
        formatters: Sequence[Formatter] | Mapping[Hashable, Formatter] | None = None,
        float_format: Formatter | None = None,
        sparsify: bool | None = None,
        index_names: bool = True,
        bold_rows: bool = False,
        column_format: str | None = None,
        longtable: bool | None = None,
        escape: bool | None = None,
        encoding: str | None = None,
        decimal: str = ".",
        multicolumn: bool | None = None,
        multicolumn_format: str | None = None,
        multirow: bool | None = None,
        caption: str | tuple[str, str] | None = None,
        label: str | None = None,
        position: str | None = None,
    ) -> str | None:
        """Give a table that needs no LaTeX package, or write it to `buf`.

        The options are those of pandas. Means and deviations are rounded to their 95% intervals
        and shown with them, unless you give a format. A last line gives the source.

        All text is escaped, the caption too. To write your own LaTeX, pass `escape=False`, which
        escapes nothing that you give. No cell spans others, so `multirow` means `sparsify`, and
        the `multicolumn` options have no effect.
        """
        text = str if escape is False else latex_text

        asked = list(self.columns if columns is None else columns)
        formats = _formats(self, asked, formatters, float_format)
        intervals = {
            name: ends
            for name, ends in _INTERVALS.items()
            if {name, *ends} <= set(self.columns) and name in asked and name not in formats
        }
        if columns is None:
            shown = [name for name in asked if not any(name in x for x in intervals.values())]
        else:
            shown = asked

        def cell(row: Mapping[Hashable, Any], name: Any) -> str:
            value = row[name]
            if pd.isna(value):
                return text(na_rep)
            if name in formats:
                return text(formats[name](value))
            if isinstance(value, str):
                return text(value)
            if name in intervals:
                number = latex_estimate(value, *(row[end] for end in intervals[name]))
            else:
                number = f"${latex_number(f'{value:.12g}')}$"
            return number if decimal == "." else number.replace(".", f"{{{decimal}}}")

        body = [[cell(row, name) for name in shown] for row in self.to_dict("records")]
        titles = _titles(header, asked, shown, text)
        if index:
            labels = _row_labels(self.index, text, bool(sparsify or multirow), bold_rows)
            body = [[*names, *cells] for names, cells in zip(labels, body, strict=True)]
            names = [text(str(name)) if name and index_names else "" for name in self.index.names]
            titles = [*names, *titles]

        lines = [r"\hline"]
        if header is not False:
            lines += [_line(titles), r"\hline"]
        lines += [*map(_line, body), r"\hline"]
        if source := getattr(self, "source", None):
            note = latex_text(f"95% intervals; {source.caption}")
            lines.append(rf"\multicolumn{{{len(titles)}}}{{l}}{{\footnotesize {note}}} \\")
        alignment = column_format or ("r" * len(shown)).rjust(len(titles), "l")
        heading = _heading(caption, label, text)
        table = "\n".join(_wrapped(lines, alignment, heading, position, bool(longtable))) + "\n"

        if buf is None:
            return table
        if isinstance(buf, str | os.PathLike):
            Path(buf).expanduser().write_text(table, encoding=encoding or "utf-8")
        else:
            buf.write(table)
        return None


def _formats(
    table: pd.DataFrame, asked: list[Any], formatters: Any, float_format: Formatter | None
) -> dict[Any, Callable[[Any], str]]:
    """Give the function that writes each column's cells, where the user has chosen one."""
    if missing := [name for name in asked if name not in table.columns]:
        raise KeyError(f"the table has no column {missing[0]!r}")
    formats: dict[Any, Any] = {}
    if float_format is not None:
        formats = {name: float_format for name in asked if table[name].dtype.kind == "f"}
    if isinstance(formatters, Mapping):
        formats |= formatters
    elif formatters is not None:
        formats |= dict(zip(asked, formatters, strict=True))
    return {name: _as_function(each) for name, each in formats.items()}


def _as_function(formatter: Formatter) -> Callable[[Any], str]:
    if not isinstance(formatter, str):
        return lambda value: str(formatter(value))
    if "{" in formatter:
        return formatter.format
    return lambda value: formatter % value


def _titles(
    header: bool | Sequence[str],
    asked: list[Any],
    shown: list[Any],
    text: Callable[[str], str],
) -> list[str]:
    """Title the columns that are shown. A list may also name the ends of their intervals."""
    if isinstance(header, bool):
        return [text(" ".join(map(str, _as_tuple(name)))) for name in shown]
    if len(header) not in (len(asked), len(shown)):
        raise ValueError(f"header has {len(header)} titles, but there are {len(shown)} columns")
    title_of = dict(zip(asked if len(header) == len(asked) else shown, header, strict=True))
    return [text(title_of[name]) for name in shown]


def _row_labels(
    index: pd.Index, text: Callable[[str], str], sparsify: bool, bold: bool
) -> list[list[str]]:
    rows = []
    above: tuple[Any, ...] = ()
    for key in map(_as_tuple, index):
        labels = [text(str(part)) for part in key]
        if bold:
            labels = [rf"\textbf{{{label}}}" for label in labels]
        for level in range(len(key) - 1):
            if sparsify and key[: level + 1] == above[: level + 1]:
                labels[level] = ""
        rows.append(labels)
        above = key
    return rows


def _as_tuple(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _line(cells: list[str]) -> str:
    return "{}" + " & ".join(cells) + r" \\"  # The braces shield a first [ from the line above.


def _heading(caption: Any, label: str | None, text: Callable[[str], str]) -> list[str]:
    lines = []
    if isinstance(caption, tuple):
        full, short = map(text, caption)
        lines.append(
            rf"\caption[{{{short}}}]{{{full}}}" if "]" in short else rf"\caption[{short}]{{{full}}}"
        )
    elif caption is not None:
        lines.append(rf"\caption{{{text(caption)}}}")
    if label is not None:
        if set(label) & set("%#{}\\"):
            raise ValueError(f"a LaTeX label cannot hold %, #, braces or backslashes: {label!r}")
        lines.append(rf"\label{{{label}}}")
    return lines


def _wrapped(
    lines: list[str], alignment: str, heading: list[str], position: str | None, longtable: bool
) -> list[str]:
    """Put the rows in their environment, and that in a float if it has a heading or a position."""
    if longtable:
        heading = ["".join(heading) + r" \\"] if heading else []
        return [rf"\begin{{longtable}}{{{alignment}}}", *heading, *lines, r"\end{longtable}"]
    tabular = [rf"\begin{{tabular}}{{{alignment}}}", *lines, r"\end{tabular}"]
    if not heading and position is None:
        return tabular
    placement = f"[{position}]" if position else ""
    return [rf"\begin{{table}}{placement}", r"\centering", *heading, *tabular, r"\end{table}"]


_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
} | {char: "\\" + char for char in "%&#_${}"}

_GREEK = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "ε": "varepsilon",
    "ζ": "zeta",
    "η": "eta",
    "θ": "theta",
    "ι": "iota",
    "κ": "kappa",
    "λ": "lambda",
    "μ": "mu",
    "ν": "nu",
    "ξ": "xi",
    "π": "pi",
    "ρ": "rho",
    "σ": "sigma",
    "τ": "tau",
    "υ": "upsilon",
    "φ": "varphi",
    "χ": "chi",
    "ψ": "psi",
    "ω": "omega",
}
_MATH_COMMANDS = (
    _GREEK
    | {letter: _GREEK[letter.lower()].removeprefix("var").title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
    | {"≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "∞": "infty", "∆": "Delta", "√": "surd"}
)
_KNOWN_TO_LATEX = "ßæÆœŒøØłŁ×÷±°µ·–—‘’“”…½¼¾"
_KNOWN_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030c\u0327"  # As in à, á, â, ã, ä, č and ç.


def latex_text(text: str) -> str:
    """Escape text, so that LaTeX prints it as it stands. What it cannot print reads as [U+4E2D].

    >>> print(latex_text("Δ3BV, in %"))
    \\ensuremath{\\Delta}3BV, in \\%
    """
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def latex_number(number: str) -> str:
    """Write a rounded number for LaTeX's math mode."""
    digits, _, power = number.replace("inf", r"\infty").partition("e")
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits


def latex_estimate(value: float, low: float, high: float) -> str:
    """Write a number with its margins, rounded to its interval."""
    if math.isinf(high - low):
        return rf"${latex_number(f'{value:.3g}')} \pm \infty$"
    shown, below, above = (
        latex_number(rounded(number, low, high, like=value)[0])
        for number in (value, value - low, high - value)
    )
    if low and below == shown:  # The margin would read as reaching 0.
        shown, first, last = map(latex_number, rounded(value, low, high))
        return rf"${shown}\ [{first}, {last}]$"
    if below == above:
        return rf"${shown} \pm {above}$"
    return f"${{{shown}}}^{{+{above}}}_{{-{below}}}$"


def _character(char: str) -> str:
    if char in _SPECIAL:
        return _SPECIAL[char]
    if char.isspace():  # A blank line would end the paragraph inside a caption.
        return " "
    if char in _MATH_COMMANDS:
        return rf"\ensuremath{{\{_MATH_COMMANDS[char]}}}"
    if char == "−":
        return r"\ensuremath{-}"
    if unicodedata.decomposition(char).startswith("<super>"):
        return rf"\textsuperscript{{{latex_text(unicodedata.normalize('NFKC', char))}}}"
    if (char.isascii() and char.isprintable()) or char in _KNOWN_TO_LATEX:
        return char
    parts = unicodedata.normalize("NFD", char)  # A letter, and its accents.
    if len(parts) == 2 and parts[0].isascii() and parts[1] in _KNOWN_ACCENTS and char < "ƀ":
        return char
    return f"{{[U+{ord(char):04X}]}}"
