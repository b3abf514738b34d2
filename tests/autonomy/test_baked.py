import json
import math

import mujoco
import numpy as np
import pytest

from surefoot.autonomy.walking.baked import load_gaits
from surefoot.autonomy.walking.playback import GaitPlayback
from surefoot.core.errors import InputError
from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.body import Body

GAITS = load_gaits("greeter")


def left_sole(speed_mps, turn_radps):
    """Its path over one stride, with the asset moved as commanded."""
    body, period_s, place, path = Body(load_robot("greeter"), 3.71), GAITS.walk.period_s, 0j, []
    for phase in np.arange(200) / 200:
        pose, heading = GAITS.pose(phase, speed_mps, turn_radps), turn_radps * period_s * phase
        base = place + complex(*pose.base_m[:2]) * np.exp(1j * heading)
        place += speed_mps * period_s / 200 * np.exp(1j * heading)
        body.data.qpos[:3], body.data.qpos[7:19] = (base.real, base.imag, pose.base_m[2]), pose.q
        mujoco.mju_euler2Quat(body.data.qpos[3:7], pose.base_rpy + np.array((0, 0, heading)), "XYZ")
        body.place()
        path.append(body.position("left_sole"))
    return np.array(path)


@pytest.mark.parametrize(("speed", "turn"), [(0.43, 0), (0.2, 0), (0.35, 0.3), (0, -0.3), (-0.2, 0)])
def test_a_blend_plants_the_foot_and_strides_as_far_as_the_body_goes(speed, turn):
    path = left_sole(speed, turn)
    assert np.ptp(path[15:105, :2], axis=0).max() < 0.01
    assert path[:, 2].max() > 0.035
    if not turn:
        assert path[-1, 0] - path[0, 0] == pytest.approx(speed * GAITS.walk.period_s, abs=0.01)


def test_the_shipped_loops_have_twelve_channels_and_repeat_to_a_milliradian():
    assert len(GAITS.joint_names) == 12
    assert all(loop.gap_rad < 1e-3 for loop in GAITS.loops.values())


def test_no_joint_steps_at_the_wrap_or_when_the_command_jumps():
    playback, step_s = GaitPlayback(GAITS), 0.004
    commands = [(0.6, 0.0), (0.0, -0.5), (math.nan, 0.0), (99.0, 99.0)]
    poses = [playback.step(*command, step_s) for command in commands for _ in range(400)]
    q, dq = np.array([pose.q for pose in poses]), np.array([pose.dq for pose in poses])
    assert np.abs(np.diff(q, axis=0)).max() < 8.0 * step_s
    assert np.diff(q, axis=0) / step_s == pytest.approx((dq[1:] + dq[:-1]) / 2, abs=0.15)


def test_a_hand_over_takes_up_the_matching_phase():
    playback, pose = GaitPlayback(GAITS, 0.3), GAITS.pose(0.62, 0.3, 0.0)
    playback.match(pose.q, pose.dq)
    assert playback.phase == pytest.approx(0.62, abs=0.01)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda document: document["idle"]["q"].pop(), "idle.q"),
        (lambda document: document.update(version=2), "version"),
        (lambda document: document["walk"].update(speed_mps=0), "forward"),
    ],
)
def test_damaged_loops_are_refused(tmp_path, damage, said):
    document = GAITS.model_dump(mode="json")
    damage(document)
    (tmp_path / "loops.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=said):
        load_gaits(tmp_path / "loops.json")
