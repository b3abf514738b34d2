import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from surefoot.design.silicon.tools import lacking


def _absent(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def needs():
    """Call it with the programs that a test runs. Without them, or Amaranth, it skips; in CI it fails."""
    if find_spec("amaranth") is None:
        _absent("Amaranth is missing: pip install 'surefoot[silicon]'")

    def check(*programs, library=False):
        if missing := lacking("test", programs, library):
            _absent(f"{missing.reason}: {missing.install}")

    return check


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[3] / "docs" / "examples" / "lidar.yaml"
