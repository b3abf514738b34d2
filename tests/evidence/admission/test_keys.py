"""What voids which evidence."""

import pytest

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.files.digest import model_digest
from surefoot.core.robot.sensors import BeaconSensor, Lidar, Microphones, Mount
from surefoot.guard.gates.scope import kind_of
from surefoot.guard.gates.standing import void

WALKING = {"walk", "fall", "dummy", "ballast-walk", "loaded-fall", "loaded-dummy"}
FEET = {"plate", "induced-slip"}
HANDS = {"reference-mass", "grasp-slip", "slosh", "shift"}
LOADED = {"ballast-walk", "loaded-fall", "loaded-dummy"}
FITTED = {
    "sensors.beacon": BeaconSensor(),
    "sensors.microphones": Microphones(),
    "sensors.lidar": Lidar(mount=Mount(body="pelvis")),
}


def edited(section, changes):
    for path, value in changes.items():
        key, _, rest = path.partition(".")
        section = section.model_copy(
            update={key: edited(getattr(section, key), {rest: value}) if rest else value}
        )
    return section


def voided(depot, before, after, first_release=False):
    made_with = AdmittedSet.empty(before, depot.site).key
    if first_release:
        made_with = made_with.model_copy(update={"parts": None})
    present = AdmittedSet.empty(after, depot.site).key
    trials = depot.trials.values()
    return {kind_of(trial) for trial in trials if void(trial, made_with, present, after, depot.site)}


@pytest.mark.parametrize(
    ("changes", "kinds"),
    [
        (FITTED, set()),
        ({"sensors.surface.ahead_m": 1.0}, {"frost"}),
        ({"sensors.people": None}, {"dummy", "loaded-dummy"}),
        ({"sensors.depth.rows": 24}, {"depth", "walk", "ballast-walk"}),
        ({"sensors.touch.rate_hz": 50.0}, HANDS | LOADED),
        ({"sensors.odometry": None}, WALKING | FEET | {"slip-onset"}),
        ({"model.humanoid.mass_kg": 65.0}, WALKING | FEET | HANDS),
        ({"soles.length_m": 0.3}, WALKING | FEET),
        ({"controller.reaction_s": 0.0}, WALKING),
    ],
)
def test_a_change_voids_the_trials_that_rest_on_it(depot, changes, kinds):
    assert voided(depot, depot.robot, edited(depot.robot, changes)) == kinds


@pytest.mark.parametrize("first_release", [False, True])
@pytest.mark.parametrize(
    ("sensor", "kinds"), [("odometry", FEET), ("windings", set()), ("surface", {"frost"}), ("touch", HANDS)]
)
def test_a_new_sensor_voids_only_the_checks_of_what_it_takes_over(depot, sensor, kinds, first_release):
    before = edited(depot.robot, {f"sensors.{sensor}": None})
    assert voided(depot, before, edited(depot.robot, FITTED), first_release) == kinds


def test_a_first_release_s_record_is_void_once_a_sensor_has_changed(depot):
    after = edited(depot.robot, {"sensors.imu.rate_hz": 400.0})
    assert voided(depot, depot.robot, after, first_release=True) >= WALKING | FEET | HANDS


def test_a_model_s_hash_covers_its_includes_and_not_its_layout(tmp_path):
    def hashed(main, mass_kg):
        (tmp_path / "main.xml").write_bytes(main.encode())
        (tmp_path / "leg.xml").write_text(
            f'<mujoco><include file="main.xml"/><inertial mass="{mass_kg}"/></mujoco>'
        )
        return model_digest(tmp_path / "main.xml")

    plain = '<mujoco><include file="leg.xml"/></mujoco>'
    laid_out = '<mujoco>\r\n  <!-- A leg. -->\r\n  <include file="leg.xml"/>\r\n</mujoco>\r\n'
    assert hashed(plain, 3) == hashed(laid_out, 3) != hashed(plain, 6)
