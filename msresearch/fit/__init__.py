"""Crossings, peaks, power laws, logarithms and thresholds, fitted to estimates.

Each fit takes a table of points, such as `sweep.points("spans")`. It returns a `Fit`, or raises
`FitError` if the data cannot give one.
"""

from msresearch.fit._bootstrap import Fit, FitError
from msresearch.fit._curves import crossing, logarithm, peak, power_law
from msresearch.fit._envelope import envelope
from msresearch.fit._threshold import threshold

__all__ = ["Fit", "FitError", "crossing", "envelope", "logarithm", "peak", "power_law", "threshold"]
