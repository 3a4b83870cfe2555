"""Estimates and distributions, each with the record of where it came from."""
