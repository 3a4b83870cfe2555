"""The table that `describe` gives, and its LaTeX, which pdflatex takes with no package."""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, ClassVar, TextIO

import pandas as pd

from msresearch.runs._text import rounded
from msresearch.runs.results._distribution import Distribution

_QUANTILES = {"median": 0.5, "2.5%": 0.025, "97.5%": 0.975, "min": 0, "max": 1}
_INTERVALS = {"mean": ["low", "high"], "sd": ["sd_low", "sd_high"]}

# pylatexenc knows many more characters than these, but its commands for them need packages.
_NEEDS_NO_PACKAGE = "(?![«»ÐÞðþĄąĐđĘęĮįŉŊŋŲų])[ -žΑ-ω–—‘’“”…⁰-₉€←-↓−∆√∞≈≠≤≥]"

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

    def __getattr__(self, name: str) -> Any:
        if name in ("code", "ensemble", "file") and name not in self.columns:
            return getattr(self.source, name)
        return super().__getattr__(name)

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
        bold_rows: bool = False,
        longtable: bool = False,
        decimal: str = ".",
        escape: bool | None = True,
        caption: str | tuple[str, str] | None = None,
        **options: Any,
    ) -> str | None:
        """Give a table that needs no LaTeX package, or write it to `buf`.

        The named options are those of `DataFrame.to_latex`. Any other, such as `label` or
        `position`, goes to `Styler.to_latex`. Means and deviations are rounded to their 95%
        intervals and shown with them, unless you give a format. A last line gives the source.

        All text is escaped, the caption too. To write your own LaTeX, pass `escape=False`.
        """
        text = str if escape is False else latex_text
        asked = list(self.columns if columns is None else columns)
        formats = _formats(self[asked], formatters, float_format)
        intervals = {
            name: ends
            for name, ends in _INTERVALS.items()
            if {name, *ends} <= set(self.columns) and name in asked and name not in formats
        }
        merged = [end for ends in intervals.values() for end in ends if columns is None]
        shown = [name for name in asked if name not in merged]

        def cell(row: Mapping[Hashable, Any], name: Any) -> str:
            value = row[name]
            if pd.isna(value):
                return text(na_rep)
            if name in formats:
                return text(_formatted(value, formats[name]))
            if isinstance(value, str):
                return text(value)
            if name in intervals:
                number = latex_estimate(value, *(row[end] for end in intervals[name]))
            else:
                number = f"${latex_number(f'{value:.12g}')}$"
            return number if decimal == "." else number.replace(".", f"{{{decimal}}}")

        rows = [[cell(row, name) for name in shown] for row in self.to_dict("records")]
        cells = pd.DataFrame(rows, columns=[text(each) for each in _titles(header, asked, shown)])
        if index:
            cells = pd.concat([_row_labels(self.index, text, bold_rows), cells], axis="columns")
        options.setdefault("column_format", ("r" * len(shown)).rjust(cells.shape[1], "l"))
        if longtable:
            options["environment"] = "longtable"
        if isinstance(caption, tuple):
            full, short = map(text, caption)
            options["caption"] = full, f"{{{short}}}" if "]" in short else short
        elif caption:
            options["caption"] = text(caption)
        source = getattr(self, "source", None)
        note = latex_text(f"95% intervals; {source.caption}") if source else ""
        return _typeset(cells, header is not False, note, buf=buf, **options)


def _formats(
    table: pd.DataFrame, formatters: Any, float_format: Formatter | None
) -> dict[Hashable, Formatter]:
    """Give the format of each column for which the user has chosen one."""
    formats = dict.fromkeys(table.select_dtypes("float"), float_format) if float_format else {}
    if formatters is None or isinstance(formatters, Mapping):
        return formats | dict(formatters or {})
    return dict(zip(table.columns, formatters, strict=True))


def _formatted(value: Any, formatter: Formatter) -> str:
    if callable(formatter):
        return str(formatter(value))
    return formatter.format(value) if "{" in formatter else formatter % value


def _titles(header: bool | Sequence[str], asked: list[Any], shown: list[Any]) -> list[str]:
    """Title the columns that are shown. A list may also name the ends of their intervals."""
    if isinstance(header, bool):
        return [" ".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in shown]
    if len(header) not in (len(asked), len(shown)):
        raise ValueError(f"header has {len(header)} titles, but there are {len(shown)} columns")
    title_of = dict(zip(asked if len(header) == len(asked) else shown, header, strict=True))
    return [title_of[name] for name in shown]


def _row_labels(index: pd.Index, text: Callable[[str], str], bold: bool) -> pd.DataFrame:
    """Turn an index into columns, so that its names share a line with the other titles."""
    form = r"\textbf{%s}" if bold else "%s"
    labels = index.to_frame(index=False).map(lambda label: form % text(str(label)))
    return labels.set_axis([text(str(name or "")) for name in index.names], axis="columns")


def _typeset(cells: pd.DataFrame, has_header: bool, note: str, **options: Any) -> str | None:
    """Lay out cells that are already LaTeX, between plain rules and above a note."""
    if set(label := options.get("label") or "") & set("%#{}\\"):
        raise ValueError(f"a LaTeX label cannot hold %, #, braces or backslashes: {label!r}")
    is_float = any(options.get(name) for name in ("caption", "label", "position"))
    if is_float and options.get("environment") != "longtable":
        options.setdefault("position_float", "centering")

    footer = rf"\multicolumn{{{cells.shape[1]}}}{{l}}{{\footnotesize {note}}} \\"
    rules = {"toprule": "hline", "bottomrule": f"hline\n{footer}" if note else "hline"}
    styler = cells.set_axis(range(cells.shape[1]), axis="columns").style.hide(axis="index")
    styler.format("{{}}{}", subset=[0])  # The braces shield a first [ from the line above.
    if has_header:
        styler.format_index(lambda place: cells.columns[place], axis="columns")
        rules["midrule"] = "hline"
    else:
        styler.hide(axis="columns")
    styler.set_table_styles([{"selector": name, "props": [("", x)]} for name, x in rules.items()])
    return styler.to_latex(**options)


def latex_text(text: str) -> str:
    """Escape text, so that LaTeX prints it as it stands. What it cannot print reads as [U+4E2D].

    >>> print(latex_text("Δ3BV, in %"))
    \\ensuremath{\\Delta}3BV, in \\%
    """
    # A blank line would end the paragraph inside a caption, and pylatexenc lets DEL through.
    return _encoder().unicode_to_latex(re.sub(r"[\s\x7f]", " ", text))


@functools.cache
def _encoder() -> Any:
    from pylatexenc import latexencode

    known = latexencode.get_builtin_uni2latex_dict()
    commands = {key: known[key] for key in known if re.match(_NEEDS_NO_PACKAGE, chr(key))}
    commands[ord("|")] = r"\textbar"  # LaTeX's default font has a dash in its place.
    return latexencode.UnicodeToLatexEncoder(
        conversion_rules=[
            latexencode.UnicodeToLatexConversionRule(latexencode.RULE_DICT, commands)
        ],
        replacement_latex_protection="braces-after-macro",
        unknown_char_policy=lambda char: f"{{[U+{ord(char):04X}]}}",
        unknown_char_warning=False,
    )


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
