"""Ensembles, and the dealing of their boards."""
