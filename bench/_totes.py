"""FALCON's G1 with a hold, and what its guard makes of each load."""

import math
from contextlib import contextmanager

from bench._g1_policy import ONNX_EXAMPLE, g1
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity
from surefoot.sim.loads.load import Whereabouts

LONG_FLOOR = [{"length": 2000}]
STAND = [{"at_s": 0, "velocity": [0, 0, 0]}]


@contextmanager
def tote_g1(hold=None):
    """`hold` is YAML, in place of the example's forearm rails."""
    with g1("falcon") as robot:
        if robot:
            file = robot.folder / "g1.yaml"
            file.write_text(file.read_text() + (hold or (ONNX_EXAMPLE / "hold.yaml").read_text()))
        yield robot


def standing(robot, payload, seed, contacts="soil", limit_s=60):
    physics = {"model_error": True, "contacts": contacts}
    return robot.run(
        LONG_FLOOR, 0.5, seed, payload=payload, physics=physics, commands=STAND, time_limit=limit_s
    )


def first_weighing(run, patience_s=6.0):
    """The first IDENTIFIED weighing, if one comes, and how long after the load was put on."""
    put_s = math.inf
    while run.ending is None and run.duration_s < put_s + patience_s:
        run.tick()
        if put_s == math.inf and run.load.whereabouts is Whereabouts.HELD:
            put_s = run.duration_s
        for each in run.limiter.findings:
            if isinstance(each, PayloadIdentity) and each.verdict is IdentityVerdict.IDENTIFIED:
                return each, run.duration_s - put_s
    return None, math.inf
