"""Answers for people, from stored results."""
