"""Finding the texts of a figure that a reader could not read."""

import itertools
from unittest import mock

from matplotlib.text import Text


def texts_drawn(fig):
    """Give each text that reaches the page, with its size and its box."""
    found, draw = {}, Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text().strip():
            found[text] = text.get_text(), text.get_size(), text.get_window_extent(renderer)
        draw(text, renderer)

    with mock.patch.object(Text, "draw", noting):
        fig.canvas.draw()
    return list(found.values())


def faults_of_text(fig):
    """List the texts that are too small, cut off, or printed over another."""
    texts, page = texts_drawn(fig), fig.bbox.padded(1)
    assert texts
    faults = [f"small: {text}" for text, size, _ in texts if size < 7]
    faults += [f"cut: {text}" for text, _, box in texts if page.count_contains(box.corners()) < 4]
    for (a, _, box), (b, _, other) in itertools.combinations(texts, 2):
        if box.padded(-1.5).overlaps(other.padded(-1.5)):
            faults.append(f"overlap: {a} | {b}")
    return faults
