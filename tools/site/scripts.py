"""Giving one page its scripts, and the data that they read."""

import json

from sphinx.application import Sphinx


def add(app: Sphinx, page: str, files: list[str], **constants: object) -> None:
    """Make a page load some files of _static/, after a script that defines some constants.

    The data is a script because a page that is opened from a folder may not fetch a file.
    """
    data = f"{page}-data.js"
    lines = [
        f"const {name} = {json.dumps(value, allow_nan=False, separators=(',', ':'))};\n"
        for name, value in constants.items()
    ]
    (app.outdir / "_static").mkdir(parents=True, exist_ok=True)
    (app.outdir / "_static" / data).write_text("".join(lines), encoding="utf-8")

    def add_to_page(app: Sphinx, name: str, *_: object) -> None:
        if name == page:
            for file in data, *files:
                app.add_js_file(file, loading_method="defer")

    app.connect("html-page-context", add_to_page)
