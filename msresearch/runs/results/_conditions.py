"""The conditions that `Run.where` puts on a metric: a range, or a set of values."""

import math
from collections.abc import Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msresearch.core._boards import Integers
from msresearch.core._checks import as_bounds, as_int
from msresearch.runs.results._shares import range_text


class Between(NamedTuple):
    """The values from `low` to `high`, both included."""

    low: float
    high: float

    def holds(self, values: Integers) -> NDArray[np.bool_]:
        return (self.low <= values) & (values <= self.high)

    def in_words(self, metric: str) -> str:
        return range_text(metric, self.low, self.high)

    def code(self) -> str:
        return repr(tuple(None if math.isinf(end) else end for end in self))


class OneOf(NamedTuple):
    """Some values, in rising order."""

    values: list[int]

    def holds(self, values: Integers) -> NDArray[np.bool_]:
        return np.isin(values, self.values)

    def in_words(self, metric: str) -> str:
        return f"{metric} in {self.code()}"

    def code(self) -> str:
        return "{" + ", ".join(map(str, self.values)) + "}"


def as_condition(metric: str, given: Any) -> Between | OneOf:
    """Read one value, (low, high), or a set of values."""
    if isinstance(given, Set):
        if not given:
            raise ValueError(f"the set of values for {metric} is empty")
        return OneOf(sorted(as_int(_unbool(x), f"each value of {metric}", None) for x in given))
    if isinstance(given, list):
        raise TypeError(
            f"{metric}={given} is a list, which could mean a range or its values. Write the tuple "
            "(low, high) for a range, or a set such as {5, 20} for some values"
        )
    ends = given if isinstance(given, tuple) else (given, given)
    if len(ends) != 2 or given is None or isinstance(given, str):
        raise TypeError(
            f"{metric} must be one value, (low, high) or a set of values, not {given!r}"
        )
    return Between(*as_bounds(*map(_unbool, ends)))


def _unbool(value: Any) -> Any:
    return int(value) if isinstance(value, bool | np.bool_) else value
