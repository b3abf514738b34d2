"""The run in which every stage of the guard has work, and how a timing says what it was taken under."""

import os
from pathlib import Path

SCENARIO = Path(__file__).with_suffix(".yaml")


def conditions() -> str:
    """Other work on the machine inflates even CPU time, through the caches."""
    return f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
