"""A Sphinx extension that shows each published figure with its title and caption as text.

Both are drawn into the figure's PNG, where a phone makes them too small to read. So a page shows
only the panels, and the text follows them.
"""

import functools
import html
import re
from pathlib import Path

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx

import sources

_GALLERY = "figures/index"  # It has the title as a heading, and the caption as a paragraph.


@functools.cache
def _texts() -> dict[str, list[str]]:
    """Give the title and the caption of each figure as plain text, by the name of its PNG."""
    return {
        f"{name}.png": [
            html.unescape(re.sub(r"\\(.)", r"\1", part)).strip()
            for part in markdown.removeprefix("**").split(".**", 1)
        ]
        for entry in sources.published().values()
        for name, markdown in entry["figures"].items()
    }


def _crop_to_panels(app: Sphinx) -> None:
    """Crop the copies that pages show. The files that they offer for download stay whole."""
    for file in _texts():
        with Image.open(sources.ROOT / "figures" / file) as png:
            above, below = (int(png.info.get(f"{x} height", 0)) for x in ("Title", "Caption"))
            panels = png.crop((0, above, png.width, png.height - below))
        panels.save(app.srcdir / "figures" / file)


def _add_captions(app: Sphinx, page: nodes.document) -> None:
    for image in list(page.findall(nodes.image)):
        if texts := _texts().get(Path(image["uri"]).name):
            title, note = texts
            image["alt"] = image.get("alt") or title
            figure = nodes.figure("", image.deepcopy())
            page.set_id(figure)
            if app.env.docname != _GALLERY:
                figure += nodes.caption(
                    "", "", nodes.strong(text=f"{title}."), nodes.Text(f" {note}")
                )
            is_alone = isinstance(image.parent, nodes.paragraph) and len(image.parent) == 1
            (image.parent if is_alone else image).replace_self(figure)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _crop_to_panels)
    app.connect("doctree-read", _add_captions)
