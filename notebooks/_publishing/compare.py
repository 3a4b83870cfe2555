"""Compare two folders of data, file by file. Line ends do not count.

python notebooks/_publishing/compare.py data build/from-scratch/data

Runs hold counts, and must be identical. The register and the law hold fits, whose last digits
depend on the processor, so their numbers need only agree to one part in a million.
"""

import io
import sys
from pathlib import Path

import pandas as pd


def contents(folder: str) -> dict[str, str]:
    paths = [*Path(folder).rglob("*.csv"), *Path(folder).rglob("*.json")]
    # The register's record holds nothing but digests of its table.
    return {x.name: x.read_text(encoding="utf-8") for x in paths if x.name != "statistics.json"}


def agree(name: str, *texts: str | None) -> bool:
    if name not in ("statistics.csv", "law.csv") or None in texts:
        return texts[0] == texts[1]
    try:
        tables = (pd.read_csv(io.StringIO(text), dtype={"n": str, "seed": str}) for text in texts)
        pd.testing.assert_frame_equal(*tables, rtol=1e-6, atol=0)
    except AssertionError:
        return False
    return True


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    first, second = map(contents, sys.argv[1:])
    differing = sorted(x for x in first | second if not agree(x, first.get(x), second.get(x)))
    for name in differing:
        print(name, "differs" if name in first and name in second else "is in one folder only")
    print(f"{len(first | second) - len(differing)} files agree, and {len(differing)} do not")
    sys.exit(bool(differing) or not first)
