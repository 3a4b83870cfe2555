"""Boards and views in the files that players and researchers have.

One reader turns text into grids of cells, and a board and a view are two meanings of a grid.
Its rule: a line or a blank that could be part of the grid is never thrown away. It is read as
cells, or the text is refused with the cause and the way to settle it.

`_read` has the public readers, and `_write` the writers. `_text` tells which syntax a text has.
A plain grid then takes four steps:

1. `_lines` splits every line into cells, and drops nothing.
2. `_grid` finds the grids among those lines, less their labels (`_axes`) and titles (`_notes`).
3. `_as_board` or `_as_view` takes the one reading (`_readings`) of its `_symbols` that fits.
4. `_blanks` refuses the grid if a blank in or around it could be one more cell.

Brackets (`_lists`), JSON records (`_records`) and other programs' files (`_programs`) show where
their cells are, and so need no step 2. URLs and ids (`_codes`) and replays (`_binary`) hold no
symbols. `_many` reads our own files quickly, and `_header` checks their seed. `_claims` has the
limits of size.
"""
