"""Played games: the moves in a replay, and how they stand against its board.

1. Each format has one file (`_avf`, `_evf`, `_mvf`, `_rawvf`, `_rmv`), which reads its board, its
   mode (`_modes`) and its moves. The moves become one table of mouse events (`_events`). The board
   and the mode are known even if the moves are damaged. No format reads a player's name.
2. `_mouse` turns those events into clicks, which `_field` plays on the board.
3. `_game` measures the result, and `_luck` asks the solver what each click risked.
"""
