"""An exact solver, in three parts that each build on the one before.

`counting` counts the layouts that fit a position, `deducing` proves cells safe, and `playing`
guesses when nothing is safe. The files here are what they share, and the metrics that they offer.
"""
