"""Reference statistics of Minesweeper.

Every study is one pipeline: an ensemble deals boards (`generate`), metrics turn boards into
integers (`measure`), and `sample` turns those into counts and estimates. `load` opens the runs
that ship with the package, and `cite` quotes their numbers.

A board is a bool array (rows, cols) that is true on mines. A cell is (row, col), from 0.
A level is "beginner", "intermediate", "expert", or WIDTHxHEIGHT/MINES.

>>> import msresearch as ms
>>> ms.bbbv([[0, 0, 1, 0]])
2
"""

import lazy_loader

__version__ = "2.0.0"

# __init__.pyi lists the public names. Each is imported on first use, so that start-up is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
