"""Runs of many boards: sampling them, storing their counts, and the results that those give."""
