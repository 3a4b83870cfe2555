import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from msresearch.runs.sampling import _counting

# Seeded, and with no deadline: a first call may have to compile.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def dealt(monkeypatch):
    """The sizes of the ranges of boards that are computed rather than loaded."""
    sizes, count = [], _counting.timed_count

    def spy(*arguments):
        sizes.append(arguments[-2] - arguments[-3])
        return count(*arguments)

    monkeypatch.setattr(_counting, "timed_count", spy)
    return sizes


@pytest.fixture
def clone(tmp_path):
    """A copy of the notebooks and their record, in which a test may publish."""
    ignored = shutil.ignore_patterns("cache", "__pycache__")
    for folder in "data", "figures", "notebooks":
        shutil.copytree(Path(__file__).parent.parent / folder, tmp_path / folder, ignore=ignored)
    return tmp_path
