"""The code of a fit, which builds its table of points with nothing but `ms`."""

from collections.abc import Mapping
from typing import Any

from msresearch.core._naming import code_from
from msresearch.runs.results._sweep import Points, sweep_code


def fit_code(
    function: str, points: Points, options: Mapping[str, Any], sizes: list[float] | None = None
) -> str:
    """Write the call that fits these points again, or "" if no text can."""
    codes = [each.code for each in points.estimates]
    table = _as_sweep(points)
    if not table:
        columns = f"'x': {points.x.tolist()}, 'estimate': [{', '.join(codes)}]"
        table, options = f"__import__('pandas').DataFrame({{{columns}}})", {"x": "x", **options}
    if sizes:
        table, options = f"{table}.assign(size={sizes})", {**options, "sizes": "size"}
    arguments = [table, *(f"{name}={value!r}" for name, value in options.items())]
    return code_from(codes, _without_repeats(f"ms.fit.{function}({', '.join(arguments)})", points))


def _as_sweep(points: Points) -> str:
    """Write the points of a sweep, if these are the means of one metric against density."""
    calls = [call for each in points.estimates for call in each.source._calls]
    means = [f"{call.code}[{call.metrics}].mean()" for call in calls]
    requests = {(call.seed, call.metrics) for call in calls}
    if (
        len(requests) != 1
        or means != [each.code for each in points.estimates]
        or [call.ensemble.level.density for call in calls] != points.x.tolist()
    ):
        return ""
    ((seed, metric),) = requests
    return f"{sweep_code(calls, seed, metric)}.points({metric})"


def _without_repeats(code: str, points: Points) -> str:
    """Name each run that several points rest on, so that it is computed only once."""
    calls = [call.code for each in points.estimates for call in each.source._calls]
    repeated = [call for call in dict.fromkeys(calls) if call and calls.count(call) > 1]
    for number, call in enumerate(repeated):
        before, found, after = code.partition(call)
        if found:  # A sweep has no such call.
            code = f"{before}(run{number} := {call}){after.replace(call, f'run{number}')}"
    return code
