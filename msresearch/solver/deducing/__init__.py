"""Proving cells safe or mined, and how far such proofs carry a player."""
