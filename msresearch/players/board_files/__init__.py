"""Boards and views in the files that players and researchers have.

The reader knows a closed list of forms, which docs/board-files.md gives. It checks what it has
read, and refuses anything else with the line and the cure. It never warns of a doubtful grid.

`_write` has the writers. `_text` tells which form a text has. A plain grid then takes four steps:

1. `_lines` splits every line into cells.
2. `_grid` gathers the rows into grids. Any other line is empty, one of `_notes`, or `_labels`.
3. `_readings` takes the one meaning of the `_symbols` that fits the clues and the `_claims`.
4. `_doubts` refuses the grid if its blanks could be cells, or its edges a frame.

Brackets (`_lists`), JSON records (`_records`) and other programs' files (`_programs`) show where
their cells are, and so need no step 2. URLs and ids (`_codes`) and binary files (`_mbf`, `_npy`)
hold no symbols. `_many` reads our own files quickly, and `_header` checks what they state.
"""
