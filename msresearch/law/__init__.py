"""The law of 3BV and of openings: their distributions on any uniform board, without sampling."""
