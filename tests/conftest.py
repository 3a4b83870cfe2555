import pytest
from hypothesis import HealthCheck, settings

from msresearch.sampling import _counting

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
