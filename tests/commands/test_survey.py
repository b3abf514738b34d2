from pathlib import Path

import numpy as np
import polars as pl
import pytest

from surefoot.commands._survey import survey
from surefoot.core.records.feet import Grip, PatchClass
from surefoot.guard.feet import sole_rows as column
from surefoot.logs.mapping.log import Log
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage
from tests.guard.feet.synthetic_walk import TOUCH_S, joined, stance

WRENCH = ["fx", "fy", "fz", "tx", "ty", "tz"]
SOURCES = {
    "poses": ["x", "y", "z"],
    "velocities": ["vx", "vy", "vz"],
    "imu": ["ax", "ay", "az", "wx", "wy", "wz"],
}
SOURCES["all"] = [*SOURCES["poses"], *SOURCES["velocities"], *SOURCES["imu"], "qw", "qx", "qy", "qz"]


def walk(*grounds, noise=1.0, rate_hz=500):
    """Every native column of a left foot that steps 0.4 m between the stances."""
    random = np.random.default_rng(5)
    stances = [stance(seed=seed, rate_hz=rate_hz, **ground) for seed, ground in enumerate(grounds)]
    travelled = 0.0
    for rows in stances:
        swung = np.clip(rows[:, column.T] / (TOUCH_S - 0.02), 0, 1)
        rows[:, column.X] += travelled + 0.4 * (swung - np.sin(2 * np.pi * swung) / (2 * np.pi))
        travelled = rows[-1, column.X]
    rows = joined(*stances)
    t, place = rows[:, column.T], rows[:, column.X : column.Z + 1]
    velocity = np.gradient(place, t, axis=0)
    force = np.gradient(velocity, t, axis=0) + np.array([0.03, -0.02, 9.81])
    groups = (
        (WRENCH, rows[:, column.FX : column.TZ + 1], 0.0),
        (SOURCES["poses"], place, 5e-4),
        (SOURCES["velocities"], velocity, 0.005),
        (["ax", "ay", "az"], force, 0.05),
        (["wx", "wy", "wz"], np.full_like(place, 0.002), 0.004),
        (["qw", "qx", "qy", "qz"], rows[:, column.QW : column.QZ + 1], 1e-4),
    )
    columns = {"t": t}
    for names, values, sigma in groups:
        noisy = values + random.normal(0, noise * sigma, values.shape)
        columns |= {f"left_{name}": noisy[:, index] for index, name in enumerate(names)}
    return pl.DataFrame(columns)


def saved(folder, table, names=None):
    kept = table if names is None else table.select("t", *(f"left_{name}" for name in names))
    kept.write_csv(folder / "walk.csv")
    return folder / "walk.csv"


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(("noise", "rate_hz"), [(0, 500), (1, 200), (1, 1000)])
def test_any_one_source_tells_a_slide_from_a_hold(tmp_path, source, noise, rate_hz):
    table = walk({"mu": 0.18}, {"slide_m": 0.025, "mu": 0.12}, {}, noise=noise, rate_hz=rate_hz)
    found = survey(saved(tmp_path, table, WRENCH + SOURCES[source]), out=None)
    assert [step.slip.verdict for step in found.steps] == [Grip.STICK, Grip.SLIP, Grip.STICK]
    assert found.steps[1].slip.displacement_m == pytest.approx(0.025, abs=0.003)
    (bound,) = found.traction
    assert (bound.mu_live_lower, bound.mu_live_ceiling) == pytest.approx((0.18, 0.12), abs=0.015)


@pytest.mark.parametrize("source", ["poses", "velocities"])
def test_poses_or_velocities_find_each_ground(tmp_path, source):
    table = walk(
        {}, {"k": 15e3, "exponent": 1.4}, {"canopy_m": 0.04}, {"k": 25e3, "sink_mps": 0.02, "suction_n": 70}
    )
    firm, sand, lawn, mud = survey(saved(tmp_path, table, WRENCH + SOURCES[source]), mass=62, out=None).steps
    assert [step.patch.class_ for step in (firm, sand, lawn)] == ["FIRM", "COMPLIANT", "LAYERED"]
    assert (sand.patch.k_n_per_m, lawn.patch.canopy_m) == pytest.approx((15e3, 0.04), rel=0.1)
    assert [step.sinkage.tags for step in (firm, sand, lawn, mud)] == [(), (), (), ("YIELDING", "ADHESIVE")]


@pytest.mark.parametrize("source", ["poses", "velocities"])
def test_a_noisy_source_is_unknown(tmp_path, source):
    table = walk({}, {"slide_m": 0.02}, {}, noise=30)
    found = survey(saved(tmp_path, table, WRENCH + SOURCES[source]), out=None)
    assert {found.steps[index].slip.verdict for index in (0, 2)} == {Grip.UNKNOWN}
    assert found.steps[1].slip.verdict in (Grip.UNKNOWN, Grip.SLIP)


def test_an_imu_is_not_fooled_by_steady_sliding(tmp_path):
    table = walk({}, {})
    t = table["t"].to_numpy()
    push = 5.0 * (np.abs(t - 0.45) < 0.01) - 5.0 * (np.abs(t - 0.65) < 0.01)
    found = survey(
        saved(tmp_path, table.with_columns(pl.col("left_ax") + push), WRENCH + SOURCES["imu"]), out=None
    )
    assert [step.slip.verdict for step in found.steps] == [Grip.SLIP, Grip.STICK]


def test_the_json_holds_the_contract(surefoot, tmp_path):
    call = surefoot(
        "survey",
        saved(tmp_path, walk({"k": 20e3}, {"slide_m": 0.03}), WRENCH + SOURCES["poses"]),
        "--json",
        "--gravity",
        3.71,
    )
    result = call.json
    assert call.code == 0 and result["version"] == 1 and result["gravity_mps2"] == 3.71
    step = result["steps"][0]
    assert (step["foot"], step["patch"]["class"], step["slip"]["verdict"]) == ("L", "COMPLIANT", "STICK")
    assert {"t_start_s", "t_end_s"} <= step.keys() and {"s0_m", "rate_m_per_s", "tags"} <= step[
        "sinkage"
    ].keys()
    assert {"k_n_per_m", "sigma_k"} <= step["patch"].keys() and {"displacement_m", "mu_utilized"} <= step[
        "slip"
    ].keys()
    assert result["traction"][0]["ground_class"] is None and result["traction"][0]["mu_live_ceiling"] > 0
    assert "SLIP in 1 of 2 steps" in (tmp_path / result["report"]).read_text(encoding="utf-8")


def test_force_alone_finds_steps_and_names_what_is_missing(surefoot, tmp_path):
    path = saved(tmp_path, walk({}, {}), ["fz"])
    call = surefoot("survey", path, "--json")
    step, _ = call.json["steps"]
    assert call.code == 3 and "left_z" in step["patch"]["reason"] and "left_vx" in step["slip"]["reason"]
    assert "needs left_z" in surefoot("survey", path).out


def test_a_constant_channel_is_absent(tmp_path):
    table = walk({"k": 20e3}, {}).with_columns(
        **{f"left_{name}": 0.0 for name in ("x", "y", "z", "fx", "fy")}
    )
    step, _ = survey(saved(tmp_path, table, WRENCH + SOURCES["poses"]), out=None).steps
    assert (step.patch.class_, step.slip.verdict) == (PatchClass.UNKNOWN, Grip.UNKNOWN)
    assert np.isnan(step.slip.mu_utilized)


@pytest.mark.parametrize("stance_s", [0.5, 1.5])
def test_a_clipped_force_is_unknown(tmp_path, stance_s):
    table = walk(*[{"k": 20e3, "stance_s": stance_s}] * 2).with_columns(pl.col("left_fz").clip(None, 400))
    found = survey(saved(tmp_path, table), mass=62, out=None)
    assert [(step.patch.class_, step.slip.verdict) for step in found.steps] == [("UNKNOWN", "UNKNOWN")] * 2
    assert "clipped" in {problem.kind for problem in found.problems}


def test_an_accelerometer_in_g_is_not_believed(tmp_path):
    table = walk({"slide_m": 0.02}, {}).with_columns(pl.col("left_ax", "left_ay", "left_az") / 9.81)
    found = survey(saved(tmp_path, table, WRENCH + SOURCES["imu"]), out=None)
    assert {step.slip.verdict for step in found.steps} == {Grip.UNKNOWN} and found.problems[0].kind == "units"


def test_the_example_in_the_docs(surefoot):
    examples = Path(__file__).parents[2] / "examples"
    steps = surefoot("survey", examples / "four-steps.csv", "--mass", 62, "--json").json["steps"]
    found = [(step["patch"]["class"], step["slip"]["verdict"]) for step in steps]
    assert found == [("FIRM", "STICK"), ("FIRM", "SLIP"), ("LAYERED", "STICK"), ("COMPLIANT", "STICK")]
    lenient = surefoot(
        "survey", examples / "four-steps.csv", "--policy", examples / "feet-policy.yaml", "--json"
    )
    assert lenient.json["steps"][3]["patch"]["k_n_per_m"] > 1.05 * steps[3]["patch"]["k_n_per_m"]


def test_two_feet_come_in_order_and_an_offset_is_reported(tmp_path):
    left = walk({}, {})
    right = (
        left.drop("t")
        .rename(lambda name: name.replace("left", "right"))
        .shift(150)
        .fill_null(strategy="backward")
    )
    found = survey(saved(tmp_path, left.hstack(right).with_columns(pl.col("right_fz") + 60)), out=None)
    assert [(step.foot, step.touchdown_id) for step in found.steps] == [
        ("L", 0),
        ("R", 1),
        ("L", 2),
        ("R", 3),
    ]
    assert [problem.kind for problem in found.problems] == ["force_offset"]


@pytest.mark.parametrize("source", SOURCES)
def test_the_size_of_a_chunk_changes_no_verdict(tmp_path, monkeypatch, source):
    path = saved(tmp_path, walk({"k": 20e3}, {"slide_m": 0.03}, {}), WRENCH + SOURCES[source])
    whole, chunks = survey(path, mass=62, out=None).steps, Log.chunks

    def small(log, names, clock=None):
        return (
            part.rows(slice(at, at + 700))
            for part in chunks(log, names, clock)
            for at in range(0, len(part), 700)
        )

    monkeypatch.setattr(Log, "chunks", small)
    for one, other in zip(whole, survey(path, mass=62, out=None).steps, strict=True):
        assert (one.t_start_s, one.patch.class_, one.slip.verdict) == (
            other.t_start_s,
            other.patch.class_,
            other.slip.verdict,
        )
        assert one.slip.displacement_m == pytest.approx(other.slip.displacement_m, abs=1e-4)


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda table: table.head(3), (), "only 3 samples"),
        (lambda table: table.drop("left_fz"), (), "left_fz"),
        (lambda table: table.drop("t"), (), "time column"),
        (lambda table: table.with_columns(-pl.col("left_fz")), (), "negative in stance"),
        (lambda table: table, ("--mass", "0"), "--mass"),
        (lambda table: table, ("--gravity", "nan"), "--gravity"),
        (lambda table: table, ("--mass", "60", "--robot", "porter"), "either"),
    ],
)
def test_unusable_input_exits_2_and_writes_nothing(surefoot, tmp_path, change, options, words):
    call = surefoot("survey", saved(tmp_path, change(walk({}))), *options)
    assert call.code == 2 and words in call.err and "Traceback" not in call.err
    assert not (tmp_path / "surefoot-out").exists()


def test_a_foot_that_never_bears_load_exits_3(surefoot, tmp_path):
    assert surefoot("survey", saved(tmp_path, walk({"load_n": 0.0}))).code == 3


def test_body_columns_stand_in_for_the_feet(tmp_path):
    course = [
        {"length": 0.7, "ground": "PAVED"},
        {"length": 2, "ground": "SAND", "truth": {"stiffness": 15e3}},
    ]
    run = Run(stage(Scenario.model_validate({"robot": "porter", "speed": 0.4, "course": course})), seed=3)
    rows = []
    while sum(stance.ground.ground == "SAND" for stance in run.stances.finished) < 3 and run.ending is None:
        run.tick()
        if (joints := run.frame.joints) and (imu := run.frame.imu):
            rows.append(
                [imu.t_ns / 1e9, *imu.accel_mps2, *imu.gyro_radps, *joints.q, *joints.dq, *joints.tau]
            )
    joints = run.limiter._setup.body.joint_names
    names = [
        "t",
        *(f"imu_{name}" for name in SOURCES["imu"]),
        *(f"{kind}_{joint}" for kind in ("q", "dq", "tau") for joint in joints),
    ]
    path = saved(tmp_path, pl.DataFrame(rows, schema=names, orient="row"))
    steps = survey(path, robot="porter", out=None).steps
    assert steps[0].patch.class_ is PatchClass.FIRM and Grip.SLIP not in {step.slip.verdict for step in steps}
    sand = [step.patch.k_n_per_m for step in steps if step.position_m[0] > 0.85 and step.patch.sigma_k > 0]
    assert np.median(sand) == pytest.approx(15e3, rel=0.3)
