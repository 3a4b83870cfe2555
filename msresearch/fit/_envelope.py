"""One estimate from several ways to fit the same number."""

import math
import statistics

from msresearch.runs.results._estimate import Estimate, as_estimate
from msresearch.runs.results._source import Source, combined, distinct


def envelope(*fits: Estimate) -> Estimate:
    """Join several estimates of one number, so that any gap between them counts as error.

    Parameters
    ----------
    *fits
        Two or more, such as fits of different models or windows. They may share boards.

    Returns
    -------
    Estimate
        The mean of their values, with an interval from their lowest end to their highest. It
        holds the truth whenever one of theirs does, so more fits never make it narrower.

    Examples
    --------
    >>> import msresearch as ms
    >>> print(ms.fit.envelope(ms.Estimate(10, 8, 12), ms.Estimate(14, 13, 15)))
    12.0 [8.0, 15.0]
    """
    estimates = [as_estimate(each, "each fit") for each in fits]
    if len(estimates) < 2:
        raise ValueError(f"an envelope needs at least 2 fits, not {len(estimates)}")
    if any(math.isnan(end) for each in estimates for end in (each.value, each.low, each.high)):
        raise ValueError("one of the fits has no value, so there is no envelope")

    code = f"ms.fit.envelope({', '.join(each.code for each in estimates)})"
    sources = [each.source for each in estimates]
    label = "; and ".join(distinct(each.label for each in sources))
    about = {
        "method": "fitted",
        "how": "averaged over several fits, with an interval that covers them all, from",
    }
    return Estimate(
        statistics.fmean(each.value for each in estimates),
        min(each.low for each in estimates),
        max(each.high for each in estimates),
        name=" or ".join(distinct(each.name for each in estimates)),
        source=combined(sources, code, n=_distinct_boards(sources), _label=label, **about),
    )


def _distinct_boards(sources: list[Source]) -> int | None:
    """Count no board twice: of fits that share any boards, only the largest counts."""
    total, seen = 0, set[object]()
    for each in sorted(sources, key=lambda each: each.n or 0, reverse=True):
        if each.method != "exact" and seen.isdisjoint(each._streams()):
            total += each.n or 0
        seen |= each._streams()
    return total or None
