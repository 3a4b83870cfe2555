"""Pictures. Each function takes `ax=`, draws on it, and returns it."""

from msresearch.plot._charts import color, curve, difference, distribution, estimates
from msresearch.plot._grids import board, view

__all__ = ["board", "color", "curve", "difference", "distribution", "estimates", "view"]
