"""A policy from an ONNX file and a YAML, on networks small enough to work by hand, and on a published one."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from onnx import helper

from bench._g1_policy import G1
from bench._onnx_files import save
from surefoot import Sensed
from surefoot.autonomy import OnnxPolicy
from surefoot.core.errors import InputError
from surefoot.core.files.description import load
from surefoot.core.frame import ImuSample, JointSample
from surefoot.core.robot import load_robot
from surefoot.core.robot.learned import LearnedPolicy
from surefoot.sim.scenarios.scenario import load_scenario

JOINTS = ("left_knee", "right_knee", "elbow")
HEAD = "network: n.onnx\nrest_rad: {'*_knee': 0.5, others: 0}\nkp: 10\nkd: [1, 2, 3]\naction: {scale: 1}\n"


def linear(folder, text, inputs, picked=(0, 1, 2), **options):
    """The network's outputs are its inputs at `picked`."""
    nodes = [helper.make_node("Gemm", ["obs", "w"], ["actions"], transB=1)]
    arrays = {"w": np.eye(inputs, dtype=np.float32)[list(picked)]}
    save(folder / "n.onnx", nodes, {"obs": ["n", inputs]}, {"actions": ["n", len(picked)]}, arrays, **options)
    (folder / "p.yaml").write_text(text)
    return folder / "p.yaml"


def sensed(t_s, q=(0.0, 0.0, 0.0), gyro=(0.0, 0.0, 0.0), turn=None, **more):
    t_ns = round(t_s * 1e9)
    imu = ImuSample(t_ns, np.zeros(3), np.array(gyro))
    joints = JointSample(t_ns, np.array(q), 2 * np.array(q))
    turn = np.eye(3) if turn is None else turn
    return Sensed(t_ns=t_ns, imu=imu, joints=joints, world_from_base=turn, frame=None, limits=None, **more)


def outputs(policy, *arguments, velocity=(0.0, 0.0, 0.0), **more):
    return policy.step(sensed(*arguments, **more), velocity).q - policy.rest_rad


def test_the_networks_joint_order_holds_for_inputs_outputs_and_gains(tmp_path):
    text = HEAD + "joints: [elbow, '*_knee']\nobservations: [joint_offsets]"
    policy = OnnxPolicy(linear(tmp_path, text, 3, picked=(1, 2, 0)), JOINTS)
    command = policy.step(sensed(0.0, q=(0.6, 0.7, 0.3)), (0.0, 0.0, 0.0))
    assert command.q == pytest.approx([0.5 + 0.2, 0.5 + 0.3, 0.1]) and list(command.kd) == [2, 3, 1]


@pytest.mark.parametrize(
    ("history", "first", "second"),
    [
        ("{frames: 2}", [0, 0, 1], [1, 10, 2]),
        ("{frames: 2, start: first}", [1, 10, 1], [1, 10, 2]),
        ("{frames: 2, by: term}", [0, 1, 0], [1, 2, 10]),
        ("{frames: 2, newest_first: true}", [1, 10, 0], [2, 20, 1]),
    ],
)
def test_history_is_laid_out_as_described_and_moves_at_the_policys_rate(tmp_path, history, first, second):
    terms = "observations: [{term: gyro, pick: [0]}, {term: gyro, pick: [0], scale: 10}]"
    policy = OnnxPolicy(linear(tmp_path, f"{HEAD}history: {history}\n{terms}", 4), JOINTS)
    assert outputs(policy, 0.0, gyro=(1, 0, 0)) == pytest.approx(first)
    assert outputs(policy, 0.018, gyro=(7, 0, 0)) == pytest.approx(first)
    assert outputs(policy, 0.02, gyro=(2, 0, 0)) == pytest.approx(second)


@pytest.mark.parametrize(
    ("term", "expected"),
    [("gravity", (0.6, 0, -0.8)), ("base_velocity", (0.8, 0, 0.6)), ("roll_pitch_yaw", (0, 0.6435011, 0))],
)
def test_a_base_that_leans_forward(tmp_path, term, expected):
    policy = OnnxPolicy(linear(tmp_path, f"{HEAD}observations: [{term}]", 3), JOINTS)
    turn = np.array([(0.8, 0, 0.6), (0, 1, 0), (-0.6, 0, 0.8)])
    assert outputs(policy, 0.0, turn=turn, velocity_mps=(1, 0, 0)) == pytest.approx(expected)


def test_the_phase_rests_while_it_stands_and_then_starts_again(tmp_path):
    text = HEAD + "phase: {period_s: 2, standing: 0.5}\nobservations: [phase_sin, phase_cos, walking]"
    policy = OnnxPolicy(linear(tmp_path, text, 3), JOINTS)
    seen = [outputs(policy, t_s, velocity=(0, 0, yaw)) for t_s, yaw in ((0.3, 0), (0.7, 0.2), (1.2, 0.2))]
    np.testing.assert_allclose(seen, [(0, -1, 0), (0, 1, 1), (1, 0, 1)], atol=1e-6)


@pytest.mark.parametrize(("way", "elbow"), [("added", 2.0), ("observed", 0.8), ("held", 1.2)])
def test_an_arm_target(tmp_path, way, elbow):
    terms = "observations: [arm_targets, {term: constant, value: [0, 0.8]}]"
    text = f"{HEAD}arms: {{joints: [elbow], targets: {way}}}\n{terms}"
    policy = OnnxPolicy(linear(tmp_path, text, 3), JOINTS)
    assert outputs(policy, 0.0) == pytest.approx([0, 0, 0.8])
    assert outputs(policy, 0.02, arm_targets_rad={"elbow": 1.2}) == pytest.approx([1.2, 0, elbow])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[gyro]", "[gyro, gravity]", "line 6.*takes 3 numbers, and these come to 6 .gyro 3, gravity 3"),
        ("[gyro]", "[walking]", "multiply 'history.frames' by 3"),
        ("[gyro]", "[giro]", "line 6.*'gyro'"),
        ("[gyro]", "[{term: gyro, pick: [3]}]", "Pick from 0 to 2"),
        ("[gyro]", "[{term: gyro, scale: [1, 2]}]", "2 scales for 3"),
        ("[gyro]", "[{term: gyro, input: ob}]", "Did you mean 'obs'"),
        ("[gyro]", "[phase_sin]", "period_s"),
        ("'*_knee'", "left_nee", "line 2.*Did you mean 'left_knee'"),
        (", others: 0", "", "no number is given for elbow"),
        ("others: 0", "'left*': 0", "given both 0.5 and 0"),
        ("[1, 2, 3]", "[1, 2]", "line 4.*2 numbers for 3 joints"),
        ("kp: 10", "kp: -10", "negative"),
        ("{scale: 1}", "{scale: 1, joints: [elbow]}", "gives 3 numbers, for 1 joints"),
        ("n.onnx", "p.yaml", "torch.onnx.export"),
        ("n.onnx", "gone.onnx", "gone.onnx: cannot be read"),
    ],
)
def test_a_mistake_is_named_before_the_robot_moves(tmp_path, old, new, said):
    with pytest.raises(InputError, match=said):
        OnnxPolicy(linear(tmp_path, f"{HEAD}observations: [gyro]".replace(old, new), 3), JOINTS)


def test_the_identity_follows_values_and_weights_kept_apart_but_not_comments(tmp_path):
    text = HEAD + "observations: [gyro]"
    path = linear(tmp_path, text, 3, save_as_external_data=True, location="n.data", size_threshold=0)
    assert outputs(OnnxPolicy(path, JOINTS), 0.0, gyro=(1, 2, 3)) == pytest.approx([1, 2, 3])

    def identity(text):
        path.write_text(text)
        return load(LearnedPolicy, path).identity()

    first = identity(text)
    assert identity("# Tuned.\r\n" + text.replace("\n", "\r\n")) == first
    assert identity(text.replace("kp: 10", "kp: 11")) != first
    (tmp_path / "n.data").write_bytes((tmp_path / "n.data").read_bytes()[::-1])
    assert identity(text) != first


def test_a_recurrent_network_does_what_its_numpy_class_does(data, tmp_path):
    G1(data, tmp_path, "rl-gym")
    example = runpy.run_path(str(tmp_path / "unitree_policy.py"))
    with np.load(tmp_path / "weights.npz") as weights:
        by_hand = example["Policy"](dict(weights))
    policy = OnnxPolicy(tmp_path / "rl-gym.yaml", example["JOINTS"])
    random = np.random.default_rng(0)
    for tick in range(60):
        now = sensed(tick / 100, q=random.normal(0, 0.2, 12), gyro=random.normal(0, 0.3, 3))
        assert policy.step(now, (0.5, 0.1, 0.2)).q == pytest.approx(
            by_hand.step(now, (0.5, 0.1, 0.2)).q, abs=1e-4
        )


@pytest.mark.parametrize(("name", "speed_mps"), [("falcon", 0.47), ("holosoma", 0.38), ("rl-lab", 0.48)])
def test_each_example_walks_at_the_speed_that_it_has_in_plain_mujoco(data, tmp_path, name, speed_mps):
    run = G1(data, tmp_path, name).run([{"length": 9}], 0.5, 0, "none", physics={"contacts": "mujoco"})
    places_m = []
    for until_s in (1.5, 3.5):
        while run.duration_s < until_s:
            run.tick()
        places_m.append(run.world.data.qpos[0])
    assert np.diff(places_m) / 2 == pytest.approx(speed_mps, abs=0.04)


def test_no_policy_runs_on_anothers_evidence(data, surefoot):
    G1(data, Path.cwd(), "holosoma")
    Path("other.yaml").write_text(Path("holosoma.yaml").read_text().replace("0.25}", "0.26}"))
    Path("s.yaml").write_text("{robot: g1.yaml, speed: 0.5, course: [{length: 2, ground: PAVED}]}")
    named = (None, "holosoma.yaml", "other.yaml")
    own, same, other = (load_scenario("s.yaml", controller=each).robot.controller.digest for each in named)
    assert load_robot("g1.yaml").controller.digest == own == same != other
    call = surefoot("simulate", "s.yaml", "--controller", "unitree_policy:make")
    assert call.code == 2 and "described with the policy" in " ".join(call.err.split())
