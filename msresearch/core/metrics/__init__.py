"""Functions of a board: 3BV and the other counts, and the metrics that ask for them by name."""
