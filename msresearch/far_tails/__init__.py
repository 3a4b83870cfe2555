"""Boards too rare for plain sampling."""
