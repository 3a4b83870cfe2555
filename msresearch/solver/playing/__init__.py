"""Guessing: strategies, whole games, advice, and a ceiling on every win rate."""
