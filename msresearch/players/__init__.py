"""What players have: files of boards, replays of games, and the scores of both."""
