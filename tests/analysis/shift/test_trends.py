"""Steps that are drawn from a known drift, and from none."""

import numpy as np
import polars as pl
import pytest

from surefoot.analysis.shift.trends import trends_in
from surefoot.commands._shift import _write

SIGNED = {"signed_ground": "SAND", "signed_condition": "DRY"}


def days(seed, mu=1.0, stiffness=1.0, left_slide=1.0, condition="DRY"):
    """Each argument is the share that is left of it on the fifth day. Weather moves each day by 3%."""
    random = np.random.default_rng(seed)
    parts = []
    for day in range(5):
        share = day / 4
        friction = 0.3 * mu**share * random.normal(1, 0.03)
        used = random.normal(0.2, 0.04, 400)
        feet = np.tile(["L", "R"], 200)
        slides = random.lognormal(-6.5, 0.4, 400) * np.where(feet == "L", left_slide**share, 1.0)
        columns = {
            "slip": np.where(used > friction, "SLIP", "STICK"),
            "mu": np.minimum(used, friction),
            "foot": feet,
            "slide_m": slides,
            "k_n_per_m": random.lognormal(10, 0.2, 400) * stiffness**share * random.normal(1, 0.03),
        }
        same = {"day": f"day {day}", "robot": "g1", "site": "yard", "zone": "ramp", "patch": "COMPLIANT"}
        parts.append(pl.DataFrame(columns | same | SIGNED | {"condition": condition}))
    return pl.concat(parts)


@pytest.mark.parametrize(
    ("drift", "named"),
    [
        ({"mu": 2 / 3}, ("slicker", "ramp")),
        ({"stiffness": 0.6}, ("softer", "ramp")),
        ({"left_slide": 2.0}, ("sole", "g1 L")),
        ({"condition": "WET"}, ("disagrees", "ramp")),
    ],
)
def test_a_drift_is_named(drift, named):
    for seed in range(5):
        assert named in [(each.kind, each.subject) for each in trends_in(days(seed, **drift))]


def test_a_steady_zone_is_hardly_ever_named():
    assert sum(bool(trends_in(days(seed))) for seed in range(40)) <= 2


def test_text_stays_text_in_both_tables(tmp_path):
    table = pl.DataFrame({"zone": ["=cmd()", "dock, east", "-1"], "x_m": [-1.0, 0.0, 2.0]})
    parquet, csv = _write(table, tmp_path / "zones")
    assert pl.read_parquet(parquet).equals(table)
    assert csv.read_text().splitlines()[1:] == ["'=cmd(),-1.0", '"dock, east",0.0', "'-1,2.0"]
