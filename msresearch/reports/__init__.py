"""Answers for people: scores of their boards, and citations."""
