"""A number with its 95% interval, and the arithmetic that keeps the interval right."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

from msresearch.core.dealing._ensemble import EnsembleLike
from msresearch.runs._text import rounded
from msresearch.runs.results._intervals import Z
from msresearch.runs.results._source import CONFIDENCE_INTERVAL, Result, Source, combined, stated

_OPERATORS = {"*": "times", "/": "divided by", "+": "plus", "-": "minus", "**": "to the power"}


@dataclass(frozen=True, init=False, repr=False)
class Estimate(Result):
    """A number with its 95% interval, and where it came from.

    Arithmetic with a plain number, as in `100 * share`, `1 / share` or `sd ** 2`, carries the
    interval.

    Parameters
    ----------
    value, low, high
        The number and its interval; all three are equal if it is exact.
    name
        What the number is, in words.
    method, n, unit, seed, ensemble, file, given, caveat, code
        Where it came from. Each becomes the attribute of that name.
    interval, how
        For a citation: what the interval is, such as "error range"; and the method in words, such
        as "fitted by least squares to", which the number of boards follows.
    source
        All of those at once, as the `source` of another result.
    p_value
        For a difference, the two-sided p-value of its being 0.

    Examples
    --------
    >>> import msresearch as ms
    >>> print(100 * ms.Estimate(0.25, 0.24, 0.26))
    25.0 [24.0, 26.0]
    """

    value: float
    low: float
    high: float
    source: Source
    name: str = field(compare=False)
    p_value: float | None = field(default=None, compare=False)

    def __init__(
        self,
        value: float,
        low: float,
        high: float,
        *,
        name: str = "",
        method: str = "sampled",
        n: int | None = None,
        unit: str = "",
        seed: int | None = None,
        ensemble: EnsembleLike | None = None,
        file: str | os.PathLike[str] | None = None,
        given: str = "",
        caveat: str = "",
        code: str = "",
        interval: str = CONFIDENCE_INTERVAL,
        how: str = "",
        source: Source | None = None,
        p_value: float | None = None,
    ) -> None:
        words = {"unit": unit, "given": given, "caveat": caveat, "code": code, "how": how}
        if source is None:
            source = stated(
                ensemble, file, method=method, n=n, seed=seed, interval=interval, **words
            )
        elif method != "sampled" or any([ensemble, file, n, seed is not None, *words.values()]):
            raise TypeError("give either a source or its parts, such as n and seed, but not both")
        numbers = {"value": value, "low": low, "high": high, "p_value": p_value}
        vars(self).update(numbers, source=source, name=name)  # The class is frozen.

    @property
    def error(self) -> float:
        """The standard error, which is half the width of the 95% interval, divided by 1.96."""
        return (self.high - self.low) / (2 * Z)

    def upper_bound(self) -> Estimate:
        """Quote a bound, such as a ceiling on wins, by the upper end of its interval.

        Returns
        -------
        Estimate
            The same interval, with its upper end as the value. The sampled value of a bound can
            lie below what it bounds.

        Examples
        --------
        >>> import msresearch as ms
        >>> ms.Estimate(0.60, 0.59, 0.61).upper_bound().value
        0.61
        """
        source = self.source._then(".upper_bound()")
        name = self.name and f"{self.name.rstrip(',')}, quoted by the upper end of its interval,"
        return Estimate(self.high, self.low, self.high, name=name, source=source)

    def __float__(self) -> float:
        return float(self.value)

    def __mul__(self, number: float) -> Estimate:
        return self._mapped("{} * {}", number, lambda x: x * number if number else 0.0)

    def __truediv__(self, number: float) -> Estimate:
        return self._mapped("{} / {}", number, lambda x: x / number)

    def __add__(self, number: float) -> Estimate:
        return self._mapped("{} + {}", number, lambda x: x + number)

    def __sub__(self, number: float) -> Estimate:
        return self._mapped("{} - {}", number, lambda x: x - number)

    def __rsub__(self, number: float) -> Estimate:
        return self._mapped("{1} - {0}", number, lambda x: number - x)

    def __rtruediv__(self, number: float) -> Estimate:
        if self.low < 0 <= self.high or self.high == 0:
            raise ValueError(f"cannot divide by {self}: its interval reaches 0")
        return self._mapped("{1} / {0}", number, lambda x: number / x if x else number * math.inf)

    def __pow__(self, power: float) -> Estimate:
        _check_plain(power)
        is_whole = float(power).is_integer()
        if self.value < 0 and not is_whole:
            raise ValueError(f"cannot raise {self} to the power {power}: it is below 0")
        if power < 0:
            return (1 / self) ** -power
        # A root exists only from 0 up, so the part of the interval below 0 is ruled out.
        result = self._mapped("{} ** {}", power, lambda x: (x if is_whole else max(x, 0)) ** power)
        if self.low < 0 < self.high and power > 0 and power % 2 == 0:
            return replace(result, low=0.0)
        return result

    def __rpow__(self, base: float) -> Estimate:
        _check_plain(base)
        if not base > 0:
            raise ValueError(f"only a number above 0 can be raised to an estimate, not {base}")
        return self._mapped("{1} ** {0}", base, lambda x: base**x)

    def __neg__(self) -> Estimate:
        return self * -1

    __rmul__, __radd__ = __mul__, __add__

    def _mapped(self, form: str, number: Any, function: Callable[[float], float]) -> Estimate:
        _check_plain(number)
        plain = int(float(number)) if float(number).is_integer() else float(number)
        source = replace(self.source, code=self.code and f"({form.format(self.code, plain)})")
        name = self.name and _in_words(form, self.name, plain)
        ends = sorted(float(function(end)) for end in (self.low, self.high))
        return Estimate(float(function(self.value)), *ends, name=name, source=source)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def __str__(self) -> str:
        return self._numbers() + (self.caveat and f" ({self.caveat})")

    def __repr__(self) -> str:
        if self.method == "exact":
            return str(self)
        about = [self.method, self.source.label, *self.source._details()]
        if self.p_value is not None:
            about.append(f"p = {self.p_value:.2g}" if self.p_value > 1e-300 else "p < 1e-300")
        interval = self.source.interval.removesuffix(" interval")
        return f"{self._numbers()} ({interval}; {', '.join(filter(None, about))})"

    def _numbers(self) -> str:
        value, low, high = rounded(self.value, self.low, self.high)
        return f"{value} (exact)" if self.method == "exact" else f"{value} [{low}, {high}]"


def _in_words(form: str, name: str, number: float) -> str:
    """Name the result of some arithmetic, as in "100 times the share of boards"."""
    name = _as_term(name)
    if form == "{} * {}":
        return f"{number} times {name}"
    if form == "{1} / {0}" and number == 1:
        return f"the reciprocal of {name}"
    left, operator, right = form.split()
    return f"{left} {_OPERATORS[operator]} {right}".format(name, number)


def _as_term(name: str) -> str:
    """Put brackets around a name that already holds arithmetic."""
    return f"({name})" if any(f" {word} " in name for word in _OPERATORS.values()) else name


def _check_plain(number: Any) -> None:
    if not isinstance(number, Real):
        raise TypeError(
            f"an estimate combines only with a plain number, not {number!r}; for two "
            "estimates use ms.difference, or run.derive or run.ratio if they share boards"
        )


def as_estimate(given: Any, name: str) -> Estimate:
    """Return an estimate, or the one that a quantile carries."""
    estimate = getattr(given, "estimate", given)
    if not isinstance(estimate, Estimate):
        raise TypeError(
            f"{name} must be an estimate, such as run['bbbv'].mean(), not {type(given).__name__}"
        )
    return estimate


def difference(a: Estimate, b: Estimate) -> Estimate:
    """Estimate a - b, for estimates that rest on different boards. The result has a `p_value`.

    Different ensembles, or different seeds, give different boards. For two numbers of the same
    boards, `Run.derive` gives their paired difference, which is also tighter.

    Parameters
    ----------
    a, b
        Estimates. Their intervals may be lopsided: each end of the result adds in quadrature
        the two margins that point its way (Newcombe's method).

    Returns
    -------
    Estimate
        The difference, with its 95% interval and its `p_value`.

    Examples
    --------
    >>> import msresearch as ms
    >>> safe = ms.sample("expert first_click=safe", 10**6, seed=1)["bbbv"].mean()
    >>> gap = ms.difference(safe, ms.load("expert")["bbbv"].mean())
    >>> round(gap.value, 1), gap.p_value < 0.001
    (0.3, True)
    """
    a, b = as_estimate(a, "a"), as_estimate(b, "b")
    if shared := a.source._streams() & b.source._streams():
        ensemble, seed = min(shared)
        raise ValueError(
            f"both estimates rest on the same boards ({ensemble}, seed {seed}), so they are not "
            "independent; use run.derive(gap=lambda t: t.x - t.y) for a paired difference, or "
            "another seed for one of them"
        )
    value = a.value - b.value
    below = math.hypot(a.value - a.low, b.high - b.value)
    above = math.hypot(a.high - a.value, b.value - b.low)
    margin = below if value > 0 else above
    p_value = math.erfc(Z * abs(value) / margin / math.sqrt(2)) if margin else float(not value)
    name = f"{a.name} minus {_as_term(b.name)}"
    if a.name == b.name:
        name = f"the difference in {a.name}"
    terms = a.source, b.source
    source = combined(terms, f"ms.difference({a.code}, {b.code})", _terms=terms)
    if None not in (a.seed, b.seed) and a.seed != b.seed:
        label = " and ".join(f"{each.source.label} (seed {each.seed})" for each in (a, b))
        source = replace(source, _label=label)
    ends, name = (value - below, value + above), a.name and b.name and name
    return Estimate(value, *ends, name=name, source=source, p_value=p_value)
