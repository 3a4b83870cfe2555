"""Non-negative floats with an unbounded exponent, for counts of layouts.

A wide number is `mantissa * BASE**exponent`, with a mantissa of 0 or in [1, BASE). It travels
as a complex (mantissa, exponent), which is merely a pair that arrays can hold. Nothing overflows
or underflows, so a count is zero only if there is nothing to count. Only IEEE sums, products and
quotients are used, so every machine gets the same bits.
"""

import numpy as np

from msresearch.core.kernels.jit import inline

Wide = complex

BASE = 2.0**480  # The product of two mantissas still fits a float.
NONE = complex(0, 0)
UNIT = complex(1, 0)

_ABOVE_ZERO = float(np.finfo(float).tiny)
_BELOW_ONE = 1 - float(np.finfo(float).epsneg)


@inline
def widen(number: float) -> Wide:
    """Make a wide number of a float that is 0, or within a factor BASE of 1."""
    return complex(number * BASE, -1.0) if 0 < number < 1 else complex(number, 0.0)


@inline
def is_zero(number: Wide) -> bool:
    return number.real == 0


@inline
def _carry(mantissa: float, exponent: float) -> Wide:
    if mantissa >= BASE:
        return complex(mantissa / BASE, exponent + 1)
    return complex(mantissa, exponent)


@inline
def times(a: Wide, b: Wide) -> Wide:
    return _carry(a.real * b.real, a.imag + b.imag)


@inline
def plus(a: Wide, b: Wide) -> Wide:
    if a.imag == b.imag:
        return _carry(a.real + b.real, a.imag)
    if is_zero(a) or (a.imag < b.imag and not is_zero(b)):
        a, b = b, a
    return _carry(a.real + b.real / BASE, a.imag) if a.imag == b.imag + 1 else a


@inline
def fraction(part: Wide, whole: Wide) -> float:
    """Divide a number by one that is no smaller, but for rounding."""
    quotient, exponent = part.real / whole.real, part.imag - whole.imag
    if is_zero(part) or exponent < -3:
        return 0.0
    for _ in range(int(-exponent)):
        quotient /= BASE
    return quotient * BASE if exponent > 0 else quotient


@inline
def chance(yes: Wide, no: Wide) -> float:
    """Find yes / (yes + no), which is 0 or 1 only if one of them is exactly zero."""
    if is_zero(yes):
        return 0.0
    if is_zero(no):
        return 1.0
    return min(max(fraction(yes, plus(yes, no)), _ABOVE_ZERO), _BELOW_ONE)
