"""Functions of a board."""
