"""The sizes that the budgets need, measured on the robot's own model."""

from dataclasses import dataclass

import numpy as np

from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.people.topple import Topple
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES

_PITCHES = 0.7
"""A joint pitches if this much of its axis lies across the robot."""


@dataclass(frozen=True, slots=True)
class Leg:
    joints: tuple[int, ...]
    hip: tuple[int, ...]
    """The joints above the thigh."""
    hip_pitch: int
    knee: int
    thigh_m: float
    hip_m: Array
    """From the point between the soles."""


class Build:
    """In the model's reference pose, which for a humanoid is at its full height."""

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self.body = body = Body(robot, gravity_mps2)
        self.topple = Topple.of(body)
        self._floor_m = np.mean([body.position(sole) for sole in SOLES], axis=0)
        self.legs = tuple(filter(None, map(self._leg, SOLES)))
        """None of a robot whose legs have no knee."""

    @property
    def leg_joints(self) -> list[int]:
        return sorted({joint for sole in SOLES for joint in self.body.chain(sole)})

    @property
    def base_m(self) -> Array:
        base_m: Array = self.body.data.xpos[self.body.base] - self._floor_m
        return base_m

    @property
    def head_m(self) -> Array:
        head_m: Array = self.body.position("head") - self._floor_m
        return head_m

    @property
    def looks_down_rad(self) -> float:
        """The travel of the joints that pitch the head."""
        model, axes, total = self.body.model, self.body.data.xaxis, 0.0
        for joint in self.body.chain("head"):
            across = axes[joint + 1, 1]
            if abs(across) > _PITCHES:
                limited = model.jnt_limited[joint + 1]
                total += max(np.sign(across) * model.jnt_range[joint + 1]) if limited else np.pi / 2
        return float(total)

    @property
    def arm_kg(self) -> float:
        """Of the links that only the left hand hangs from."""
        body = self.body
        own = [joint for joint in body.chain("left_palm") if joint not in body.chain("right_palm")]
        return self.below_kg(own[0]) if own else 0.0

    def below_kg(self, joint: int) -> float:
        return float(self.body.model.body_subtreemass[self.body.model.jnt_bodyid[joint + 1]])

    def upper_body(self) -> tuple[float, float]:
        """The mass that the hips carry, and how far its centre is from them."""
        body = self.body
        links = [body.model.jnt_bodyid[leg.hip_pitch + 1] for leg in self.legs]
        legs_kg = body.model.body_subtreemass[links]
        mass_kg = body.mass_kg - legs_kg.sum()
        centre_m = (
            body.mass_kg * body.data.subtree_com[body.base] - legs_kg @ body.data.subtree_com[links]
        ) / mass_kg
        hips_m = self._floor_m + np.mean([leg.hip_m for leg in self.legs], axis=0)
        return float(mass_kg), float(np.linalg.norm(centre_m - hips_m))

    def _leg(self, sole: str) -> Leg | None:
        """The last three joints that pitch are the hip, the knee and the ankle. An ankle may be missing."""
        chain, data = self.body.chain(sole), self.body.data
        pitching = [joint for joint in chain if abs(data.xaxis[joint + 1, 1]) > _PITCHES][-3:]
        if len(pitching) < 2:
            return None
        hip, knee = pitching[:2]
        shared = set.intersection(*(set(self.body.chain(each)) for each in SOLES))
        own = tuple(joint for joint in chain if joint not in shared)
        thigh_m = float(np.linalg.norm(data.xanchor[knee + 1] - data.xanchor[hip + 1]))
        if knee not in own[1:] or thigh_m == 0.0:
            return None
        return Leg(own, own[: own.index(knee)], hip, knee, thigh_m, data.xanchor[hip + 1] - self._floor_m)
