"""A Sphinx extension that lets the search page list the numbers of the register.

The page gets the rules and the words by which `msresearch cite` searches, so the two agree.
"""

from sphinx.application import Sphinx

import msresearch as ms
import register
import scripts
from msresearch.study.citing import _search


def setup(app: Sphinx) -> None:
    table, entries = ms.statistics(), []
    for entry in _search.index(table):
        row = table.loc[entry["id"]]
        notes = [register.interval_of(row), register.one_in_of(row)]
        shown = {"value": register.value_of(row), "notes": "; ".join(filter(None, notes))}
        shown = {name: text.replace(" × ", "\u00a0×\u00a0") for name, text in shown.items()}
        entries.append(entry | shown | {"description": row.description.rstrip(",")})
    scripts.add(app, "search", ["search.js"], RULES=_search.RULES, ENTRIES=entries)
