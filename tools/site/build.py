"""Build the site anew in build/site. Any warning fails the build."""

import shutil
import sys

from sphinx.cmd.build import build_main

import reference
import sources

WORK, SITE = sources.ROOT / "build" / "site-sources", sources.ROOT / "build" / "site"


def main() -> int:
    for folder in WORK, SITE:
        shutil.rmtree(folder, ignore_errors=True)
    sources.gather_pages(WORK / "pages")
    reference.write_pages(WORK / "pages")
    sources.copy_downloads(SITE)
    (SITE / ".nojekyll").touch()  # Or GitHub Pages would drop the folders that start with _.

    options = ["--fail-on-warning", "--quiet", "--conf-dir", sources.ROOT / "tools" / "site"]
    options += ["--doctree-dir", WORK / "doctrees", WORK / "pages", SITE]
    status = build_main([str(each) for each in options])
    if status == 0:
        print(f"Open {SITE / 'index.html'}")
    return status


if __name__ == "__main__":
    sys.exit(main())
