"""Titles and comments. A note has a real word in it, and does not look like a row of its grid."""

import re

from msresearch.players.board_files._claims import SIZE, Claim, claims_in
from msresearch.players.board_files._labels import is_header
from msresearch.players.board_files._lines import Row, line_at
from msresearch.players.board_files._symbols import Symbols, meanings_of

TITLE_HINT = "if this is a title, start it with '# ' and a word"

_COMMENT = re.compile(r"""#$|\s*+"?(#\s++[^#\s]|//|```)""")
_LETTERS = re.compile(r"[A-Za-z]{3,}")
# A letter of another script or another encoding, 3BV, or an abbreviation such as "No. 5".
_OTHER_WORD = re.compile(r"[^\W\d\x00-\x7f]|\ufffd|\b3(BV|bv)\b|\b[A-Z][a-z]\. ")
_CAPITALISED = re.compile(r"[A-Z][a-z]")
_WORD = re.compile(r"[^\s,;|\"']+")


def is_comment(text: str) -> bool:
    """Tell whether a line starts as a comment does. A row of cells may start with # too."""
    return bool(_COMMENT.match(text))


def has_word(text: str) -> bool:
    """Tell a real word from a run of cells, such as CCCF, which has few different letters."""
    is_varied = any(len(set(word.lower())) > 2 for word in _LETTERS.findall(text))
    return is_varied or bool(_OTHER_WORD.search(text))


def is_prose(text: str) -> bool:
    """Tell whether a line is a comment, has a real word, or is a size such as 30x16/99."""
    return is_comment(text) or has_word(text) or bool(SIZE.fullmatch(text.strip(" \t,;")))


def is_note(row: Row, symbols: Symbols) -> bool:
    """Tell whether a line is prose, and cannot be read as cells or labels."""
    if not (row.cells and is_prose(row.text)) or is_header(row):
        return False
    is_known = all(meanings_of(cell, symbols) for cell in set(row.cells) - {""})
    is_name = row.text.isalpha() and row.text.istitle()  # Such as "Home".
    return not is_known or row.cells == ["#"] or (is_name and not symbols)


def check_notes(notes: list[Row], rows: list[Row]) -> None:
    """Refuse a note that could be one of a grid's rows, damaged or in unknown symbols."""
    alphabet = {cell for row in rows for cell in row.cells} if notes else set()
    for note in notes:
        if _resembles(note, rows[-1], alphabet):
            raise ValueError(
                f"line {note.line}: this could be a damaged row, or one of unknown symbols; mend "
                f"it, or say what they mean with symbols=; {TITLE_HINT}"
            )


def _resembles(note: Row, row: Row, alphabet: set[str]) -> bool:
    width, words = len(row.cells) - row.cells.count(""), _WORD.findall(note.text)
    if note.cells == ["#"]:
        return "#" in alphabet or width == 1
    if SIZE.fullmatch(" ".join(words)) or (is_comment(note.text) and row.separator != " "):
        return False
    if not row.separator and any(
        len(word) == width > 3 and set(word) <= alphabet for word in words
    ):
        return True
    pieces = words if row.separator else list(words[0])
    if 2 * sum(piece in alphabet for piece in pieces) > width:
        return True
    if note.separator != row.separator or len(pieces) != width:
        return False
    # It has the shape of a row. But no row is a comment in words, or as varied as "Beginner" is.
    if is_comment(note.text):
        return not has_word(note.text)
    return not (_CAPITALISED.match(words[0]) and len(set(pieces) - alphabet) > 3)


def without_comments(text: str) -> str:
    """Empty the comment lines, for a syntax in which no row starts with # and a space."""
    if not any(mark in text for mark in ("#", "//", "```")):
        return text
    return "\n".join("" if is_comment(line) else line for line in text.split("\n"))


def claims_around(text: str, start: int, end: int) -> list[Claim]:
    """Give what the titles above a list or a code state. Allow only comments after it."""
    claims = []
    for number, line in enumerate(text[:start].split("\n")[:-1], 1):
        if line.strip() and not is_prose(line):
            raise ValueError(f"line {number}: this is no part of the board below; {TITLE_HINT}")
        claims += claims_in(line, f"line {number}")
    for number, line in enumerate(text[end:].split("\n"), line_at(text, end)):
        if line.strip() and not is_comment(line):
            raise ValueError(
                f"line {number}: {line.strip()[:20]!r} follows the board, and this form "
                "holds one board; remove it, or put several boards in one JSON list"
            )
    return claims
