"""A Sphinx extension that lets headings and files keep the names that the repository has."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import download_reference
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform


class KeepAddresses(SphinxTransform):
    default_priority = 100  # Before anything has noted an anchor or a file.

    def apply(self, **options: object) -> None:
        for raw in list(self.document.findall(nodes.raw)):
            if anchor := re.fullmatch(
                r'<div id="(.+)"></div>\s*', raw.astext()
            ):  # As in the gallery.
                raw.next_node(nodes.section, ascend=True)["slug"] = anchor[1]
                raw.parent.remove(raw)

        for section in self.document.findall(nodes.section):
            slug = section.get("slug")  # Docutils would turn 02_expert_3bv into expert-3bv.
            if slug and slug not in self.document.ids:
                section["ids"].insert(0, slug)
                self.document.ids[slug] = section

        # Sphinx would offer a second copy of each figure and table, in a folder named by a hash.
        folder = Path(self.env.docname).parent
        for link in list(self.document.findall(download_reference)):
            if (self.env.app.outdir / folder / link["reftarget"]).resolve().is_file():
                link.replace_self(nodes.reference("", "", *link.children, refuri=link["reftarget"]))


def setup(app: Sphinx) -> None:
    app.add_transform(KeepAddresses)
