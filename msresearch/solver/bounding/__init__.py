"""Ceilings: numbers that no strategy's win rate can pass."""
