"""What players have: files of boards, replays of games, and the scores of both.

`board_files` reads and writes boards and views, and `replays` builds on it. `_formats` chooses
among the formats of both, for the public readers in `_read` and `_read_game`, and for `scoring`.
"""
