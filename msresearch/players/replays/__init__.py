"""Played games: the moves in a replay, and how they stand against its board.

1. A decoder for each format (`_avf`, `_evf`, `_mvf`, `_rawvf`, `_rmv`) turns a file into one table
   of mouse events (`_events`). `_read` chooses the decoder. None of them reads a player's name.
   Each also reads the game's mode (`_modes`), which is known even if the moves are damaged.
2. `_mouse` turns those events into clicks, which `_field` plays on the board.
3. `_game` measures the result, and `_luck` asks the solver what each click risked.
"""
