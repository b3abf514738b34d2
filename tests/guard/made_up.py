"""Records with plain values, for tests that give one part of the guard exactly what it should act on."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from surefoot.core.kinds import Side
from surefoot.core.records.feet import GroundPatch, PatchClass, SinkageBand, SinkageTrack, SlipVerdict
from surefoot.core.records.people import PersonTrack, Sight
from surefoot.core.site import Zone
from surefoot.guard.rules.collaboration.envelope import Envelope
from tests.guard.glide import porter
from tests.guard.people.conftest import STANDING

MS = 1_000_000
HALF_SOLE_M = math.hypot(0.22, 0.095) / 2
NAMING = {"foot": Side.LEFT, "touchdown_id": 1, "t_start_ns": 5, "t_ns": 9}
ENVELOPE = Envelope(2.0, 0.5, 0.5, 1.5, 0.8, 0.2, 1.0)
"""At a share s of full speed, of which t is toward someone who comes at v ≥ 2 m/s, it owes v·(1 + s) + s·t + 1."""
OPEN_VIEW = Sight(3, (0.0, 0.0), 0.0, (50.0,) * 4)


def person_at(x, y, velocity_mps=(0.0, 0.0), **changes):
    """Known exactly, at 7 ns."""
    return PersonTrack(1, 7, (x, y), velocity_mps, 0.0, 0.0, **changes)


def strip(name, ground, from_m, to_m, **signed):
    corners = ((from_m, -9), (to_m, -9), (to_m, 9), (from_m, 9))
    return Zone(name=name, ground=ground, polygon=corners, **signed)


def setup_with(*zones, sensors=None, **changes):
    setup = porter()
    robot = setup.robot.model_copy(update={"sensors": setup.robot.sensors.model_copy(update=sensors or {})})
    return replace(
        setup, **{"robot": robot, "site": setup.site.model_copy(update={"zones": zones})} | changes
    )


def state_at(x=0.0, y=0.0, **changes):
    moved = {
        name: np.add(getattr(STANDING, name), (x, y, 0))
        for name in ("position_m", "com_m", "sole_positions_m")
    }
    arrays = {name: np.array(value, float) for name, value in changes.items() if isinstance(value, list)}
    return replace(STANDING, **moved | changes | arrays)


def patch(k=None, sigma_k=math.nan, **changes):
    """FIRM unless it is given a stiffness."""
    found = {"class_": PatchClass.COMPLIANT if k else PatchClass.FIRM, "k_n_per_m": k or 67e3}
    found |= {"sigma_k": sigma_k, "load_n": 608.0, "sinkage_m": 608 / k if k else 0.0, "sigma_sinkage": 0.003}
    return GroundPatch(**NAMING | found | changes)


def band(**changes):
    found = {"steps": 3, "sinkage_m": 0.03, "sigma_m": 0.004, "canopy_m": 0.0}
    return SinkageBand(**found | {"rate_m_per_s": 0.0, "sigma_rate": 0.005} | changes)


def track(**changes):
    return SinkageTrack(**NAMING | changes)


def slip(verdict, **changes):
    return SlipVerdict(**NAMING | {"verdict": verdict} | changes)


class Spy:
    """Notes what it is called with, and gives its answer."""

    def __init__(self, answer=None):
        self.answer, self.calls = answer, []

    def __call__(self, *given, **named):
        self.calls.append((*given, named) if named else given)
        return self.answer(*given, **named) if callable(self.answer) else self.answer


def attestor(*conditions):
    """Finds each area in the plausible conditions given for it, the worst first."""

    def judge(area, forecast=None):
        plausible = (forecast,) if forecast else conditions[area]
        return SimpleNamespace(condition=plausible[0], plausible=plausible, cause="stated")

    return SimpleNamespace(judge=judge, sensed=Spy(True), report=Spy())
