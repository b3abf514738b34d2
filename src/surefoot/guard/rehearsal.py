"""Made-up frames that take a spare guard through every kernel: it stands, takes hold, and lifts each foot."""

import math
from collections.abc import Iterator

import mujoco
import numpy as np
import scipy

from surefoot.core.frame import (
    DepthSample,
    Frame,
    Grasp,
    ImuSample,
    Intent,
    JointSample,
    OdometrySample,
    WindingSample,
    WrenchSample,
)
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.feet.compliance.loading_curve import LoadingCurve
from surefoot.guard.payload.motion.resonance import find_resonance
from surefoot.guard.payload.motion.shifting_load_detector import PERIOD_S
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.people.tracker import rehearse_assignment
from surefoot.guard.people.wall_shadows import rehearse_shadows
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.terrain.zones import rehearse_corridor

SLOWEST_HZ = 100
LEFT_SHARE = ((0.0, 0.8, 0.9, 1.2, 1.3, 1.8, 1.9, 2.4), (0.5, 0.5, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0))
"""Times, and the left foot's share of the weight at each."""
TARE_UNTIL_S = 0.5
FEET_UNTIL_S = 2.3
SKIPPED_TICK = 5
"""A foot's sensor fails at the end, and the IMU loses one sample, since each has kernels of its own."""


def rehearsal(robot: Robot, gravity_mps2: float) -> Iterator[Frame]:
    body = Body(robot, gravity_mps2)
    count = len(body.joint_names)
    weight_n = body.mass_kg * gravity_mps2
    camera = robot.sensors.depth
    q = body.data.qpos[BASE_COORDINATES:].copy()
    holding_nm = np.empty(body.model.nv)
    mujoco.mj_rne(body.model, body.data, 0, holding_nm)
    lifts = np.array([body.jacobian(sole)[2] for sole in SOLES])
    upward = gravity_mps2 * body.rotation("imu")[2]
    sensors = robot.sensors
    rate_hz = round(
        max(SLOWEST_HZ, *(each.rate_hz for each in (sensors.imu, sensors.encoders, sensors.wrists) if each))
    )
    for tick in range(1, round(LEFT_SHARE[0][-1] * rate_hz)):
        t_ns = tick * NS_PER_S // rate_hz
        left = np.interp(tick / rate_hz, *LEFT_SHARE)
        loads_n = weight_n * np.array((left, 1.0 - left))
        slow = tick % (rate_hz // 10) == 0
        depth_m = np.ones((camera.rows, camera.columns), np.float32) if camera and slow else None
        # A reading that never changes would be withheld as frozen.
        dither = 1e-4 * math.sin(tick)
        has_feet = tick / rate_hz < FEET_UNTIL_S
        yield Frame(
            t_ns=t_ns,
            imu=None if tick == SKIPPED_TICK else ImuSample(t_ns, upward + dither, np.full(3, dither)),
            joints=JointSample(t_ns, q, np.zeros(count), (holding_nm - loads_n @ lifts)[BASE_DOFS:] + dither),
            left_foot=_pressed(t_ns, loads_n[0], dither) if has_feet else None,
            right_foot=_pressed(t_ns, loads_n[1], dither),
            left_wrist=_pressed(t_ns, 0.0, dither),
            right_wrist=_pressed(t_ns, 0.0, dither),
            odometry=OdometrySample(t_ns, np.full(3, dither), 0.02) if slow else None,
            depth=None if depth_m is None else DepthSample(t_ns, depth_m + dither),
            windings=WindingSample(t_ns, np.full(count, 30.0 + dither)) if slow else None,
            intent=Intent(grasp=Grasp.TARE if tick < TARE_UNTIL_S * rate_hz else Grasp.HOLD),
        )


def rehearse_the_rest(robot: Robot, gravity_mps2: float) -> None:
    """The kernels that only a border, a person, a wall, soft ground or a weighed load reaches."""
    # SciPy imports each of its parts on first use.
    scipy.special.chdtri(1, 0.5)
    rehearse_corridor()
    rehearse_assignment()
    rehearse_shadows()
    ramp = np.linspace(0.0, 1.0, 20)
    curve = LoadingCurve(ramp, ramp, ramp)
    curve.knee(1.0, curve.bearing_load(curve.damping().c_ns_per_m)[0], 0.0)
    if robot.hands:
        find_resonance(np.zeros(20), np.zeros(20), PERIOD_S, 3.0)
        ArmModel(robot, gravity_mps2).unexplained(np.zeros((2, 6)), np.zeros(12), np.zeros(10))


def _pressed(t_ns: int, force_n: float, dither: float) -> WrenchSample:
    wrench: Array = np.array((0.0, 0.0, force_n, 0.0, 0.0, 0.0)) + dither
    return WrenchSample(t_ns, wrench)
