"""`trials plan`, `admit`, `limits` and the running guard, for a robot outdoors with no surface sensor."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from surefoot.core.files.description import locate
from surefoot.guard.assumptions import assumptions
from surefoot.guard.gates.signing import signer
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage

PATH = {
    "name": "path",
    "ground": "PAVED",
    "conditions": ["DRY"],
    "polygon": [[-3, -3], [9, -3], [9, 3], [-3, 3]],
}
HALL = PATH | {"name": "hall", "indoor": True, "polygon": [[9, -3], [15, -3], [15, 3], [9, 3]]}
MAST = {"surface_sensors": [{"name": "mast", "zones": ["path"], "period_s": 0.2}]}
SUBJECT = ("--robot", "robot.yaml", "--site", "site.yaml", "--simulated", "--json")
NO_STAND_IN = "no surface sensor, and the site names no fixed sensor or inspector"


@pytest.fixture
def yard(surefoot):
    """Writes `porter` without its surface sensor, and a site in which the yard's evidence holds."""
    robot = YAML().load(locate("porter", "robots"))
    del robot["sensors"]["surface"]
    YAML().dump(robot, Path("robot.yaml"))

    def write(**keys):
        site = YAML(typ="safe").load(locate("yard", "sites")) | {"zones": [PATH, HALL]} | keys
        Path("site.yaml").write_text(json.dumps(site))

    return write


def limits(surefoot, *words):
    return surefoot("limits", *SUBJECT, "--admitted", "yard", *words).json


def test_with_no_stand_in_limits_refuses_and_names_the_cause(surefoot, yard):
    yard()
    for found in (limits(surefoot), limits(surefoot, "--zone", "path")):
        assert (found["speed_mps"], found["admitted"], found["condition"]) == (0, False, "UNKNOWN")
        assert (
            found["reason"].startswith("The condition of path is not known")
            and NO_STAND_IN in found["reason"]
        )
    assert limits(surefoot, "--zone", "hall")["speed_mps"] > 0.8


def test_limits_reads_the_weather_through_the_stand_in(surefoot, yard):
    yard(**MAST)
    assert limits(surefoot)["speed_mps"] > 0.8
    assert (
        "path may not be walked when WET: dew or film"
        in limits(surefoot, "--zone", "path", "--wet")["reason"]
    )
    assert "path may not be walked when WET: rain forecast" in limits(surefoot, "--forecast", "WET")["reason"]


def test_a_zone_gives_limits_its_ground_slope_and_condition(surefoot, yard):
    yard(
        zones=[
            PATH | {"ground": "GRAVEL", "condition": "WET", "conditions": ["WET"]},
            HALL | {"slope_deg": 30},
        ],
        **MAST,
    )
    found = limits(surefoot, "--zone", "path")
    assert (found["ground_class"], found["condition"], found["admitted"]) == ("GRAVEL", "WET", True)
    assert "slope of 30" in limits(surefoot, "--zone", "hall")["reason"]
    call = surefoot("limits", *SUBJECT, "--zone", "hal")
    assert call.code == 2 and "hall" in call.err


def guarded(until_s, **keys):
    """The limits of a simulated walk along the path."""
    described = {
        "robot": "robot.yaml",
        "site": "site.yaml",
        "admitted": "yard",
        "speed": 1,
        "route": [[6, 0]],
    }
    run = Run(stage(Scenario.model_validate(described | keys)), 0)
    while run.duration_s < until_s:
        run.tick()
    return run


def test_with_no_stand_in_the_plan_admit_and_the_guard_give_that_cause_too(surefoot, yard):
    yard()
    assert NO_STAND_IN in surefoot("trials", "plan", *SUBJECT).out
    assert NO_STAND_IN in surefoot("admit", *SUBJECT, "--zone", "path").out
    held = guarded(0.4).limits
    assert held.forward_mps == 0 and held.reason == limits(surefoot)["reason"]


def test_the_robot_walks_while_the_fixed_sensor_reports(yard):
    yard(**MAST)
    run = guarded(0.5, stand_ins={"sensors_quiet_at": 0.1})
    assert run.limits.forward_mps > 0
    assert "fixed_surface_sensor" in [each.name for each in assumptions(run.staging.robot, run.staging.site)]
    while run.duration_s < 1.1:
        run.tick()
    assert run.limits.stop and "from the fixed sensor 'mast'" in run.limits.reason


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"weather": {"rain": 0.5}}, "WET"),
        ({"truth": {"zones": {"path": {"temperature": 2}}}}, "FROZEN_POSSIBLE"),
    ],
)
def test_the_fixed_sensor_reads_the_true_weather(yard, keys, words):
    yard(**MAST)
    assert f"path may not be walked when {words}" in guarded(0.4, **keys).limits.reason


@pytest.mark.parametrize(
    ("age_s", "forecast", "words"),
    [(14_390, None, ""), (14_400, None, "expired"), (0, "WET", "forecast voided")],
)
def test_the_robot_walks_while_an_inspection_holds(surefoot, yard, age_s, forecast, words):
    surefoot("changeset", "keygen", "ann.key")
    yard(inspectors=[{"name": "ann", "key": signer(Path("ann.key"))[0]}])
    found = ("--found", "dry", "--temperature", 12, "--everywhere", "--key", "ann.key", "--json")
    file = surefoot("site", "inspect", "site.yaml", *found).json["file"]
    run = guarded(
        0.4, stand_ins={"inspection": file, "inspection_age_s": age_s}, weather={"forecast": forecast}
    )
    assert run.limits.stop is bool(words) and words in run.limits.reason
    assert "inspection" in [each.name for each in assumptions(run.staging.robot, run.staging.site)]
