"""From boards to counts."""
