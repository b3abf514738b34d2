"""What follows from the load that is held: its bounds, its posture, and whether it may be dropped."""

import math
from dataclasses import replace

import mujoco
import numpy as np

from surefoot.core.bound import NO_BAND, Bound
from surefoot.core.frame import Frame, Grasp
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.carry import ArmImpedance, CarryView, GraspHold, LoadedBounds, ReleaseOption
from surefoot.core.units import Array
from surefoot.guard.carry.carried import readings
from surefoot.guard.carry.carry_heat import HeatWatch
from surefoot.guard.carry.posture_shaper import CarryPostureShaper
from surefoot.guard.carry.release_arbiter import Flight, PayloadReleaseArbiter
from surefoot.guard.carry.torque_budget import overdrawn_joint, stance_use
from surefoot.guard.payload.manifest import labelled_classes
from surefoot.guard.physics.model.arms import PALMS, ArmGeometry
from surefoot.guard.rules.bounds_rederiver import LoadedBoundsRederiver, Underfoot
from surefoot.guard.situation import Setup, Situation

DELICATE = {PayloadClass.FRAGILE, PayloadClass.HAZMAT}
ARM_MEMORY = 0.9


class CarryPlan:
    def __init__(self, setup: Setup, arms: ArmGeometry) -> None:
        robot = setup.robot
        site = setup.site
        policy = setup.policy
        self._setup = setup
        self._arm_joints = arms.joints
        self._arm_limits_nm: list[float] = setup.body.torque_limits_nm[arms.joints].tolist()
        empty_kg = setup.body.empty_mass_kg
        self._rederiver = LoadedBoundsRederiver(robot, empty_kg, site, policy, setup.admitted, setup.mode)
        self._shaper = CarryPostureShaper(robot, arms, site.gravity_mps2, policy.carry)
        self._arbiter = PayloadReleaseArbiter(site, setup.admitted, policy.carry.release)
        self._inputs: object = None
        self._record: LoadedBounds | None = None
        self._bounds: tuple[Bound, ...] = ()
        self._use: Array | None = None
        self._decided_in_fall = False

    def work(
        self,
        frame: Frame,
        now: Situation,
        hold: GraspHold | None,
        jolted: bool,
        heat: HeatWatch,
        share: float,
    ) -> tuple[CarryView, tuple[Bound, ...]]:
        load = now.payload
        manifest = now.hints.manifest
        falling = now.people.fall is not None
        self._decided_in_fall &= falling
        if not (load.held or now.intent.grasp is not Grasp.NONE):
            self._inputs = self._use = None
            return CarryView(
                hold=hold, release=now.carry.release if falling else None, torque_share=share
            ), ()
        tags = manifest.tags if manifest else frozenset()
        record = None
        bounds = tuple[Bound, ...]()
        if load.mass_kg != 0.0:
            record, bounds = self._derive(frame.t_ns, now, heat.carry_s, share)
            bounds += self._torque_bounds(frame, heat) + self._near_people(frame.t_ns, now)
        cadence = next((bound.cadence_hz for bound in bounds if bound.cadence_hz != NO_BAND), None)
        labels = labelled_classes(manifest)
        posture = self._shaper.shape(
            load, hold, jolted or falling, cadence or self._setup.robot.controller.cadence_hz, labels
        )
        if posture != now.carry.carry_posture:
            now.findings.append(posture)
        view = CarryView(
            hold=hold,
            bounds=record,
            carry_posture=posture,
            release=self._release(frame.t_ns, now, tags) if load.held else now.carry.release,
            spring_n_per_m=posture.stiffness_n_per_m
            if posture.arm_impedance is ArmImpedance.COMPLIANT
            else None,
            torque_share=share,
        )
        return view, bounds

    def _derive(
        self, t_ns: int, now: Situation, carry_s: float, share: float
    ) -> tuple[LoadedBounds, tuple[Bound, ...]]:
        terrain = now.terrain
        loads = readings(now.payload)
        going = (terrain.mu_admitted, terrain.braking_mps2, terrain.latency_s, terrain.slope_rad)
        ground = Underfoot(terrain.trial, *going, terrain.stiffness_n_per_m)
        if (loads, ground, share) != self._inputs or self._record is None:
            self._inputs = (loads, ground, share)
            derived = [self._rederiver.derive(load, ground, share, carry_s, t_ns) for load in loads]
            speed_mps = (
                terrain.trial.speed_mps if terrain.trial else self._setup.policy.guard.commissioning_speed_mps
            )
            self._bounds = (*(b for _, some in derived for b in some), *self._shaper.bounds(loads, speed_mps))
            self._record = min(
                (record for record, _ in derived), key=lambda r: (r.v_stop_mps, -r.lost_reach_m)
            )
            now.findings.append(self._record)
        elif carry_s != self._record.thermal_carry_s:
            self._record = replace(self._record, t_ns=t_ns, thermal_carry_s=carry_s)
            now.findings.append(self._record)
        return self._record, self._bounds

    def _torque_bounds(self, frame: Frame, heat: HeatWatch) -> tuple[Bound, ...]:
        """The legs' need is predicted as the load is first modelled. The arms' is measured."""
        body = self._setup.body
        joints = frame.joints
        arms = self._arm_joints
        if self._use is None:
            self._use = stance_use(body, self._setup.policy.carry.bounds.stance_torque_factor)
        if joints and joints.tau is not None and len(joints.tau) == len(self._use):
            for arm, torque_nm, limit_nm in zip(
                arms.tolist(), joints.tau[arms].tolist(), self._arm_limits_nm, strict=True
            ):
                use = abs(torque_nm) / limit_nm
                self._use[arm] = ARM_MEMORY * self._use.item(arm) + (1.0 - ARM_MEMORY) * (
                    use if use < math.inf else 0.0
                )
        joint = overdrawn_joint(self._use, heat.network.derate, frame.torque_scale)
        if joint is None:
            return ()
        why = f"The carry needs more torque at {body.joint_names[joint]} than the drives are allowed."
        return (Bound("torque_budget", stop=True, set_down=True, reason=why),)

    def _near_people(self, t_ns: int, now: Situation) -> tuple[Bound, ...]:
        """A fall must either drop a load or land on it."""
        x, y, _ = now.state.position_m.tolist()
        reach_m = now.people.topple_reach_m + self._setup.policy.carry.release.neither_dropped_nor_crushed_m
        if not labelled_classes(now.hints.manifest) & DELICATE or now.people.is_clear(
            (x, y), reach_m, t_ns, t_ns
        ):
            return ()
        why = "A load that may be neither dropped nor crushed is not carried near people."
        return (Bound("delicate_load", stop=True, reason=why),)

    def _release(self, t_ns: int, now: Situation, tags: frozenset[str]) -> ReleaseOption | None:
        """Live until a fall begins. The answer on that tick stands for the whole fall."""
        if self._decided_in_fall:
            return now.carry.release
        self._decided_in_fall = now.people.fall is not None
        option = self._arbiter.decide(t_ns, now.payload, tags, self._flight(now), now.people)
        now.findings.append(option)
        return option

    def _flight(self, now: Situation) -> Flight:
        body = self._setup.body
        state = now.state
        load = now.payload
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
        where = ((x / 2 + dx, y / 2 + dy), height_m + now.terrain.step_m)
        return Flight(*where, velocity, toppling, sigma_mps, (trunk_x, trunk_y))
