import json
from dataclasses import replace

import numpy as np
import pytest

from bench._staged import Given, Subject
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import Frame, PeopleSample
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.records.state import BodyState, SoleObservation
from surefoot.core.records.terrain import Footing, TerrainView
from surefoot.core.robot import load_robot
from surefoot.core.site import Zone, load_site
from surefoot.core.units import to_ns
from surefoot.guard.physics.model.body import Body
from surefoot.guard.setup import Setup

PORTER, YARD = load_robot("porter"), load_site("yard")
ZERO = (0.0, 0.0, 0.0)
SOLE = SoleObservation(0, ZERO, ZERO, ZERO, ZERO, (1.0, 0.0, 0.0, 0.0), ZERO, 0.01, 0)
STANDING = BodyState(
    t_ns=0,
    valid=True,
    position_m=np.array((0.0, 0.0, 0.9)),
    world_from_base=np.eye(3),
    heading_rad=0.0,
    velocity_mps=np.zeros(3),
    angular_velocity_radps=np.zeros(3),
    specific_force_mps2=np.array((0.0, 0.0, 9.81)),
    sigma_position_m=0.01,
    sigma_velocity_mps=0.01,
    q=np.zeros(20),
    dq=np.zeros(20),
    mass_kg=62.0,
    com_m=np.array((0.0, 0.0, 0.92)),
    com_velocity_mps=np.zeros(3),
    sole_positions_m=np.array(((0.0, 0.085, 0.0), (0.0, -0.085, 0.0))),
    contact=(True, True),
    soles=(SOLE, SOLE),
)


class Rig:
    """The people stage alone, fed a made-up body and made-up scans."""

    def __init__(self, robot=PORTER, site=YARD, policy=None, speed=1.0, braking=1.5, **signed):
        """With `signed`, the robot stands in a zone that signs those keys."""
        if signed:
            zone = Zone(name="here", polygon=((0, 0), (1, 0), (0, 1)), ground="PAVED", **signed)
            site = site.model_copy(update={"zones": (zone,)})
        admitted = AdmittedSet(
            robot="porter", sole_material="x", controller="x", gravity_mps2=9.81, site="yard"
        )
        self._setup = Setup(robot, site, policy or Policy(), admitted, Mode.SERVICE, Body(robot, 9.81))
        self.stage = Subject("people", self._setup)
        self.now = Given(STANDING, terrain=TerrainView(speed_mps=speed, braking_mps2=braking, latency_s=0.05))
        if signed:
            self.now.terrain = replace(self.now.terrain, here=Footing("here"))
        self.t_ns = 0

    def run(self, seconds, people=(), visible=10.0, scan=True, sigma=0.05, **body):
        """The last tick's bounds, by name. `people` are places, or a function of time that gives them."""
        body = {key: np.array(v, float) if key.endswith(("_m", "_mps")) else v for key, v in body.items()}
        for _ in range(round(seconds * 500)):
            self.t_ns += 2_000_000
            sample = None
            if scan and self.t_ns % 66_000_000 == 0:
                stamp = self.t_ns - to_ns(0.08)
                places = people(stamp / 1e9) if callable(people) else people
                sample = PeopleSample(stamp, np.array(places, float), sigma, np.zeros(72) + visible)
            self.now.state = replace(STANDING, t_ns=self.t_ns, **body)
            self.bounds = self.stage.step(Frame(t_ns=self.t_ns, people=sample), self.now)
        return {bound.name: bound for bound in self.bounds}

    def restart(self):
        saved = json.loads(json.dumps(self.stage.estimator.snapshot(), allow_nan=False))
        self.stage = Subject("people", self._setup)
        self.stage.estimator.restore(saved)

    def last(self, kind):
        return [finding for finding in self.now.findings if isinstance(finding, kind)][-1]


@pytest.fixture
def rig():
    return Rig


@pytest.fixture
def standing():
    return STANDING
