"""One good log of each kind, damaged in named ways."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bench import _recordings as made
from surefoot.commands._check import check
from surefoot.logs.mapping.log import open_log

EXAMPLES = Path(__file__).parents[2] / "examples/maps"
FORCE, MOMENT, QUATERNION = made.WRENCH[:3], made.WRENCH[3:], made.QUATERNION


def stack(columns, names):
    return np.column_stack([columns[name] for name in names])


def put(names, values):
    return dict(zip(names, values.T, strict=True))


def turns(columns, prefix=""):
    return Rotation.from_quat(stack(columns, [prefix + name for name in QUATERNION]), scalar_first=True)


def scaled(names, factor):
    return lambda c: {name: c[name] * factor for name in names}


def in_world(c):
    return put(FORCE, turns(c).apply(stack(c, FORCE) - (1, -2, 3))) | put(
        MOMENT, turns(c).apply(stack(c, MOMENT) - (0.1, 0, -0.1))
    )


def imu():
    """A base that sways about all three axes, and a knee that swings."""
    t, random = np.arange(2000) / 200, np.random.default_rng(0)
    turn = Rotation.from_euler("xyz", np.column_stack([0.2 * np.sin(3 * t), 0.2 * np.sin(2 * t), 0.3 * t]))
    gyro = np.vstack([(turn[:-1].inv() * turn[1:]).as_rotvec() * 200, np.zeros(3)])
    values = np.hstack([turn.inv().apply((0, 0, made.GRAVITY)), gyro]) + random.normal(0, 0.01, (2000, 6))
    body = put(ACCELERATION + GYRO, values) | put(IMU_TURN, turn.as_quat(scalar_first=True))
    return made.walk(10) | body | {"q_knee": np.sin(2 * t), "dq_knee": 2 * np.cos(2 * t)}


ACCELERATION, GYRO = ([f"imu_{kind}{axis}" for axis in "xyz"] for kind in "aw")
IMU_TURN = [f"imu_{name}" for name in QUATERNION]
WALL = Rotation.from_euler("x", 90, degrees=True)
BOTH = [
    "left_fz",
    "right_fz",
    "left_fx",
    "right_fx",
    "left_fy",
    "right_fy",
    "left_ty",
    "right_ty",
    "left_tx",
    "right_tx",
]
DAMAGE = {
    "wrist: sign flipped": (made.wrist, scaled(made.WRENCH, -1), "sign"),
    "wrist: in the base frame": (made.wrist, in_world, "frame"),
    "wrist: axes swapped": (made.wrist, lambda c: {"fx": c["fy"], "fy": -c["fx"]}, "frame"),
    "wrist: on a wall": (
        made.wrist,
        lambda c: put(QUATERNION, (WALL * turns(c)).as_quat(scalar_first=True)),
        "gravity_direction",
    ),
    "wrist: xyzw": (made.wrist, lambda c: put(QUATERNION, turns(c).as_quat()), "quaternion_order"),
    "wrist: inverse": (made.wrist, scaled(QUATERNION[1:], -1), "frame"),
    "wrist: not unit": (made.wrist, scaled(QUATERNION, 2), "quaternion"),
    "wrist: all zero": (made.wrist, scaled(QUATERNION, 0), "quaternion"),
    "wrist: N mm": (made.wrist, scaled(MOMENT, 1000), "units"),
    "wrist: moment about the base": (
        made.wrist,
        lambda c: put(MOMENT, stack(c, MOMENT) + turns(c).inv().apply((8, 3, 0))),
        "moment",
    ),
    "wrist: drift": (made.wrist, lambda c: {"fx": c["fx"] + c["t"] / 6}, "drift"),
    "wrist: clipped": (made.wrist, lambda c: {"fx": np.minimum(c["fx"], c["fx"].max() - 1)}, "clipped"),
    "wrist: stuck": (made.wrist, lambda c: {"fy": 0 * c["fy"] + 3}, "stuck"),
    "wrist: touched": (
        made.wrist,
        lambda c: {"fx": c["fx"] + 30 * ((c["t"] > 8) & (c["t"] < 14))},
        "not_rigid",
    ),
    "feet: sign flipped": (made.walk, scaled(["left_fz"], -1), "sign"),
    "feet: axes swapped": (made.walk, lambda c: {"left_fx": c["left_fz"], "left_fz": c["left_fx"]}, "frame"),
    "feet: heavier than the model": (made.walk, scaled(BOTH, 182 / 160), "weight"),
    "feet: kgf": (made.walk, scaled(BOTH, 1 / 9.8), "units"),
    "feet: z down": (made.walk, scaled(["left_z"], -1), "sign"),
    "feet: mm": (made.walk, scaled(["left_z"], 1000), "units"),
    "feet: ms": (made.walk, scaled(["t"], 1000), "time_unit"),
    "feet: microseconds": (made.walk, lambda c: {"t": (c["t"] + 1.7e9) * 1e6}, "time_unit"),
    "feet: clipped": (made.walk, lambda c: {"left_fz": np.minimum(c["left_fz"], 500)}, "clipped"),
    "feet: frozen": (
        made.walk,
        lambda c: {"left_fz": np.where(abs(c["t"] - 8) < 1, 301.5, c["left_fz"])},
        "stuck",
    ),
    "feet: drift": (made.walk, lambda c: {"left_fz": c["left_fz"] + 5 * c["t"]}, "drift"),
    "feet: infinite": (
        made.walk,
        lambda c: {"left_fz": np.where(c["t"] == 5, np.inf, c["left_fz"])},
        "not_finite",
    ),
    "imu: g": (imu, scaled(ACCELERATION, 1 / 9.81), "units"),
    "imu: on Mars": (imu, scaled(ACCELERATION, 0.38), "gravity"),
    "imu: upside down": (imu, scaled(ACCELERATION, -1), "sign"),
    "imu: deg/s": (imu, scaled(GYRO, 57.3), "units"),
    "imu: xyzw": (imu, lambda c: put(IMU_TURN, turns(c, "imu_").as_quat()), "quaternion_order"),
    "joints: degrees": (imu, scaled(["q_knee", "dq_knee"], 57.3), "units"),
    "joints: speed reversed": (imu, scaled(["dq_knee"], -1), "sign"),
}


def checked(tmp_path, columns, **options):
    return check(made.write_table(tmp_path / "log.csv", columns, 16), out=tmp_path, **options)


def kinds(result, severity="FAIL"):
    return {problem.kind for problem in result.problems if problem.severity == severity}


@pytest.mark.parametrize("good", [made.wrist, made.walk, imu])
def test_a_good_log_passes(tmp_path, good):
    result = checked(tmp_path, good(), mass=60)
    assert (result.verdict, result.problems, result.exit_code) == ("PASS", (), 0)


@pytest.mark.parametrize("name", DAMAGE)
def test_each_fault_is_named(tmp_path, name):
    good, damage, kind = DAMAGE[name]
    columns = good()
    result = checked(tmp_path, columns | damage(columns), mass=60)
    assert (result.verdict, result.exit_code) == ("FAIL", 1)
    assert kind in kinds(result)


@pytest.mark.parametrize(
    ("damage", "kind"),
    [
        (lambda c: {"t": c["t"] + 0.5 * (c["t"] > 6)}, "gap"),
        (lambda c: {"t": c["t"] % 6}, "time_jump"),
        (lambda c: {"t": c["t"].round(1)}, "repeated_time"),
        (lambda c: {"left_fz": np.where(c["t"] == 5, np.nan, c["left_fz"])}, "empty_cells"),
    ],
)
def test_missing_data_never_pass(tmp_path, damage, kind):
    result = checked(tmp_path, made.walk() | damage(made.walk()))
    assert (result.verdict, result.exit_code, kinds(result, "INCOMPLETE")) == ("INCOMPLETE", 3, {kind})


def test_a_constant_channel_is_absent(tmp_path):
    walk = made.walk()
    result = checked(tmp_path, {"t": walk["t"], "left_fz": 0 * walk["t"]})
    assert kinds(result, "NOTE") == {"constant"}
    assert not result.commands["survey"].supported


@pytest.mark.parametrize(("late_s", "advice"), [(0.2, "-0.20"), (-5 * 3600, "18000")])
def test_the_offset_between_two_clocks_is_estimated(tmp_path, late_s, advice):
    wrist = made.wrist()
    made.write_table(tmp_path / "b.csv", {"t": wrist["t"] + late_s, **{n: wrist.pop(n) for n in QUATERNION}})
    (tmp_path / "map.yaml").write_text("streams: [{}, {file: b.csv}]")
    result = checked(tmp_path, wrist, map=tmp_path / "map.yaml")
    assert advice in next(problem.message for problem in result.problems if problem.kind == "clock_offset")


def test_the_first_map_can_be_used_and_never_replaces_an_edited_one(tmp_path):
    walk = made.walk()
    walk["t"] = walk["t"] * 1000
    first = checked(tmp_path, walk).map
    assert checked(tmp_path, walk, map=first).verdict == "PASS"
    first.write_text("edited")
    assert checked(tmp_path, walk).map != first
    assert first.read_text() == "edited"


def test_unknown_streams_are_listed_and_their_names_stay_text(surefoot, tmp_path):
    name = '/[bold]x\n"a": \x1b[2J'
    rows = [(name, "lab/Thing", i * 10**7, {"load\n- y": i}) for i in range(30)]
    bag = made.write_mcap(tmp_path / "a.mcap", rows, encoding="json")
    call = surefoot("check", bag, "--json")
    assert (call.code, call.json["verdict"]) == (3, "INCOMPLETE")
    assert [(s["name"], s["samples"], s["rate_hz"]) for s in call.json["streams"]] == [(name, 30, 100)]
    assert not open_log(bag, call.json["map"]).columns
    printed = surefoot("check", bag).out
    assert "[bold]" in printed
    assert "\x1b" not in printed


def test_an_absent_log_exits_2(surefoot):
    call = surefoot("check", "nothing.mcap")
    assert call.code == 2
    assert "nothing.mcap" in call.err


@pytest.mark.parametrize(
    ("recording", "example", "failures"),
    [
        ("wrist-kuka/0-calibration_fts-accel.csv", None, set()),
        ("wrist-kuka/1-baseline_wrench.csv", "wrist-kuka", set()),
        ("wrist-kuka/3-vibrations-contact_wrench.csv", "wrist-kuka", {"not_rigid"}),
        ("foot-talos", "foot-talos", set()),
        ("foot-atlas-go1/GO1_normal_surface.csv", "foot-go1", {"clipped"}),
        ("sand-plate/force-displacement_4.bag", "sand-plate-bag", set()),
    ],
)
def test_real_recordings_show_just_their_known_faults(data, tmp_path, recording, example, failures):
    result = check(data / recording, map=example and EXAMPLES / f"{example}.yaml", out=tmp_path)
    assert (kinds(result), result.verdict) == (failures, "FAIL" if failures else "PASS")


def test_the_real_imu_bag_shows_its_gap(data, tmp_path):
    result = check(data / "formats/plotjuggler/tilt_laser.bag", out=tmp_path)
    assert any(problem.kind == "gap" and "683 ms" in problem.message for problem in result.problems)


def test_poses_about_one_slanted_axis_are_no_fault(tmp_path):
    turn = Rotation.from_rotvec(np.outer(np.linspace(0, 3, 9), (0.6, 0, 0.8)))
    force = turn.inv().apply((0, 0, -20))
    columns = put(FORCE, force) | put(MOMENT, np.cross((0, 0, 0.1), force))
    assert checked(tmp_path, columns | put(QUATERNION, turn.as_quat(scalar_first=True))).verdict == "PASS"


def test_the_pull_of_mud_on_a_lifting_foot_is_not_drift(tmp_path):
    columns = made.walk()
    t, force = columns["t"], columns["left_fz"]
    last_loaded_s = np.maximum.accumulate(np.where(force > 20, t, 0))
    pulled = (force <= 20) & (t - last_loaded_s < 0.1) & (t > t[-1] / 2)
    assert pulled.any()
    assert "drift" not in kinds(checked(tmp_path, columns | {"left_fz": force - 120 * pulled}, mass=60))
