"""What follows from the load that is held: the torque that it needs, its posture, and whether it may be dropped."""

import math
from dataclasses import replace

import mujoco
import numpy as np

from surefoot.core.bound import NO_BAND
from surefoot.core.frame import Frame, Hints
from surefoot.core.records.carry import (
    ArmImpedance,
    CarryView,
    HoldVerdict,
    LoadedBounds,
)
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import PeopleView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.units import Array
from surefoot.guard.carry.carry_status import Burden, CarryStatus, LoadedLimits
from surefoot.guard.carry.posture_shaper import CarryPostureShaper
from surefoot.guard.carry.release_arbiter import Flight, PayloadReleaseArbiter
from surefoot.guard.carry.torque_budget import overdrawn_joint, stance_use
from surefoot.guard.payload.manifest import labelled_classes
from surefoot.guard.physics.model.arms import PALMS, ArmGeometry
from surefoot.guard.setup import Setup

ARM_MEMORY = 0.9
"""The share of an arm joint's average torque that each pass keeps."""


class CarryPlan:
    def __init__(self, setup: Setup, arms: ArmGeometry) -> None:
        self._setup = setup
        self._arm_joints = arms.joints
        self._arm_limits_nm: list[float] = setup.body.torque_limits_nm[arms.joints].tolist()
        self._shaper = CarryPostureShaper(arms, setup.policy.carry)
        self.arm_swing = self._shaper.arm_swing
        self._arbiter = PayloadReleaseArbiter(setup.site, setup.admitted, setup.policy.carry.release)
        self._view = CarryView()
        self._filed: tuple[Burden | None, LoadedBounds] | None = None
        self._torque_use: Array | None = None
        """Each joint's torque in this carry, as a share of its limit."""
        self._decided_in_fall = False

    def overdrawn_joint(self, frame: Frame, derate: Array) -> str:
        """The name of a joint that the carry overloads, or "". The legs' need is predicted, and the arms' measured."""
        body = self._setup.body
        joints = frame.joints
        if self._torque_use is None:
            self._torque_use = stance_use(body, self._setup.policy.carry.bounds.stance_torque_factor)
        average = self._torque_use
        if joints and joints.tau is not None and len(joints.tau) == len(average):
            torques_nm = joints.tau[self._arm_joints].tolist()
            for arm, torque_nm, limit_nm in zip(
                self._arm_joints.tolist(), torques_nm, self._arm_limits_nm, strict=True
            ):
                use = abs(torque_nm) / limit_nm if math.isfinite(torque_nm) else 0.0
                average[arm] = ARM_MEMORY * average.item(arm) + (1.0 - ARM_MEMORY) * use
        joint = overdrawn_joint(average, derate, frame.torque_scale)
        return "" if joint is None else body.joint_names[joint]

    def update(
        self,
        t_ns: int,
        status: CarryStatus,
        loaded: LoadedLimits | None,
        state: BodyState,
        hints: Hints,
        terrain: TerrainView,
        people: PeopleView,
        payload: PayloadView,
        findings: list[object],
    ) -> CarryView:
        hold = status.hold
        lost = hold is not None and hold.verdict is HoldVerdict.LOST
        release = self._view.release
        falling = people.fall is not None
        self._decided_in_fall &= falling
        if not status.hands_busy:
            self._filed = self._torque_use = None
            release = release if falling else None
            self._view = CarryView(hold=hold, release=release, lost=lost, torque_share=status.torque_share)
            return self._view
        record = self._file(t_ns, status, loaded.record, findings) if loaded else None
        bands_hz = (
            bound.cadence_hz for bound in (loaded.bounds if loaded else ()) if bound.cadence_hz != NO_BAND
        )
        cadence_hz = next(bands_hz, self._setup.robot.controller.cadence_hz)
        labels = labelled_classes(hints.manifest)
        posture = self._shaper.shape(payload, hold, status.collided or falling, cadence_hz, labels)
        if posture != self._view.carry_posture:
            findings.append(posture)
        # The release is decided afresh until a fall begins. The answer on that tick stands for the whole fall.
        if payload.held and not self._decided_in_fall:
            self._decided_in_fall = falling
            tags = hints.manifest.tags if hints.manifest else frozenset()
            flight = self._flight(state, terrain, payload)
            release = self._arbiter.decide(t_ns, payload, tags, flight, people, terrain.position)
            findings.append(release)
        compliant = posture.arm_impedance is ArmImpedance.COMPLIANT
        self._view = CarryView(
            hold=hold,
            bounds=record,
            carry_posture=posture,
            release=release,
            lost=lost,
            spring_n_per_m=posture.stiffness_n_per_m if compliant else None,
            torque_share=status.torque_share,
        )
        return self._view

    def _file(
        self, t_ns: int, status: CarryStatus, record: LoadedBounds, findings: list[object]
    ) -> LoadedBounds:
        """The loaded bounds are filed again when the burden or the thermal carry time has changed."""
        carry_s = status.heat.carry_s
        filed = self._filed
        if filed is None or filed[0] != status.burden or filed[1].thermal_carry_s != carry_s:
            filed = self._filed = (status.burden, replace(record, t_ns=t_ns, thermal_carry_s=carry_s))
            findings.append(filed[1])
        return filed[1]

    def _flight(self, state: BodyState, terrain: TerrainView, load: PayloadView) -> Flight:
        """Where the load's centre is, and how it moves: v = v_palms + ω × d, with d from the palms to the centre."""
        body = self._setup.body
        twists = np.empty((2, 6))
        palms = [body.sites[palm] for palm in PALMS]
        for twist, site in zip(twists, palms, strict=True):
            mujoco.mj_objectVelocity(body.model, body.data, mujoco.mjtObj.mjOBJ_SITE, site, twist, 0)
        wx, wy, wz, vx, vy, vz = (twists[0] + twists[1]).tolist()
        cos = math.cos(state.heading_rad)
        sin = math.sin(state.heading_rad)
        ahead, left, dz = (a - b for a, b in zip(load.offset_m, load.grasp_offset_m, strict=True))
        dx = cos * ahead - sin * left
        dy = sin * ahead + cos * left
        velocity = ((vx + wy * dz - wz * dy) / 2, (vy + wz * dx - wx * dz) / 2, (vz + wx * dy - wy * dx) / 2)
        x, y, z = (body.data.site_xpos[palms[0]] + body.data.site_xpos[palms[1]]).tolist()
        foot_x, foot_y, floor = min(state.sole_positions_m.tolist(), key=lambda sole: sole[2])
        com_x, com_y, com_z = state.com_m.tolist()
        # A lean accelerates the body by g·lean/z, and a point on it in proportion to its height.
        height_m = z / 2 + dz - floor
        gain = body.gravity_mps2 * height_m / max(com_z - floor, 0.1) ** 2
        toppling = (gain * (com_x - foot_x), gain * (com_y - foot_y))
        sigma_mps = state.sigma_velocity_mps if state.valid else math.nan
        trunk_x, trunk_y = (state.com_velocity_mps[:2] * height_m / max(com_z - floor, 0.1)).tolist()
        where = ((x / 2 + dx, y / 2 + dy), height_m + terrain.step_m)
        return Flight(*where, velocity, toppling, sigma_mps, (trunk_x, trunk_y))
