"""MuJoCo's own contacts, and a robot that differs from its description."""

import math

import numpy as np
import pytest

from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.physics import ModelError
from surefoot.sim.scenarios.scenario import Scenario, stage
from surefoot.sim.world import soil

EXACT = dict.fromkeys(set(ModelError.model_fields) - {"unit"}, 0.0)


def porter(physics, *course, seed=0, until_s=0.0, **keys):
    course = [{"length": 3.0, "ground": "PAVED"} | segment for segment in course or [{}]]
    described = {"robot": "porter", "speed": 0.4, "course": course, "physics": physics, **keys}
    run = Run(stage(Scenario.model_validate(described)), seed, Strategy.NONE)
    while run.duration_s < until_s:
        run.tick()
    return run


def test_mujocos_contacts_bear_the_built_robots_weight():
    run = porter({"contacts": "mujoco", "model_error": True}, emergency_stop_at=0.0, until_s=0.8)
    world = run.world
    borne_n = [(run.tick(), world.soles[:, 2].sum())[1] for _ in range(150)]
    assert world.data.ncon >= 6 and not world.data.xfrc_applied.any()
    assert 0.001 < abs(world.mass_kg / 62.0 - 1) < 0.08
    assert sum(borne_n) / 150 == pytest.approx(world.model.body_mass.sum() * 9.81, rel=0.01)


def test_a_sliding_sole_shows_the_grounds_friction_and_how_far_it_went():
    run = porter({"contacts": "mujoco"}, {"truth": {"friction": 0.1}}, emergency_stop_at=0.0, until_s=0.3)
    world, sole = run.world, run.world.sites["left_sole"]
    start_m = world.data.site_xpos[sole, 0] - world.soles[0, soil.SLID]
    world.data.qvel[0] += 0.2
    forces = []
    for _ in range(10):
        world.advance(world.torque_nm.copy())
        forces.append(world.soles[:, :3].sum(axis=0))
    shear_n, _, normal_n = np.mean(forces, axis=0)
    assert -shear_n / normal_n == pytest.approx(0.1, rel=0.05)
    assert world.soles[0, soil.SLID] == pytest.approx(world.data.site_xpos[sole, 0] - start_m, abs=0.0004)
    assert world.soles[0, soil.SLID] > 0.001


def test_it_walks_up_a_ramp_on_mujocos_contacts_and_still_sinks_into_soft_ground():
    soft = {"ground": "SAND", "truth": {"stiffness": 60e3}}
    run = porter({"contacts": "mujoco"}, {"length": 0.3}, {"length": 0.5, "slope_deg": 4}, soft, until_s=4.5)
    sunk_m = {stance.position_m[0]: stance.deepest_m for stance in run.stances.finished}
    on_ramp = [depth for x, depth in sunk_m.items() if 0.35 < x < 0.68]
    on_sand = [depth for x, depth in sunk_m.items() if x > 0.92]
    assert on_ramp and max(on_ramp) < 0.004
    assert on_sand and min(on_sand) > 0.007


def test_a_unit_is_one_robot_whatever_the_seed():
    def masses(error, seed):
        return tuple(porter({"model_error": error}, seed=seed).world.model.body_mass)

    assert masses({"unit": 7}, 1) == masses({"unit": 7}, 2)
    assert masses(True, 1) != masses(True, 2)
    assert masses(False, 1) == masses(EXACT, 1)


def test_a_drive_reports_what_it_was_asked_and_its_link_gets_another_torque():
    world = porter(
        {"model_error": EXACT | {"torque_gain": 0.2, "friction_share": 0.3, "backlash_rad": 0.02}}
    ).world
    built = world.built
    for _ in range(40):
        world.advance(np.full(len(world.joint_names), 2.0))
    assert world.torque_nm == pytest.approx(2.0)
    assert world.data.qfrc_applied[world.joints] == pytest.approx(2.0 * built.torque_gains)
    assert world.model.dof_frictionloss[world.joints] == pytest.approx(
        built.friction_nm + 2 * built.friction_shares
    )
    ahead_rad = world.drives.angles_rad - world.data.qpos[1:][world.joints]
    assert ahead_rad == pytest.approx(built.backlash_rad / 2, rel=0.01)


def test_a_tilted_imu_feels_gravity_aslant():
    run = porter({"model_error": EXACT | {"imu_tilt_rad": 0.2, "unit": 3}}, until_s=0.001)
    x, y, z = run.frame.imu.accel_mps2
    about_x, about_y, _ = run.world.built.imu_tilt_rad
    assert math.atan2(math.hypot(x, y), z) == pytest.approx(math.hypot(about_x, about_y), abs=0.015)
    assert math.hypot(about_x, about_y) > 0.1
