"""`surefoot weigh`, on tables worked out here from F = m·g and M = c × F, and on real recordings."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bench._weighing_rig import Carry, frames, robot_with
from surefoot.commands._weigh import weigh
from surefoot.guard.physics.model.body import Body

EXAMPLES = Path(__file__).parents[2] / "examples"
G = 9.81
HEADER = "fx,fy,fz,tx,ty,tz,qw,qx,qy,qz"
COM = np.array([0.02, -0.03, 0.08])
BIAS = np.array([4.0, -2.0, 7.0, 0.3, -0.2, 0.1])
NOISE = np.repeat([0.1, 0.004], 3)


def spread(count=12, seed=0):
    return Rotation.random(count, rng=seed)


def pitched(*degrees):
    return Rotation.from_euler("y", np.array(degrees)[:, None], degrees=True)


def still(turns, mass=3.0, com=COM, gravity=(0, 0, -G), seed=1, noise=NOISE, bias=BIAS):
    force = mass * turns.inv().apply(np.array(gravity, float))
    wrench = np.hstack((force, np.cross(com, force)))
    return wrench + bias + noise * np.random.default_rng(seed).normal(size=wrench.shape)


@pytest.fixture
def table(tmp_path):
    def write(wrench, turns, name="poses.csv", t=None, header=HEADER):
        columns = [wrench, turns.as_quat(scalar_first=True) if isinstance(turns, Rotation) else turns]
        rows = np.column_stack(columns if t is None else [t, *columns])
        np.savetxt(
            tmp_path / name, rows, "%.7f", ",", header=header if t is None else f"t,{header}", comments=""
        )
        return tmp_path / name

    return write


def covers(result, mass=3.0, com=COM):
    error = np.array([result.mass_kg, *result.com_m]) - [mass, *com]
    return (
        result.verdict == "IDENTIFIED"
        and (np.abs(error) < 3 * np.array([result.sigma_mass, *result.sigma_com])).all()
    )


def test_the_command_prints_the_contract_and_writes_a_report(surefoot):
    call = surefoot("weigh", EXAMPLES / "wrist-poses.csv", "--json")
    found = call.json
    assert (call.code, found["verdict"], found["com_frame"], found["gravity_mps2"]) == (
        0,
        "IDENTIFIED",
        "sensor",
        G,
    )
    assert found["mass_kg"] == pytest.approx(3.0, abs=0.03)
    assert found["com_m"] == pytest.approx(COM, abs=0.002)
    assert np.sqrt(np.diag(found["com_covariance"])) == pytest.approx(found["sigma_com"])
    assert found["motion"]["verdict"] == "UNKNOWN" and found["motion"]["slosh_peak_hz"] is None
    assert "IDENTIFIED" in Path(found["report"]).read_text()
    assert "IDENTIFIED" in surefoot("weigh", EXAMPLES / "wrist-poses.csv").out


@pytest.mark.parametrize(("count", "noise"), [(4, 0.5), (6, 0.02), (10, 0.5), (24, 0.8), (24, 0.0)])
def test_good_poses_pass_and_three_sigma_covers_them(table, count, noise):
    passed = 0
    for seed in range(12):
        turns = spread(count, seed)
        wrench = still(turns, seed=seed, noise=noise * np.repeat([1.0, 0.04], 3))
        result = weigh(table(wrench, turns), out=None)
        passed += result.com_m is not None and covers(result)
    assert passed >= 11


def test_sigma_has_a_floor_that_more_poses_cannot_shrink(table):
    turns = spread(3000)
    assert weigh(table(still(turns, 0.9), turns), out=None).sigma_mass > 0.01


def test_gravity_is_never_assumed(table):
    turns = spread()
    log = table(still(turns, 10.0, gravity=(0, 0, -3.71), noise=0), turns)
    assert weigh(log, gravity=3.71, out=None).mass_kg == pytest.approx(10.0, abs=2e-3)
    assert weigh(log, out=None).mass_kg == pytest.approx(3.78186, abs=0.00038)


@pytest.mark.parametrize(
    ("degrees", "reason"), [((0, 0, 1), "too alike"), ((0, 40), "2 tilts"), ((0, 40, -40), "return")]
)
def test_too_few_poses_are_unknown_with_the_next_pose(surefoot, table, degrees, reason):
    turns = pitched(*degrees)
    call = surefoot("weigh", table(still(turns), turns), "--json")
    assert (call.code, call.json["verdict"]) == (3, "UNKNOWN")
    assert reason in call.json["reason"] and call.json["next_pose"]["angle_deg"] == 40


def test_one_pose_and_its_tare_give_the_mass_and_name_the_unseen_axis(table):
    turns = pitched(0)
    result = weigh(
        table(still(turns), turns), empty=table(still(turns, 0.0, seed=2), turns, "e.csv"), out=None
    )
    assert result.verdict == "UNKNOWN" and result.com_m is None
    assert result.mass_kg == pytest.approx(3.0, abs=0.05)
    assert result.unseen_axis == pytest.approx((0, 0, 1), abs=0.05)
    assert result.next_pose.axis == pytest.approx((0, 1, 0))


@pytest.mark.parametrize("moved_from", [1, 2, 3])
def test_a_third_pose_and_the_return_show_a_shift(surefoot, table, moved_from):
    turns = pitched(0, 40, -40, 0)
    com = COM + np.outer(np.arange(4) >= moved_from, [0.05, 0, 0])
    call = surefoot("weigh", table(still(turns, com=com), turns), "--json")
    assert (call.code, call.json["verdict"], call.json["mass_kg"]) == (1, "INCONSISTENT", None)
    assert covers(weigh(table(still(turns), turns), out=None))


@pytest.mark.parametrize(("count", "push_n"), [(5, 6.0), (24, 2.0)])
def test_a_touch_in_one_pose_is_inconsistent(table, count, push_n):
    turns = spread(count)
    wrench = still(turns)
    wrench[2, 0] += push_n
    result = weigh(table(wrench, turns), out=None)
    assert result.verdict == "INCONSISTENT" and "ose 3" in result.reason


def in_base_frame(turns):
    wrench = still(turns, bias=0)
    return np.hstack((turns.apply(wrench[:, :3]), turns.apply(wrench[:, 3:]))), turns


MISLABELLED = {
    "sign is flipped": lambda turns: (-still(turns), turns),
    "x, y, z, w": lambda turns: (still(turns), turns.as_quat()),
    "inverted": lambda turns: (still(turns), turns.inv()),
    "base frame": in_base_frame,
    "(1.00, 0.00, 0.00)": lambda turns: (still(turns, gravity=(G, 0, 0)), turns),
    "turned 45°": lambda turns: (still(turns * Rotation.from_euler("z", 45, degrees=True)), turns),
    "y axis is reversed": lambda turns: (still(turns) * [1, -1, 1, 1, -1, 1], turns),
    "N·mm": lambda turns: (still(turns) * np.repeat([1, 1e3], 3), turns),
    "outside any container": lambda turns: (still(turns, com=40 * COM), turns),
}


@pytest.mark.parametrize("finding", MISLABELLED)
def test_a_slip_of_convention_is_refused_and_named(table, finding):
    result = weigh(table(*MISLABELLED[finding](spread())), out=None)
    assert result.verdict == "INCONSISTENT" and finding in result.reason


def test_the_robots_container_catches_a_moment_about_another_point(table):
    turns = spread()
    log = table(still(turns, com=COM + np.array([0, 0, 0.5])), turns)
    assert weigh(log, out=None).verdict == "IDENTIFIED"
    assert "outside any container" in weigh(log, robot="porter", out=None).reason


@pytest.mark.parametrize(
    ("column", "damage", "finding"),
    [(2, lambda fz: fz.clip(max=25), "fz is clipped"), (3, lambda tx: 0 * tx, "absent")],
)
def test_a_clipped_or_stuck_gauge_gives_unknown(table, column, damage, finding):
    turns = spread(24)
    wrench = still(turns)
    wrench[:, column] = damage(wrench[:, column])
    result = weigh(table(wrench, turns), out=None)
    assert (result.verdict, result.mass_kg) == ("UNKNOWN", None) and finding in result.reason


@pytest.mark.parametrize("drift_n", [0.0, 4.0])
def test_an_empty_log_removes_the_hand_and_each_poses_own_bias(table, drift_n):
    turns = spread()
    cables = np.random.default_rng(5).normal(size=(12, 6)) * np.repeat([2.0, 0.1], 3)
    hand = still(turns, 1.2, np.array([0, 0, 0.04]), noise=0) + cables
    loaded = table(hand + still(turns, bias=[0, 0, drift_n, 0, 0, 0]), turns)
    empty = table((hand + still(turns, 0.0, bias=0, seed=2))[::-1], turns[::-1], "empty.csv")
    result = weigh(loaded, empty=empty, out=None)
    assert covers(result) and result.mass_kg == pytest.approx(3.0, abs=0.03)
    assert weigh(loaded, out=None).verdict == "INCONSISTENT"


def test_swapped_logs_and_a_dead_sensor_are_refused(table):
    turns = spread()
    swapped = weigh(table(still(turns, 1.0), turns), empty=table(still(turns), turns, "e.csv"), out=None)
    assert swapped.verdict == "INCONSISTENT" and "the tare held a load" in swapped.reason
    assert weigh(table(0 * still(turns), turns), out=None).verdict == "UNKNOWN"


def test_an_empty_log_of_other_poses_still_removes_the_hand(table):
    turns, others = spread(), spread(seed=9)
    loaded = table(still(turns) + still(turns, 1.2, -COM, bias=0, noise=0), turns)
    assert covers(weigh(loaded, empty=table(still(others, 1.2, -COM), others, "empty.csv"), out=None))


def test_squeeze_between_two_wrists_is_not_weight(table):
    turns = spread()
    squeeze = np.outer(np.linspace(40, 160, 12), [0, 1, 0, 0, 0.002, 0])
    columns, names = [], []
    for side, sign, seed in (("left", 1, 1), ("right", -1, 2)):
        place = np.array([0, 0.2 * sign, 0])
        columns += [
            still(turns, 1.5, COM - place, seed=seed) + sign * squeeze,
            turns.as_quat(scalar_first=True),
        ]
        columns += [turns.apply(place) + np.array([1.0, 2.0, 1.0])]
        names += [f"{side}_wrist_{name}" for name in [*HEADER.split(","), "x", "y", "z"]]
    result = weigh(table(np.hstack(columns[:-1]), columns[-1], header=",".join(names)), out=None)
    assert covers(result) and result.com_frame == "grasp" and result.sigma_mass < 0.1


def moving(t, turns, inertia=np.zeros((3, 3)), com=COM, accel=0.0):  # noqa: B008
    """Newton and Euler in the world frame, by differences."""
    matrices = turns.as_matrix()

    def rate(values):
        return np.gradient(values, t, axis=0)

    centre = turns.apply(com)
    force = -3.0 * (rate(rate(centre)) + accel + np.array([0, 0, G]))
    omega = (rate(matrices) @ matrices.swapaxes(1, 2))[:, (2, 0, 1), (1, 2, 0)]
    moment = np.cross(centre, force) - rate(
        (matrices @ inertia @ matrices.swapaxes(1, 2) @ omega[..., None])[..., 0]
    )
    wrench = np.hstack((turns.inv().apply(force), turns.inv().apply(moment)))
    return wrench + BIAS + NOISE * np.random.default_rng(3).normal(size=wrench.shape)


T = np.arange(0, 12, 0.004)
SHAKEN = Rotation.from_rotvec(
    0.35 * np.sin(np.outer(T, [5.0, 6.3, 7.7])) + 0.5 * np.sin(np.outer(T, [0.6, 0.9, 0.4]))
)


def test_excitation_gives_all_ten_parameters(table):
    inertia = np.array([[0.06, 0.005, 0.0], [0.005, 0.08, -0.01], [0.0, -0.01, 0.05]])
    result = weigh(table(moving(T, SHAKEN, inertia), SHAKEN, t=T), out=None)
    assert covers(result) and result.motion.verdict == "RIGID"
    error = np.array(result.inertia_kgm2) - [0.06, 0.08, 0.05, 0.005, 0.0, -0.01]
    assert (np.abs(error) < 3 * np.array(result.sigma_inertia)).all() and np.abs(error).max() < 0.005


def test_an_inertia_that_no_body_has_gives_way_to_the_containers_bound(table):
    result = weigh(
        table(moving(T, SHAKEN, np.diag([0.02, 0.02, 0.09])), SHAKEN, t=T), robot="porter", out=None
    )
    assert covers(result) and result.inertia_kgm2 is None
    assert result.bounding_inertia[2] == pytest.approx(3.0 * 0.08, rel=0.05)


def held(*degrees, seconds=2.0):
    t = np.arange(0, seconds * len(degrees), 0.01)
    return t, pitched(*np.array(degrees, float)[(t // seconds).astype(int)])


def test_still_holds_in_a_timed_log_are_not_excitation(table):
    t, turns = held(0, 40, -40, 0)
    result = weigh(table(still(turns), turns, t=1.7e9 + t), out=None)
    assert covers(result) and result.motion.verdict == "UNKNOWN"


def test_a_bias_that_drifts_4_n_in_five_minutes_is_covered(table):
    t, turns = held(0, 40, -40, 80, 0, seconds=60.0)
    t, turns = t[::5], turns[::5]
    assert covers(weigh(table(still(turns) + np.outer(t / 300, [0, 0, 4, 0, 0, 0]), turns, t=t), out=None))


def test_slosh_and_a_shift_are_seen_where_the_mass_is_not(table):
    t, turns = held(0, seconds=8.0)
    ringing = np.outer(2 * np.exp(-0.2 * t) * np.sin(2 * np.pi * 1.43 * t), [1, 0, 0, 0, 0.1, 0])
    motion = (result := weigh(table(still(turns) + ringing, turns, t=t), out=None)).motion
    assert (result.verdict, motion.verdict) == ("UNKNOWN", "SLOSHING")
    assert motion.slosh_peak_hz == pytest.approx(1.43, abs=0.02)
    slid = still(turns, com=COM + np.outer(t > 4, [0.03, 0, 0]))
    assert weigh(table(slid, turns, t=t), out=None).motion.verdict == "SHIFTED"
    assert weigh(table(still(turns), turns, t=t), out=None).motion.verdict == "UNKNOWN"


def test_joint_torques_weigh_with_the_robots_model(surefoot, tmp_path):
    robot = robot_with(wrists=False)
    joints = Body(robot, G).joint_names
    names = ["t", *(f"{kind}_{joint}" for kind in ("q", "dq", "tau") for joint in joints)]
    names += [f"imu_{kind}{axis}" for kind in "aw" for axis in "xyz"]
    rows = np.array(
        [
            [f.t_ns / 1e9, *f.joints.q, *f.joints.dq, *f.joints.tau, *f.imu.accel_mps2, *f.imu.gyro_radps]
            for f in frames(Carry(6.0, robot=robot))
        ]
    )
    for name, part in (("empty", rows[:, 0] < 0.6), ("loaded", rows[:, 0] > 1.6)):
        np.savetxt(tmp_path / f"{name}.csv", rows[part], "%.6f", ",", header=",".join(names), comments="")
    tared = surefoot("weigh", "loaded.csv", "--robot", "porter", "--empty", "empty.csv", "--json").json
    assert (tared["verdict"], tared["source"]) == ("IDENTIFIED", "JOINT_TORQUE")
    assert tared["mass_kg"] == pytest.approx(6.0, abs=0.5)
    alone = surefoot("weigh", "loaded.csv", "--robot", "porter", "--json").json
    assert abs(alone["mass_kg"] - 6.0) < 3 * alone["sigma_mass"] and "--empty" in alone["reason"]
    call = surefoot("weigh", "loaded.csv")
    assert call.code == 2 and "--robot" in call.err


ROW = "1,2,3,0.1,0.2,0.3"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "cannot be read"),
        ("", "empty"),
        (f"{HEADER}\n", "no "),
        (f"fx,fy,fz,tx,ty,tz\n{ROW}\n", "orientation"),
        ("fx,fy,fz,qw,qx,qy,qz\n1,2,3,1,0,0,0\n", "tx, ty, tz"),
        (f"{HEADER}\n{ROW},1,0,0,0\n{ROW},one,0,0,0\n", "one"),
        (f"{HEADER}\n{ROW},1,0,0,0\n{ROW},0,0,0,0\n", "sample 2"),
        (f"{HEADER}\n{ROW},2,0,0,0\n", "length 2"),
        (f"{HEADER}\n1e300,2,3,0,0,0,1,0,0,0\n", "fx"),
        (
            f"fx,fy,fz,tx,ty,tz,r11,r12,r13,r21,r22,r23,r31,r32,r33\n{ROW},1,0,0,0,1,0,0,0,-1\n",
            "not a rotation",
        ),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_writes_nothing(surefoot, tmp_path, text, words):
    if text is not None:
        (tmp_path / "log.csv").write_text(text)
    call = surefoot("weigh", "log.csv")
    assert call.code == 2 and "log.csv" in call.err and words in call.err and "Traceback" not in call.err
    assert not (tmp_path / "surefoot-out").exists()


@pytest.mark.parametrize("gravity", ["0", "-9.81", "nan", "981"])
def test_an_impossible_gravity_exits_2(surefoot, gravity):
    call = surefoot("weigh", EXAMPLES / "wrist-poses.csv", f"--gravity={gravity}")
    assert call.code == 2 and "--gravity" in call.err


def test_rows_with_empty_cells_are_left_out_aloud(table):
    turns = spread()
    wrench = still(turns)
    wrench[4, 3] = np.nan
    result = weigh(table(wrench, turns), out=None)
    assert covers(result) and len(result.poses) == 11
    assert any("left out" in problem.message for problem in result.problems)


def test_the_real_still_poses(data):
    result = weigh(data / "wrist-kuka" / "0-calibration_fts-accel.csv", gravity=9.82085, out=None)
    assert result.verdict == "IDENTIFIED" and result.mass_kg == pytest.approx(0.932, abs=0.005)
    assert result.com_m[2] == pytest.approx(0.0439, abs=0.0015)


@pytest.mark.parametrize("run", ["1-baseline", "2-vibrations", "3-vibrations-contact"])
def test_the_real_moving_runs(data, run):
    log = data / "wrist-kuka" / f"{run}_wrench.csv"
    result = weigh(log, map=EXAMPLES / "maps" / "wrist-kuka.yaml", gravity=9.82085, out=None)
    assert result.motion.verdict not in ("SLOSHING", "SHIFTED")
    if "contact" in run:
        assert (result.verdict, result.mass_kg) == ("INCONSISTENT", None)
    else:
        assert result.verdict == "IDENTIFIED" and abs(result.mass_kg - 0.932) < 3 * result.sigma_mass < 0.09


def test_the_real_slosh(data):
    result = weigh(data / "slosh" / "y_noRot.bag", map=EXAMPLES / "maps" / "slosh.yaml", out=None)
    assert (result.verdict, result.motion.verdict) == ("UNKNOWN", "SLOSHING")
    assert result.motion.slosh_peak_hz == pytest.approx(3.03, abs=0.1)
    assert result.motion.damping_ratio == pytest.approx(0.007, abs=0.004)


def test_a_run_weighs_again_to_what_simulate_said(surefoot, tmp_path):
    payload = "payload: {truth: {mass: 4.0}, manifest: {mass: 2.0, tags: [liquid]}}"
    course = "course: [{length: 2.0, ground: PAVED}]"
    (tmp_path / "box.yaml").write_text(f"robot: porter\nspeed: 0.5\ntime_limit: 5.5\n{course}\n{payload}\n")
    run = surefoot("simulate", "box.yaml", "--json").json
    again = surefoot("weigh", run["log"], "--json").json
    assert again | {"report": None} == run["payload"]
    assert again["mass_kg"] == pytest.approx(4.0, abs=0.3) and again["manifest_disagrees"]
