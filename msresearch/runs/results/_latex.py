"""Tables, numbers and text in LaTeX, which pdflatex takes with no package."""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from msresearch.runs._text import capitalised, rounded
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._source import ERROR_RANGE, Source, distinct, pooled
from msresearch.runs.results._tables import Description
from msresearch.runs.results._wording import basis

# pylatexenc knows many more characters than these, but its commands for them need packages.
_NEEDS_NO_PACKAGE = "(?![«»ÐÞðþĄąĐđĘęĮįŉŊŋŲų])[ -žΑ-ω–—‘’“”…⁰-₉€←-↓−∆√∞≈≠≤≥]"

Formatter = Callable[[Any], str] | str
Formatters = Sequence[Formatter] | Mapping[Hashable, Formatter]


def to_latex(
    table: pd.DataFrame | pd.Series,
    buf: str | os.PathLike[str] | TextIO | None = None,
    *,
    columns: Sequence[Hashable] | None = None,
    header: bool | Sequence[str] = True,
    index: bool = True,
    na_rep: str = "--",
    formatters: Formatters | None = None,
    float_format: Formatter | None = None,
    bold_rows: bool = False,
    longtable: bool = False,
    decimal: str = ".",
    escape: bool | None = True,
    caption: str | tuple[str, str] | None = None,
    **options: Any,
) -> str | None:
    r"""Write a table for a paper, with each estimate rounded to its interval.

    A note below the table says what the intervals are, and which boards they rest on. A plain
    float keeps six digits. The result needs no LaTeX package, unless you ask for a long table.

    Parameters
    ----------
    table
        A DataFrame or a Series, whose cells may be estimates, numbers or text; or the result of
        `describe()`, whole or in part.
    buf
        A file or a buffer to write to.
    columns, header, index, na_rep, bold_rows, longtable, decimal, caption
        As in pandas' `DataFrame.to_latex`.
    formatters, float_format
        As in pandas. A column that they format is shown without its intervals.
    escape
        Whether all text is printed as it stands, the caption too. Pass False to write LaTeX in it.
    **options
        For pandas' `Styler.to_latex`, such as `label` or `position`.

    Returns
    -------
    str or None
        The LaTeX, unless it was written to `buf`.

    Examples
    --------
    >>> import msresearch as ms
    >>> points = ms.sweep(["beginner", "expert"], 1000, seed=1).points("bbbv")
    >>> print(ms.to_latex(points[["ensemble", "estimate"]], index=False))
    \begin{tabular}{lr}
    ...
    {}9x9/10 & $15... \pm 0.3...$ \\
    ...
    """
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise TypeError(
            f"table must be a DataFrame, not {type(table).__name__}; for a run or a sweep, pass "
            "its describe()"
        )
    table = table.to_frame() if isinstance(table, pd.Series) else table
    asked = table if columns is None else table[list(columns)]
    formats, text = (
        _formats(asked, formatters, float_format),
        _own_latex if escape is False else latex_text,
    )
    shown = asked
    if isinstance(asked, Description):
        shown = asked._with_estimates(but=formats, keep_ends=columns is not None)
    if shown.empty:
        raise ValueError("the table is empty")

    values = shown.astype(object).to_numpy()
    estimates = [x for x in map(_estimate_in, values.flat) if x is not None]
    kinds = distinct(each.source.interval for each in estimates if each.method != "exact")

    def cell(value: Any, name: Hashable) -> str:
        estimate = _estimate_in(value)
        if pd.isna(value if estimate is None else estimate.value) is True:
            return text(na_rep)
        if name in formats:
            return text(_formatted(value, formats[name]))
        if (number := _latex_of(value)) is None:
            return text(str(value))
        is_marked = len(kinds) > 1 and estimate and estimate.source.interval == ERROR_RANGE
        number = number if decimal == "." else number.replace(".", f"{{{decimal}}}")
        return number + (r"\dag{}" if is_marked else "")

    rows = [list(map(cell, row, shown.columns)) for row in values]
    titles = _titles(header, list(asked.columns), list(shown.columns))
    cells = pd.DataFrame(rows, columns=[text(each) for each in titles])
    alignment = "".join("l" if all(isinstance(x, str) for x in each) else "r" for each in values.T)
    if index:
        cells = pd.concat([_row_labels(shown.index, text, bold_rows), cells], axis="columns")
    options.setdefault("column_format", alignment.rjust(cells.shape[1], "l"))
    if longtable:
        options["environment"] = "longtable"
    if isinstance(caption, tuple):
        full, short = map(text, caption)
        options["caption"] = full, f"{{{short}}}" if "]" in short else short
    elif caption:
        options["caption"] = text(caption)

    sources = [each.source for each in estimates if each.method]
    if not sources and isinstance(table, Description) and getattr(table, "source", None):
        sources = [table.source]
    latex = _typeset(cells, header is not False, _note(kinds, sources), **options)
    if buf is None:
        return latex
    if isinstance(buf, str | os.PathLike):
        Path(buf).expanduser().write_text(latex, encoding="utf-8")
    else:
        buf.write(latex)
    return None


def _own_latex(text: str) -> str:
    """Leave a user's LaTeX alone. Text with no command or formula, such as 2.5%, is no LaTeX."""
    return text if set(text) & set("$\\") else re.sub("[%_]", r"\\\g<0>", text)


def _label(label: Hashable) -> str:
    """Write the name of a row or a column."""
    if isinstance(label, tuple):
        return " ".join(map(_label, label))
    return f"{label:.6g}" if isinstance(label, float) else str(label)


def _estimate_in(cell: Any) -> Estimate | None:
    estimate = getattr(cell, "estimate", cell)  # A quantile carries its estimate.
    return estimate if isinstance(estimate, Estimate) else None


def _latex_of(cell: Any) -> str | None:
    """Write a cell that holds an estimate or a number. For any other, give None."""
    if estimate := _estimate_in(cell):
        return latex_estimate(estimate.value, estimate.low, estimate.high)
    if isinstance(cell, bool) or not isinstance(cell, Real | Decimal):
        return None
    # A Decimal already has the right digits.
    if isinstance(cell, Integral) or (isinstance(cell, Decimal) and cell.is_finite()):
        return f"${latex_number(str(cell).lower())}$"
    is_whole = float(cell).is_integer()
    return f"${latex_number(format(float(cell), '.15g' if is_whole else '.6g'))}$"


def _note(kinds: Sequence[str], sources: list[Source]) -> str:
    """Say what the margins are, and how the numbers were found."""
    sentences = []
    if len(kinds) > 1:
        sentences.append(r"Margins are 95\% intervals, or error ranges where marked with \dag{}.")
    elif kinds:
        sentences.append(latex_text(f"Margins are {kinds[0]}s."))
    groups: dict[tuple[Any, ...], list[Source]] = {}
    for each in sources:
        groups.setdefault((each.method, each.how, each.given, each._terms), []).append(each)
    bases = distinct(
        basis(group[0] if len(set(group)) == 1 else pooled(group)) for group in groups.values()
    )
    return " ".join([*sentences, *(latex_text(f"{capitalised(each)}.") for each in bases)])


def _formats(
    table: pd.DataFrame, formatters: Formatters | None, float_format: Formatter | None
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
        return [_label(name) for name in shown]
    if len(header) == len(shown):
        return list(header)
    if len(header) != len(asked):
        raise ValueError(f"header has {len(header)} titles, but there are {len(shown)} columns")
    return [title for name, title in zip(asked, header, strict=True) if name in shown]


def _row_labels(index: pd.Index, text: Callable[[str], str], bold: bool) -> pd.DataFrame:
    """Turn an index into columns, so that its names share a line with the other titles."""
    form = r"\textbf{%s}" if bold else "%s"
    labels = index.to_frame(index=False).map(lambda label: form % text(_label(label)))
    return labels.set_axis([text(str(name or "")) for name in index.names], axis="columns")


def _typeset(cells: pd.DataFrame, has_header: bool, note: str, **options: Any) -> str:
    """Lay out cells that are already LaTeX, between plain rules and above a note."""
    if set(label := options.get("label") or "") & set("%#{}\\"):
        raise ValueError(f"a LaTeX label cannot hold %, #, braces or backslashes: {label!r}")
    is_float = any(options.get(name) for name in ("caption", "label", "position"))
    if is_float and options.get("environment") != "longtable":
        options.setdefault("position_float", "centering")

    rules = {"toprule": "hline", "bottomrule": "hline"}
    styler = cells.set_axis(range(cells.shape[1]), axis="columns").style.hide(axis="index")
    styler.format("{{}}{}", subset=[0])  # The braces shield a first [ from the line above.
    if has_header:
        first, *others = cells.columns
        titles = ["{}" + first, *others]
        styler.format_index(lambda place: titles[place], axis="columns")
        rules["midrule"] = "hline"
    else:
        styler.hide(axis="columns")
    styler.set_table_styles([{"selector": name, "props": [("", x)]} for name, x in rules.items()])
    latex = styler.to_latex(**options)

    # Inside the tabular, a long note would make the table as wide as itself.
    paragraph = f"\\par\\smallskip{{\\footnotesize\\noindent {note}\\par}}\n" if note else ""
    end = list(re.finditer(r"\\end\{(tabular|longtable)\}\n", latex))[-1].end()
    return latex[:end] + paragraph + latex[end:]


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
    if low == high:
        return f"${latex_number(rounded(value, low, high)[0])}$"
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
