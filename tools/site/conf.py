"""Sphinx's settings for the site. `make site` builds it, by way of build.py."""

import msresearch as ms
from msresearch.study.citing._citation import address

project, release = "msresearch", ms.__version__
author = "The msresearch contributors"
language = "en"

extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    # Ours, in this folder.
    "figures",
    "formulas",
    "links",
    "powers",
    "rarity",
    "reference",
    "register",
    "search",
]

# Markdown, and the notebooks as they were saved.
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"
highlight_language = "none"
smartquotes = False  # They would turn an author's -- into a dash, and drop backslashes.

# The reference. A docstring describes each argument in words, so its type is left out.
autodoc_member_order = "bysource"
autodoc_typehints = "none"
default_role = "py:obj"
napoleon_attr_annotations = napoleon_google_docstring = False
napoleon_custom_sections = [("Attributes", "params_style")]  # Several may share one entry.
napoleon_use_param = napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_baseurl = address()  # Once there is one, each page names its canonical address.
html_theme = "furo"
html_title = f"msresearch {release}"
html_theme_options = {"top_of_page_buttons": []}
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_js_files = [(name, {"defer": "defer"}) for name in ["enlarge.js", "scrolling.js"]]
templates_path = ["_templates"]
html_math_renderer = "mathml"
html_copy_source = html_show_copyright = False
html_show_search_summary = False  # A page that is opened from a folder may not read its neighbours.
copybutton_exclude = ".gp, .go"  # Prompts, and what they print.
