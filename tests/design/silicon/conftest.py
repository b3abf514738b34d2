import os
from pathlib import Path

import pytest

from surefoot.design.silicon.tools import lacking


def _absent(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def needs():
    """Call it with the programs that a test runs. Without them it skips; in CI it fails."""

    def check(*programs, technology=""):
        if missing := lacking("test", programs, technology):
            _absent(f"{missing.reason}: {missing.install}")

    return check


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[3] / "docs" / "examples" / "lidar.yaml"
