"""The scores of players' boards and games, and their summary."""
