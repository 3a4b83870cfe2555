"""A registered statistic, any other result, or the software itself, as text to cite."""

from __future__ import annotations

import ast
import builtins
import difflib
import tomllib
from dataclasses import replace
from typing import Any, NamedTuple

from msresearch import __version__
from msresearch.core._checks import as_choice
from msresearch.runs._text import capitalised, rounded, typeset
from msresearch.runs.results._estimate import Estimate
from msresearch.runs.results._latex import latex_number, latex_text
from msresearch.runs.results._source import Source
from msresearch.runs.results._wording import basis
from msresearch.runs.store import _files
from msresearch.runs.store._catalogue import SHIPPED
from msresearch.study.citing._register import statistics

STYLES = ("sentence", "latex", "bibtex", "code")

_AUTHOR, _YEAR = "The msresearch contributors", 2026
_PROJECT = SHIPPED.parent / "pyproject.toml"  # A wheel carries a copy of it, as it does of data/.


class _Statement(NamedTuple):
    """What a citation says. A whole run has no numbers, and an exact number has no interval."""

    subject: str
    numbers: tuple[float, float, float] | None
    interval: str
    basis: str
    code: str


def cite(id: Any = None, style: str = "sentence") -> str:
    """Write a number as a sentence for a paper, with its interval and its method.

    Parameters
    ----------
    id
        An id from `statistics()`; or a result of your own, such as an estimate, a quantile, a
        distribution, a run or its description. Without it, the software itself is cited.
    style
        "sentence" for plain text. "latex" for the same sentence with a `\\cite`, and "bibtex" for
        the entry that it cites. "code" for the Python expression that computes the number again.

    Returns
    -------
    str
        The citation. Its numbers are rounded to their interval.

    Examples
    --------
    >>> import msresearch as ms
    >>> print(ms.cite("expert.bbbv.over_200"))
    The share of uniform Expert boards with a 3BV over 200 is 0.0862... (95% interval ...
    >>> print(ms.cite(ms.sample("beginner", 1000, seed=1)["bbbv"].mean(), "code"))
    ms.sample('9x9/10', 1_000, seed=1, metrics='bbbv')['bbbv'].mean()
    """
    style = as_choice(style, "style", STYLES)
    if id is None:
        return _software(style)
    is_registered = isinstance(id, str)
    statement = _registered(id) if is_registered else _own(id)
    if style == "code":
        if not statement.code:
            reason = getattr(statement.code, "reason", "it rests on numbers that were given to it")
            raise ValueError(f"this result has no code: {reason}")
        return statement.code

    sentence, url = _sentence(statement, latex=style != "sentence"), address()
    if url and is_registered:
        url = f"{url.rstrip('/')}/register.html#{id}"
    if style == "sentence":
        origin = [f"msresearch {__version__}", id if is_registered else "", url]
        return f"{sentence} [{', '.join(filter(None, origin))}]."
    key = f"msresearch:{id if is_registered else _files.short_hash(sentence)}".replace("_", "-")
    if style == "latex":
        return f"{sentence}~\\cite{{{key}}}."
    statistic = f", statistic \\texttt{{{latex_text(id)}}}" if is_registered else ""
    return _bibtex(key, howpublished=f"Version {__version__}{statistic}", url=url, note=sentence)


def address() -> str:
    """Give the address of the project's site, which pyproject.toml sets once there is one."""
    project = tomllib.loads(_PROJECT.read_text(encoding="utf-8"))["project"]
    return project.get("urls", {}).get("Homepage", "")


def _software(style: str) -> str:
    if style == "code":
        raise ValueError("only a result has code: give an id of ms.statistics(), or an estimate")
    if style == "latex":
        return f"msresearch~{__version__}~\\cite{{msresearch}}"
    if style == "bibtex":
        return _bibtex("msresearch", howpublished=f"Version {__version__}", url=address())
    title = "msresearch: reference statistics of Minesweeper"
    return f"{_AUTHOR} ({_YEAR}). {title}, version {__version__}. {address()}".rstrip()


def _bibtex(key: str, **fields: str) -> str:
    title = "{msresearch}: reference statistics of {Minesweeper}"
    fields = {"author": f"{{{_AUTHOR}}}", "title": title, "year": str(_YEAR), **fields}
    lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
    return f"@misc{{{key},\n{lines}}}"


def _sentence(statement: _Statement, latex: bool) -> str:
    text = latex_text if latex else str
    if statement.numbers is None:
        return text(f"{statement.subject} were {statement.basis}")
    numbers = rounded(*statement.numbers)
    value, low, high = (f"${latex_number(x)}$" if latex else typeset(x) for x in numbers)
    interval = statement.interval and f" ({text(statement.interval)} {low} to {high})"
    return f"{text(statement.subject)} is {value}{interval}, {text(statement.basis)}"


def _own(given: Any) -> _Statement:
    result = getattr(given, "estimate", given)  # A quantile carries its estimate.
    source = getattr(result, "source", result)
    if not isinstance(source, Source):
        raise ValueError(
            f"cannot cite a {type(given).__name__}: give an id of ms.statistics(), or a result "
            "such as an estimate"
        )
    if not isinstance(result, Estimate):
        return _Statement("These results", None, "", basis(source), source.code)
    subject, numbers = result.name or "the estimate", (result.value, result.low, result.high)
    if source.given and not source._terms:
        subject = f"among boards with {source.given}, {subject}"
        source = replace(source, given="this property")
    interval = "" if source.method == "exact" else source.interval
    return _Statement(capitalised(subject), numbers, interval, basis(source), source.code)


def _registered(id: str) -> _Statement:
    table = statistics()
    if id not in table.index:
        near = difflib.get_close_matches(id.lower(), table.index, n=3, cutoff=0.5)
        near += [each for each in table.index if id in each and each not in near][:3]
        hint = f"did you mean {', '.join(near)}? " if near else ""
        raise ValueError(f"unknown statistic {id!r}; {hint}ms.statistics() lists them all")
    row = table.loc[id]
    if not row.get("basis"):
        raise ValueError(f"the register does not say how {id} was found: publish {row.notebook}")
    code = row.code
    if code and not _needs_only_the_package(code):
        code = f"# Run this at the end of notebooks/{row.notebook}, whose names it uses.\n{code}"
    numbers = row.value, row.low, row.high
    return _Statement(row.description, numbers, row["interval"], row.basis, code)


def _needs_only_the_package(code: str) -> bool:
    """Tell whether code can be run as it is, or calls a function that only its notebook defines."""
    nodes = list(ast.walk(ast.parse(code)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {"ms", *dir(builtins)}
    defined |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    defined |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return all(name.id in defined for name in names)
