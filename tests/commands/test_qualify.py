"""From a policy's ONNX file to an admitted walk, on MuJoCo's contacts and with model error."""

import math

import numpy as np
import pytest

from bench._g1_policy import G1
from surefoot import InputError, commands
from surefoot.core.errors import RefusedError
from surefoot.core.records.feet import Step
from surefoot.core.records.position import Runaway
from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.body import Body
from surefoot.sim.scenarios.physics import ModelError
from surefoot.sim.world.as_built import draw_robot

pytestmark = pytest.mark.xdist_group("qualify")

PHYSICS = {"contacts": "mujoco", "model_error": True}


@pytest.fixture(scope="module")
def lab(data, tmp_path_factory):
    """Unitree's 29-joint policy stands still at a small command, on straight knees."""
    robot = G1(data, tmp_path_factory.mktemp("rl-lab"), "rl-lab")
    return robot, robot.qualify("mujoco", seed=0, speed=0.6)


def test_a_policy_that_stands_still_is_admitted_once_the_proposal_is_signed(lab):
    robot, found = lab
    folder = robot.folder
    (walk,) = found.admitted
    assert not found.refusals and 0.45 < walk.speed_mps <= 0.6 and len(found.paces) >= 2
    assert 0.3 <= load_robot(folder / "g1.yaml").controller.least_speed_mps <= 0.4
    where = {"site": folder / "lab.yaml", "store": folder / "store.sqlite", "out": folder}
    assert commands.admit(robot=folder / "g1.yaml", simulated=True, **where).verdict == "REFUSED"
    commands.changeset_sign(found.change_set, key=folder / "safety.key")
    commands.changeset_apply(found.change_set, **where)
    assert commands.admit(robot=folder / "g1.yaml", simulated=True, **where).verdict == "ADMITTED"


def test_another_robot_of_that_make_finds_a_dry_floor_firm_and_gripping(lab):
    run = lab[0].run([{"length": 2.5}], 0.6, seed=3, physics=PHYSICS)
    run.finish()
    steps = [each for each in run.findings if isinstance(each, Step) and each.landed]
    assert run.ending.outcome == "ARRIVED" and len(steps) > 10
    assert not any(each.slip.verdict == "SLIP" or each.sinkage.tags for each in steps)
    assert np.mean([each.patch.class_ == "FIRM" for each in steps]) > 0.85


def test_calibration_finds_the_built_robot_s_weight_and_friction(lab, surefoot, tmp_path):
    robot, found = lab
    for name in ("g1.yaml", "g1.xml", "rl-lab.yaml", "rl-lab.onnx"):
        (tmp_path / name).write_bytes((robot.folder / name).read_bytes())
    call = surefoot("robot", "calibrate", found.first_log, "--robot", "g1.yaml", "--update", "--json")
    described = load_robot(tmp_path / "g1.yaml")
    body = Body(described, 9.81)
    built = draw_robot(body, ModelError(), np.random.default_rng(0))
    assert described.model.weighed_kg == pytest.approx(body.model.body_mass @ built.mass_factors, rel=0.08)
    assert call.code == 0 and len(described.calibration) >= 8
    for fit in call.json["joints"]:
        true_nm = built.friction_nm[body.joint_names.index(fit["joint"])]
        assert abs(fit["friction_nm"] - true_nm) < 3 * fit["sigma_friction_nm"]


def test_the_plan_says_beforehand_that_its_feet_cannot_clear_sand(lab, tmp_path):
    site = commands.site_init("beach", ground="SAND", closed_to_people=True, out=tmp_path).description
    asked = {"robot": lab[0].folder / "g1.yaml", "site": site, "simulated": True, "out": tmp_path}
    with pytest.raises(RefusedError, match=r"'clearance.gait'.* sinks 33 mm"):
        commands.trials_plan(**asked, mode="OUTDOOR_COMPLIANT", stiffness=10e3)
    site.write_text(site.read_text().replace("conditions: [", "conditions: [FROZEN, "))
    assert "needs a μ of" in " ".join(commands.trials_plan(**asked, mode="OUTDOOR_FROZEN").first)


def test_a_refused_walk_names_its_bound_and_keeps_its_log(lab, tmp_path):
    folder = lab[0].folder
    plan = (folder / "trials.yaml").read_text().replace("[0.7, 0.9]", "[0.1, 0.12]")
    (folder / "slippery.yaml").write_text(plan)
    *_, walk = commands.trials_simulate(folder / "slippery.yaml", only=["walk"], out=tmp_path).results
    assert walk.verdict == "FAIL" and "Held by the bound 'gait'" in walk.reason and "0.06" in walk.reason
    assert commands.check(walk.reason.rpartition("Its log is ")[2], out=tmp_path).streams


def test_a_robot_or_site_that_cannot_be_qualified_is_refused_at_once(lab, tmp_path):
    keyless = commands.site_init("keyless", out=tmp_path).description
    with pytest.raises(InputError, match="trusts no keys"):
        commands.trials_qualify(robot=lab[0].folder / "g1.yaml", site=keyless, out=tmp_path)
    with pytest.raises(InputError, match="no description to write to"):
        commands.trials_qualify(robot="porter", site=keyless, out=tmp_path)


@pytest.fixture(scope="module")
def drifter(data, tmp_path_factory):
    """Unitree's 12-joint policy marks time at a command of zero, and drifts."""
    return G1(data, tmp_path_factory.mktemp("rl-gym"), "rl-gym")


def test_an_emergency_stop_that_does_not_stop_latches_and_fails_the_audit(drifter, surefoot):
    (drifter.folder / "ramp.yaml").write_text(
        "{robot: g1.yaml, speed: 0.3, mode: commissioning, emergency_stop_at: 5.5, course: "
        "[{length: 0.4, ground: PAVED, indoor: true}, {length: 9, ground: PAVED, indoor: true, slope_deg: -5}]}"
    )
    call = surefoot("simulate", drifter.folder / "ramp.yaml", "--json")
    assert (call.code, call.json["outcome"]) == (1, "RUNAWAY")
    broken_s = float(call.json["reason"].partition(" s. ")[0].rpartition(" at ")[2])
    rules = {each["name"]: each for each in surefoot("audit", call.json["log"], "--json").json["rules"]}
    assert rules["stops_kept"]["verdict"] == "FAIL"
    assert abs(rules["stops_kept"]["first_violation_s"] - broken_s) < 1.0


def test_the_filter_holds_the_place_of_a_policy_that_drifts(drifter):
    strayed_m = {}
    for strategy in ("none", "measured"):
        stand = [{"at_s": 0, "velocity": (0, 0, 0)}]
        keys = {"mode": "commissioning", "commands": stand, "time_limit": 8, "physics": PHYSICS}
        run = drifter.run([{"length": 5}], 0.3, 53, strategy, **keys)
        run.finish()
        strayed_m[strategy] = math.hypot(*run.world.data.qpos[:2])
    assert strayed_m["measured"] < 0.2 < strayed_m["none"]
    assert not any(isinstance(each, Runaway) for each in run.findings)
