"""An arm that is bolted down: its log as what each joint's drive gave, and what a load would need of it."""

from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.payload.weighing.rigid_wrench import regressor
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS
from surefoot.guard.physics.model.files import load_spec
from surefoot.logs.mapping.log import Log

BLOCK_S = 0.1
MOST_BLOCKS = 6000
"""A longer log is thinned evenly."""
RESTING_RADPS = 0.01


@dataclass(frozen=True, slots=True)
class ArmBlocks:
    """Each array has a row for each tenth of a second, and a column for each joint."""

    t_s: Array
    effort: Array
    """A torque, or a current."""
    is_current: bool
    needed_nm: Array
    """By the model of the empty arm."""
    design: Array
    """With a third axis: what a unit of the load's mass, and of each axis of its first moment, needs."""
    rate_radps: Array
    acceleration_radps2: Array
    turning: Array
    """The mean of sign(q̇)."""
    resting: Array
    """The share of the block in which the joint did not move."""


class FixedArm:
    """Its root stands upright. The load is on the last link of its longest chain."""

    def __init__(self, path: Path, gravity_mps2: float) -> None:
        self._model = model = load_spec(path).compile()
        model.opt.gravity[:] = (0.0, 0.0, -gravity_mps2)
        self._data = mujoco.MjData(model)
        self._gravity_mps2 = gravity_mps2
        chains = [self._chain(link) for link in range(1, model.nbody)]
        # Fingers are not in the log of an arm, so its chain is cut at the last joint that is.
        self._chain_joints = max(chains, key=len)
        if len(self._chain_joints) < 2 or model.nv != BASE_DOFS + model.njnt - 1:
            raise InputError(
                "is neither a humanoid nor an arm of one-axis joints", "Give one of those.", path
            )

    def _chain(self, link: int) -> list[int]:
        model = self._model
        joints: list[int] = []
        while link > 0:
            first = model.body_jntadr[link]
            joints[:0] = [joint for joint in range(first, first + model.body_jntnum[link]) if joint > 0]
            link = model.body_parentid[link]
        return joints

    def logged_joints(self, log: Log) -> list[int]:
        names = [self._model.joint(joint).name.lower() for joint in self._chain_joints]
        logged = [place for place, name in enumerate(names) if log.has(f"q_{name}")]
        if len(logged) < 2 or len(logged) <= logged[-1] or not log.timed:
            missing = next((name for name in names if not log.has(f"q_{name}")), names[0])
            raise log.lacks(f"a time, and the angle of each of the arm's joints, such as q_{missing}")
        return self._chain_joints[: len(logged)]

    def tool(self, log: Log) -> str:
        """The link in whose frame the centre of mass is given."""
        return str(self._model.body(self._model.jnt_bodyid[self.logged_joints(log)[-1]]).name)

    def blocks(self, log: Log) -> ArmBlocks:
        joints = self.logged_joints(log)
        names = [self._model.joint(joint).name.lower() for joint in joints]
        stem = next(
            (each for each in ("tau_", "current_") if log.has(*(each + name for name in names))), None
        )
        if stem is None:
            raise log.lacks(f"each joint's torque or current, such as tau_{names[0]} or current_{names[0]}")
        samples = log.read([prefix + name for prefix in ("q_", "dq_", stem) for name in names])
        angles, efforts = (samples.stack([prefix + name for name in names]) for prefix in ("q_", stem))
        has_rates = log.has(*(f"dq_{name}" for name in names))
        logged_rates = samples.stack([f"dq_{name}" for name in names]) if has_rates else angles
        t_s = (samples.t_ns - samples.t_ns[:1]) / NS_PER_S
        is_later = np.diff(np.maximum.accumulate(t_s), prepend=-1.0) > 0
        whole = np.isfinite(angles + efforts + logged_rates).all(axis=1) & is_later
        t_s = t_s[whole]
        if len(t_s) < 20 or t_s[-1] < 1.0 or np.median(np.diff(t_s)) > BLOCK_S / 2:
            remedy = "Record at 20 Hz or more, for some seconds, or check the unit of time."
            raise InputError("has too few whole samples of the joints", remedy, log.path)
        angles = np.unwrap(angles[whole], axis=0)
        rates = logged_rates[whole] if has_rates else np.gradient(angles, t_s, axis=0)
        resting = np.abs(rates) < RESTING_RADPS
        signals = (t_s[:, None], angles, rates, np.gradient(rates, t_s, axis=0), efforts[whole])
        means = _block_means(t_s, [*signals, np.sign(rates) * ~resting, resting.astype(np.float64)])
        times_s, angles, rates, accelerations, efforts, turning, rested = means
        needs = [self._needs(joints, *motion) for motion in zip(angles, rates, accelerations, strict=True)]
        needed_nm, design = map(np.array, zip(*needs, strict=True))
        return ArmBlocks(
            times_s[:, 0],
            efforts,
            stem == "current_",
            needed_nm,
            design,
            rates,
            accelerations,
            turning,
            rested,
        )

    def _needs(self, joints: list[int], q: Array, dq: Array, ddq: Array) -> tuple[Array, Array]:
        """τ = M·q̈ + h for the empty arm, and −Jᵀ·Y for a load, whose wrench on the tool is Y·φ."""
        model = self._model
        data = self._data
        dofs = model.jnt_dofadr[joints]
        data.qpos[:BASE_COORDINATES] = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
        data.qpos[model.jnt_qposadr[joints]] = q
        data.qvel[dofs] = dq
        data.qacc[dofs] = ddq
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel, mujoco.mj_rnePostConstraint):
            stage(model, data)
        needed_nm = np.empty(model.nv)
        mujoco.mj_rne(model, data, 1, needed_nm)
        tool = model.jnt_bodyid[joints[-1]]
        twist, change = np.empty((2, 6))
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_XBODY, tool, twist, 1)
        mujoco.mj_objectAcceleration(model, data, mujoco.mjtObj.mjOBJ_XBODY, tool, change, 1)
        jacobian = np.empty((2, 3, model.nv))
        mujoco.mj_jacBody(model, data, *jacobian, tool)
        in_tool = (data.xmat[tool].reshape(3, 3).T @ jacobian[:, :, dofs]).reshape(6, -1)
        return needed_nm[dofs], -in_tool.T @ regressor(change[None, 3:], twist[None, :3], change[None, :3])[
            0, :, :4
        ]


def _block_means(t_s: Array, signals: list[Array]) -> list[Array]:
    starts = np.flatnonzero(np.diff(t_s // BLOCK_S, prepend=-1.0))
    counts = np.diff(starts, append=len(t_s))[:, None]
    kept = slice(None, None, -(-len(starts) // MOST_BLOCKS))
    return [(np.add.reduceat(signal, starts) / counts)[kept] for signal in signals]
