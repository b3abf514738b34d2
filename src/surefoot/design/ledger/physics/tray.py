"""A tray on a level support, under a finger's press: by statics, and by MuJoCo's contacts."""

import math
from dataclasses import dataclass
from typing import Self

import mujoco
import numpy as np

from surefoot.core.robot import Hands
from surefoot.core.robot.design import Grasp
from surefoot.core.units import Array
from surefoot.guard.carry.grasp_hold_observer import grip_margins

_STEP_S = 0.001
_SETTLE_S = 0.3
_SHAKE_S = 4.0
_FINGER_KG = 0.05


@dataclass(frozen=True, slots=True)
class Hold:
    """A pinch rests the tray's rim on one pad. A carry rests its middle on the palm."""

    grasp: Grasp
    friction: float
    support_m: float
    """Half the support's width."""
    lever_m: float
    """From the support's centre forward to the tray's."""

    @classmethod
    def of(cls, kind: str, grasp: Grasp, hands: Hands) -> Self:
        if kind == "pinch":
            return cls(grasp, hands.friction, grasp.pad_m / 2, grasp.rim_to_centre_m)
        return cls(grasp, hands.friction, hands.palm_radius_m, grasp.palm_to_centre_m)

    def weight_n(self, gravity_mps2: float, hand_mps2: Array) -> Array:
        return self.grasp.tray_kg * (gravity_mps2 + hand_mps2[:, 2])

    def normal_n(self, gravity_mps2: float, hand_mps2: Array) -> Array:
        """On the support."""
        return np.maximum(self.grasp.press_n + self.weight_n(gravity_mps2, hand_mps2), 0.0)

    def force_margin(self, gravity_mps2: float, hand_mps2: Array) -> float:
        """The support's friction over what sliding and twisting ask of it, at the worst instant."""
        least = math.inf
        for normal_n, (ahead, aside, _) in zip(
            self.normal_n(gravity_mps2, hand_mps2), hand_mps2, strict=True
        ):
            shear_n, twist_nm = self.grasp.tray_kg * np.array(
                [math.hypot(ahead, aside), aside * self.lever_m]
            )
            budget_n = self.friction * normal_n
            asked_n = budget_n - grip_margins(self.friction, normal_n, shear_n, twist_nm, self.support_m)[0]
            least = min(least, margin(budget_n, asked_n))
        return least

    def moments_nm(self, gravity_mps2: float, hand_mps2: Array) -> tuple[float, float]:
        """What the edges of the support and the pad can give, and what tipping asks, at the worst instant."""
        grasp = self.grasp
        held = self.normal_n(gravity_mps2, hand_mps2) * self.support_m + grasp.press_n * grasp.pad_m / 2
        ahead, aside = (grasp.tray_kg * grasp.centre_height_m * hand_mps2[:, axis] for axis in (0, 1))
        asked = np.hypot(self.weight_n(gravity_mps2, hand_mps2) * self.lever_m - ahead, aside)
        worst = np.argmax(asked / held)
        return float(held[worst]), float(asked[worst])


def margin(capacity: float, load: float) -> float:
    return capacity / load if load > 0 else math.inf


def shake(hold: Hold, gravity_mps2: float, hand_mps2: Array, period_s: float) -> tuple[float, float]:
    """The most that the tray tips, in radians, and slides, in metres, over some strides.

    It is simulated in the hand's frame, where acceleration is a change of gravity. No trajectory is played,
    so none can jump where the stride wraps round.
    """
    model = mujoco.MjModel.from_xml_string(_scene(hold))
    data = mujoco.MjData(model)
    times_s = np.arange(-_SETTLE_S, max(_SHAKE_S, period_s), _STEP_S)
    stamps_s = np.arange(len(hand_mps2)) * period_s / len(hand_mps2)
    felt = np.transpose([np.interp(times_s, stamps_s, axis, period=period_s) for axis in hand_mps2.T])
    felt = -felt * (times_s >= 0)[:, None] - (0.0, 0.0, gravity_mps2)
    tip_rad = slide_m = 0.0
    for gravity in felt:
        model.opt.gravity = gravity
        data.qfrc_applied[6] = -hold.grasp.press_n
        mujoco.mj_step(model, data)
        tip_rad = max(tip_rad, math.acos(min(max(data.xmat[1, 8], -1.0), 1.0)))
        slide_m = max(slide_m, math.hypot(*(data.xipos[1, :2] - (hold.lever_m, 0.0))))
        if tip_rad > math.pi / 2 or data.xipos[1, 2] < -1.0:
            break
    return tip_rad, slide_m


def _scene(hold: Hold) -> str:
    grasp, pad_m, height_m = hold.grasp, hold.grasp.pad_m / 2, hold.grasp.centre_height_m
    half_m = max(grasp.rim_to_centre_m, hold.lever_m) + 2 * pad_m
    flat = grasp.tray_kg * half_m**2 / 3
    return f"""
    <mujoco>
      <option timestep="{_STEP_S}" cone="elliptic" impratio="10" noslip_iterations="5" integrator="implicitfast"/>
      <default><geom friction="{hold.friction}" solref="0.004 1" solimp="0.99 0.999 0.001"/></default>
      <worldbody>
        <geom type="box" size="{hold.support_m} {hold.support_m} 0.005" pos="0 0 -0.005"/>
        <body pos="{hold.lever_m} 0 0">
          <freejoint/>
          <inertial pos="0 0 {height_m}" mass="{grasp.tray_kg}" diaginertia="{flat} {flat} {1.99 * flat}"/>
          <geom type="box" size="{half_m} {half_m} 0.003" pos="0 0 0.003"/>
        </body>
        <body pos="0 0 0.011" gravcomp="1">
          <joint type="slide" axis="0 0 1" damping="20" armature="1"/>
          <geom type="box" size="{pad_m} {pad_m} 0.005" mass="{_FINGER_KG}"/>
        </body>
      </worldbody>
    </mujoco>"""
