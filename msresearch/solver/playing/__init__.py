"""Guessing: strategies, whole games, and advice."""
