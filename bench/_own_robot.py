"""A simulated G1's run, recorded as its owner would have recorded it."""

import shutil
from pathlib import Path

import numpy as np

from bench import _recordings as made
from surefoot.commands.bring_up._robot_init import robot_init
from surefoot.logs.run.reader import RunLog

EXAMPLES = Path(__file__).parent.parent / "examples"


def scenario(name, model, folder):
    """An example scenario, beside a description that nobody has edited."""
    robot_init(model, folder)
    return Path(shutil.copy(EXAMPLES / "own-robot" / f"{name}.yaml", folder))


def body_columns(log):
    run = RunLog(log)
    frames = [frame for frame, _ in run.ticks() if frame.joints and frame.imu]
    columns = {"t": np.array([frame.joints.t_ns for frame in frames]) / 1e9}
    for kind in ("q", "dq", "tau"):
        values = np.array([getattr(frame.joints, kind) for frame in frames])
        columns |= {f"{kind}_{name}": v for name, v in zip(run.header.joint_names, values.T, strict=True)}
    imu = np.array([[*frame.imu.accel_mps2, *frame.imu.gyro_radps] for frame in frames])
    return columns | dict(zip((f"imu_{k}{axis}" for k in "aw" for axis in "xyz"), imu.T, strict=True))


def as_low_state_bag(columns, path):
    """The model lists its joints in the order of the motors. The simulated IMU gives no quaternion."""

    def block(prefix):
        return np.column_stack([values for name, values in columns.items() if name.startswith(prefix)])

    t_ns, blocks = np.rint(columns["t"] * 1e9), map(block, ("q_", "dq_", "tau_", "imu_a", "imu_w"))
    return made.write_bag(path, made.low_state_messages(t_ns, *blocks, np.zeros((len(t_ns), 4))))


def true_x_m(log):
    """Times in the run, and how far along the course the base truly was."""
    base = RunLog(log).true_base()
    return np.array([pose.t_ns / 1e9 for pose in base]), np.array([pose.position_m[0] for pose in base])


def by_ground(steps, log, start_s=0.0, paving_m=3.0):
    """The patch classes of the steps that were clear of the boundary: on paving, then on sand."""
    t_s, x_m = true_x_m(log)
    places = [(np.interp(step.t_start_s - start_s, t_s, x_m), step.patch.class_.value) for step in steps]
    return [kind for x, kind in places if x < paving_m - 0.3], [
        kind for x, kind in places if x > paving_m + 0.15
    ]
