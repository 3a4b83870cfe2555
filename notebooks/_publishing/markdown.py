"""Keeping an author's text from being read as Markdown."""

import html
import re

# An underscore between two letters or digits is no markup, and neither is a ( on its own.
_MARKUP = re.compile(r"[\\`*\[\]|$~]|(?<=\])\(|(?<![^\W_])_|_(?![^\W_])")


def escaped(text: str) -> str:
    """Write text as one line of Markdown that shows just that text."""
    return _MARKUP.sub(r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))


def link(text: str, address: str) -> str:
    """Write a link that shows just that text."""
    return f"[{escaped(text)}]({address})"
