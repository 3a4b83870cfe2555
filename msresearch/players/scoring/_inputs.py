"""What `score` takes: boards, files, folders, patterns, pasted text, and lists of those."""

import glob
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msresearch.core._boards import Boards, Cell, as_boards, stacked
from msresearch.core.dealing._ensemble import Ensemble
from msresearch.players._formats import SUFFIXES, parse
from msresearch.players.board_files._bytes import bytes_of, name_of
from msresearch.players.board_files._claims import BoardList
from msresearch.players.board_files._codes import TATHAM
from msresearch.players.board_files._symbols import Symbols
from msresearch.players.replays._events import Replay
from msresearch.players.replays._evf import EVFS_SUFFIX, Evf, split_evfs
from msresearch.runs._progress import progress_bar

OnError = Callable[[Exception], None]


class Found(NamedTuple):
    """One board, and where it was found."""

    board: Boards
    file: str = ""
    number: int | None = None  # In a file of several.
    start: Cell | None = None
    replay: Replay | None = None
    ensemble: Ensemble | None = None  # If its file states how it was dealt.


def find_boards(
    given: Any, symbols: Symbols | None, field: str | None, on_error: OnError
) -> Iterator[Found]:
    """Read one source at a time, under a progress bar. Hand what cannot be read to `on_error`."""
    sources: Any = _single_sources(given, on_error)
    is_lazy = isinstance(given, Iterator)
    sources = sources if is_lazy else list(sources)
    with progress_bar(0 if is_lazy else len(sources), 0, None, "files") as bar:
        for source in sources:
            try:
                yield from _read(source, symbols, field, on_error)
            except (ValueError, OSError) as error:
                on_error(error)
            bar.update()


def _single_sources(given: Any, on_error: OnError) -> Iterator[Any]:
    """Open up lists, folders and patterns."""
    is_list = isinstance(given, list | tuple) and not isinstance(given, BoardList)
    if isinstance(given, Iterator) or (is_list and not _is_grid(given)):
        for each in given:
            yield from _single_sources(each, on_error)
    elif isinstance(given, os.PathLike) or (isinstance(given, str) and not _is_pasted(given)):
        try:
            yield from map(_File, _files(os.fspath(given), on_error))
        except (ValueError, OSError) as error:
            on_error(error)
    else:
        yield given


class _File(str):
    """A name that is known to be a file's, whatever it looks like."""


def _read(
    source: Any, symbols: Symbols | None, field: str | None, on_error: OnError
) -> Iterator[Found]:
    if isinstance(source, _File):
        try:
            yield from _read_file(str(source), symbols, field, on_error)
        except ValueError as error:
            raise ValueError(f"{name_of(source)}: {error}") from None
    elif isinstance(source, str):
        yield from _each_of(parse(source, symbols, field))
    elif isinstance(source, BoardList):
        yield from _each_of(source)
    else:
        yield from map(Found, stacked(as_boards(source)))


def _read_file(
    name: str, symbols: Symbols | None, field: str | None, on_error: OnError
) -> Iterator[Found]:
    data, suffix = bytes_of(name), Path(name).suffix.lower()
    if suffix != EVFS_SUFFIX:
        yield from _each_of(parse(data, symbols, field, suffix), name)
        return
    for number, game in enumerate(split_evfs(data)):
        try:
            replay = Evf(game)
            yield Found(replay.board, name, number, replay=replay)
        except ValueError as error:
            on_error(ValueError(f"{name}, board {number}: {error}"))


def _each_of(boards: BoardList | Replay, file: str = "") -> Iterator[Found]:
    if isinstance(boards, Replay):
        yield Found(boards.board, file, replay=boards)
        return
    is_numbered = file and len(boards) > 1
    for number, (board, start) in enumerate(zip(boards, boards.starts, strict=True), boards.offset):
        yield Found(board, file, number if is_numbered else None, start, ensemble=boards.ensemble)


def _is_pasted(text: str) -> bool:
    return "\n" in text or "://" in text or bool(TATHAM.fullmatch(text))


def _is_grid(items: Any) -> bool:
    """Tell a board's own rows from a list of boards or files."""
    first = items[0] if len(items) else ()
    if isinstance(first, list | tuple):
        return bool(items) and not (first and hasattr(first[0], "__len__"))
    return not isinstance(first, str | os.PathLike) and getattr(first, "ndim", 0) < 2


def _files(name: str, on_error: OnError) -> list[str]:
    matches = [] if os.path.lexists(name) else sorted(glob.glob(name))  # Windows leaves * to us.
    if matches:
        return [file for match in matches for file in _files(match, on_error)]
    if name == "-" or not os.path.isdir(name):
        return [name]
    found = [
        str(path)
        for path in sorted(Path(name).rglob("*"))
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(name).parts)
    ]
    if not found:
        on_error(
            ValueError(f"{name}: the folder has no board files ({', '.join(sorted(SUFFIXES))})")
        )
    return found
