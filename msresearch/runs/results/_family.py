"""Many ensembles in a few words, for a result that rests on them all."""

import functools
import re
from collections.abc import Iterable
from typing import Any

from msresearch.core.dealing._ensemble import Ensemble, as_ensemble


@functools.lru_cache(maxsize=4096)
def ensembles_in(text: str) -> list[Ensemble]:
    """List the ensembles that a result names. Free text names none."""
    try:
        return [as_ensemble(each.partition(" (seed ")[0]) for each in text.split(" and ")]
    except (ValueError, TypeError):
        return []


def curve_of(text: str) -> str:
    """Say what stays the same along a curve against density: all but the number of mines.

    >>> curve_of("16x16/32 first_click=safe")
    '16x16 first_click=safe'
    """
    return re.sub(r"\b(\d+x\d+)/\d+", r"\1", text)


def family_text(texts: Iterable[str]) -> str:
    """Say what was dealt: for each way of dealing, its grids, its densities and its rules.

    >>> family_text(["16x16/32 first_click=safe", "16x16/64 first_click=safe"])
    '16x16/32 to 16x16/64 first_click=safe'
    >>> family_text(["16x16/32", "32x32/256"])
    '16x16 to 32x32 at densities 12.5% to 25%, no first-click rule'
    """
    families: dict[tuple[Any, ...], list[Ensemble]] = {}
    free_texts = []
    for text in filter(None, dict.fromkeys(texts)):
        if not (ensembles := ensembles_in(text)):
            free_texts.append(text)
        for each in ensembles:
            way = type(each.placement), each.first_click, each.no_guess, each.logic
            families.setdefault(way, []).append(each)
    return "; and ".join([*map(_one_family, families.values()), *free_texts])


def _one_family(ensembles: list[Ensemble]) -> str:
    ordered = sorted(ensembles, key=lambda each: (each.level.cells, each.level.mines, str(each)))
    first, last = ordered[0], ordered[-1]
    names = dict.fromkeys(name for each in ordered for name in each._rules())
    rules = [f"{name}={_span(_rule(first, name), _rule(last, name))}" for name in names]
    is_one_curve = all(
        each.level.shape == first.level.shape and each._rules() == first._rules()
        for each in ordered
    )
    if is_one_curve:
        return " ".join([_span(str(first.level), str(last.level)), *rules])
    grids = _span(*(f"{each.level.cols}x{each.level.rows}" for each in (first, last)))
    densities = sorted(each.level.density for each in ordered)
    percents = _span(*(f"{100 * each:.4g}%" for each in (densities[0], densities[-1])))
    if first.first_click == "none":
        rules.append("no first-click rule")
    word = "densities" if " to " in percents else "density"
    return ", ".join([f"{grids} at {word} {percents}", *rules])


def _rule(ensemble: Ensemble, name: str) -> str:
    return str(getattr(ensemble, name)).replace(", ", ",")


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
