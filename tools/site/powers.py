"""A Sphinx extension that keeps a number such as 2.74e-49 or 2.74 × 10⁻⁴⁹ on one line."""

import re
from typing import Any

from sphinx.application import Sphinx

_MARKUP = r"<(script|style|math|svg)\b.*?</\1>|<[^>]*>"
_POWER = r"(?<![\w.])\d[\d.]*(?:e[-+]\d+|\s×\s10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
_EITHER = re.compile(f"{_MARKUP}|(?P<power>{_POWER})", re.DOTALL)


def _marked(found: re.Match[str]) -> str:
    return f'<span class="power">{found[0]}</span>' if found["power"] else found[0]


def _mark_powers(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Work on the finished HTML, which also holds the tables that pandas wrote."""
    if "body" in context:
        context["body"] = _EITHER.sub(_marked, context["body"])


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _mark_powers)
