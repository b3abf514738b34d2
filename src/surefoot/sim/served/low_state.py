"""A simulated robot's samples as Unitree's `LowState`."""

import struct
import zlib
from collections.abc import Sequence

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import ImuSample, JointSample
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.live.decoding.layout import layout_of
from surefoot.live.decoding.messages import Messages
from surefoot.live.inputs.unitree_inputs import SIMULATED_VERSION
from surefoot.logs.formats.low_state import G1_MAP
from surefoot.logs.mapping.map_file import load_map
from surefoot.logs.mapping.recognition import LOW_STATE

AMBIENT_C = 30
_LONG_ARMED_MACHINE = 5
_SHORT_ARMED_MACHINE = 4
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
"""Each byte with its bits in the other order."""


class LowStateWriter:
    def __init__(self, robot: Robot, joints: Sequence[str], messages: Messages) -> None:
        motors = load_map(G1_MAP)[0].streams[0].joints
        if strangers := [joint for joint in joints if joint not in motors]:
            cause = f"{robot.name} is not a G1: no motor of a G1 drives {strangers[0]}"
            raise InputError(cause, "Give the scenario a robot whose joints have the G1's names.")
        short_armed = "left_elbow_joint" in joints and "left_wrist_pitch_joint" not in joints
        self._machine = robot.mode_machine or (_SHORT_ARMED_MACHINE if short_armed else _LONG_ARMED_MACHINE)
        self._order = np.argsort([motors.index(joint) for joint in joints])
        fields = ["version[0]", "version[1]", "mode_machine", "tick"]
        fields += [f"imu_state.quaternion[{index}]" for index in range(4)]
        fields += [
            f"imu_state.{name}[{axis}]" for name in ("gyroscope", "accelerometer") for axis in range(3)
        ]
        parts = ("q", "dq", "tau_est", "temperature[0]", "temperature[1]")
        fields += [
            f"motor_state[{motors.index(joints[index])}].{part}" for index in self._order for part in parts
        ]
        layout = layout_of(LOW_STATE, messages.store.fielddefs)
        assert layout is not None
        self._write = layout.writer(fields)

    def encode(
        self, imu: ImuSample, joints: JointSample, world_from_base: Array, windings_c: Array | None
    ) -> bytes:
        """`tick` counts milliseconds from 1, since clients take 0 to mean that no state has come."""
        quat = np.empty(4)
        mujoco.mju_mat2Quat(quat, world_from_base.ravel())
        values = [*SIMULATED_VERSION, self._machine, (imu.t_ns // 1_000_000 + 1) % 2**32]
        values += np.concatenate([quat, imu.gyro_radps, imu.accel_mps2]).tolist()
        none = np.zeros(len(joints.q))
        hot_c = none + AMBIENT_C if windings_c is None else np.nan_to_num(windings_c, nan=AMBIENT_C)
        motors = np.column_stack([joints.q, joints.dq, none if joints.tau is None else joints.tau, hot_c])
        for q, dq, tau, winding_c in motors[self._order].tolist():
            values += (q, dq, tau, AMBIENT_C, round(winding_c))
        return _with_checksum(self._write(values))


def _with_checksum(message: bytes) -> bytes:
    """Unitree's CRC: CRC-32/MPEG-2 over the 32-bit words of its C structure, but for the last, which holds it."""
    body = message[4:-4]
    # C pads the IMU's structure to a whole word, where CDR goes straight on with the first motor's mode.
    in_c = body[:70] + bytes(2) + body[70:71] + bytes(3) + body[72:]
    # zlib takes each byte's lowest bit first, and inverts its result.
    mirrored = zlib.crc32(np.frombuffer(in_c, "<u4").byteswap().tobytes().translate(_MIRRORED)) ^ 0xFFFFFFFF
    return message[:-4] + struct.pack(">I", mirrored).translate(_MIRRORED)
