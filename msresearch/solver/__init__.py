"""An exact solver, in four parts that each build on the one before.

`counting` counts the layouts that fit a position, `deducing` proves cells safe, `playing` guesses
when nothing is safe, and `bounding` limits what any strategy can win. The files here are what they
share, and the metrics that they offer.
"""
