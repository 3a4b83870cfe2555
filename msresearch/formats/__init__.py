"""Boards and views in the files that players and researchers have.

One reader turns text into grids of cells, and a board and a view are two meanings of a grid.
Its rule: a line or a blank that could be part of the grid is never thrown away. It is read as
cells, or the text is refused with the cause and the way to settle it.

    _read       the public readers: from a path or bytes to a format
    _text       which syntax a text has

    _lines      text to rows of cells          _lists      rows in brackets
    _axes       labels of rows and columns     _records    JSON with several grids, or fields
    _notes      titles and comments            _programs   grids under a program's header
    _grid       rows to grids                  _codes      boards as URLs, game ids and hex
                                               _binary     replays, MBF and .npy
    _symbols    what a cell may mean
    _meanings   a grid as a board or a view    _many       our own files of many boards
    _blanks     blanks that could be cells     _write      the public writers
    _claims     limits, and checks of headers
"""
