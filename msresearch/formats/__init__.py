"""Boards in the files that players and researchers have."""
