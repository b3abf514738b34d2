"""Worked values that cut across packages, or that no package's own tests have a natural place for."""

import math
from dataclasses import replace
from types import SimpleNamespace

import mujoco
import numpy as np
import pytest
from pytest import approx
from scipy.special import ndtri

from surefoot.core.body_regions import REGIONS
from surefoot.core.frame import SurfaceSample
from surefoot.core.kinds import Condition
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.robot.lidar import Receiver
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import Zone
from surefoot.design.ledger.budgets import body, people
from surefoot.design.ledger.budgets.fall import holding_nm, warning_s
from surefoot.design.ledger.physics.ageing import mean_power_w
from surefoot.design.ledger.physics.cooling import conductance_w_per_k
from surefoot.design.ledger.physics.hearing import ideal_gain_db
from surefoot.design.ledger.physics.room import diffuse_critical_m
from surefoot.design.ledger.physics.skin import FITTED_M, SkinImpact
from surefoot.design.ledger.physics.tray import margin
from surefoot.design.ledger.records import relative_change
from surefoot.design.ledger.sheet import Sheet
from surefoot.design.ledger.subject import load_subject
from surefoot.design.silicon.design import Design
from surefoot.guard.feet import sole_rows
from surefoot.guard.feet.contact_point import ContactPoint
from surefoot.guard.feet.slip.slip_signals import planar_sigmas
from surefoot.guard.physics.capture import capture_speed, pendulum_frequency
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.motor import copper_loss_w, rotor_torque_nm
from surefoot.guard.physics.stopping import stopping_distance
from surefoot.guard.rules.collaboration.force_limiting import limit_n, mean_force_n, peak_force_n
from surefoot.guard.terrain.sight.depth_degrader import foothold_range
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.zones import Area
from surefoot.sim.scenarios.people_script import Shove
from surefoot.sim.world.shoves import Shoves

CHEST = REGIONS["chest"]


def close(expected):
    return approx(expected, rel=1e-4)


def sheet_of(name, part, **changes):
    sheet = Sheet(load_subject(name, None, Policy(), print).changed(changes, "test"))
    part(sheet)
    return sheet


def test_weight_and_sole_pressure():
    assert sheet_of("porter", body.size).entries["body.sole_pressure"].value == close(29101.4)
    assert sheet_of("greeter", body.size).entries["body.weight"].value == close(147.658)


def test_steps_in_view_in_heavy_rain():
    assert foothold_range(0.008, 451.25, 4) / 0.3 == close(3.16667)


def test_false_alarms_on_two_axes_and_on_one():
    assert planar_sigmas(-ndtri(0.011109 / 2)) == close(3)
    assert math.exp(-(planar_sigmas(1) ** 2) / 2) == close(0.317311)


@pytest.mark.parametrize(
    ("warmer_k", "condition"), [(1.49985, Condition.FROZEN_POSSIBLE), (1.50015, Condition.DRY)]
)
def test_a_surface_at_one_and_a_half_degrees_is_as_far_under_the_frost_threshold(warmer_k, condition):
    area = Area(Zone(name="path", polygon=((0, 0), (1, 0), (0, 1)), ground="PAVED"))
    sensor = SurfaceSensor(temperature_sigma_c=1e-9)
    attestor = SurfaceConditionAttestor([area], sensor, Policy().terrain.condition, 0)
    attestor.observe(SurfaceSample(10**9, 1.5 + warmer_k, 0.0), (0,))
    assert attestor.judge(0).condition is condition


def test_contact_with_a_chest():
    assert margin(493, limit_n(CHEST, pinned=False)) == close(1.76071)
    assert peak_force_n(0.6, 39.8, replace(CHEST, stiffness_n_per_m=31813.6)) == close(478)
    assert peak_force_n(4.46, 13.2667, replace(CHEST, stiffness_n_per_m=1226.47)) == close(493)
    assert peak_force_n(0.280703, 39.8, CHEST, pinned=True) == close(280)


def test_skin():
    perfect = SkinImpact(39.8, CHEST, 0.05, 0.015, 1.0)
    assert (perfect.peak_limit_mps, perfect.peak_n(0.760427)) == close((0.760427, 280))
    assert perfect.mean_n(perfect.mean_limit_mps) == close(280)
    assert SkinImpact(39.8, CHEST, 0.05, 0.0, 0.4).peak_n(0.6) == close(423.732)
    crushed = SkinImpact(13.2667, CHEST, 0.0, FITTED_M + 0.2676, 1.0)
    assert crushed.mean_n(4.46) == close(mean_force_n(4.46, 13.2667, 0.12))


def test_distances_from_people():
    assert warning_s(2.4, 1.65, 1.6) == close(0.46875)
    assert stopping_distance(0.35, math.inf, 3) == close(1.05)
    # 1.6 m/s for 0.7 s, 0.08 m of the robot's own travel, and 1.1 m of reach and radius.
    stop = {"site.stopping_time_s": 0.25, "site.stopping_budget_m": 0.08, "sensors.people": None}
    sheet = sheet_of("greeter", people.separation, **stop, **{"design.people.avoid_m": 1.2})
    assert (sheet.checks[0].limit, sheet.checks[0].margin) == close((2.3, -1.1))


def test_two_pendulums():
    assert 1 / pendulum_frequency(3.71, 0.894411) == close(0.491)
    assert 1 / pendulum_frequency(3.71, 0.698801) == close(0.434)
    assert 1 / pendulum_frequency(9.81, 0.698801) == close(0.266896)
    assert capture_speed(1 / 0.491, 0.1473, 0, 0) == close(0.3)


@pytest.mark.parametrize(("impulse", "speed_mps"), [(8, 0.201005), (30, 0.753769)])
def test_a_shove_in_free_space(impulse, speed_mps):
    robot = Body(load_robot("greeter"), 0.0)
    model, data = robot.model, robot.data
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value
    model.opt.timestep = 1e-5
    world = SimpleNamespace(data=data, base=robot.base, t_ns=0, random=lambda _: np.random.default_rng(0))
    shoves = Shoves([Shove(at_s=0, impulse=impulse, duration_s=0.02, direction_deg=0, height=0.0)])
    shoves.start(world)
    for world.t_ns in range(0, 21_000_000, 10_000):
        data.xfrc_applied[:] = 0
        shoves.push(world)
        mujoco.mj_step(model, data)
    mujoco.mj_subtreeVel(model, data)
    assert data.subtree_linvel[robot.base, 0] == close(speed_mps)


def test_levers():
    rows = sole_rows.blank_rows(1)
    rows[0, [sole_rows.FZ, sole_rows.TX, sole_rows.TY]] = 148, 0, -55
    ContactPoint((1.0, 1.0)).fill(rows, 148)
    assert rows[0, sole_rows.COP_X] == close(0.371622)
    assert holding_nm(39.8, 3.71, 0.1964) == close(29)


def test_power_and_heat():
    assert rotor_torque_nm(44.0, 0.0, 100.0, 0.8) == close(0.44)
    assert (mean_power_w(1_065_600, 14_400), mean_power_w(936_000, 11_520)) == close((74, 81.25))
    assert (conductance_w_per_k(86.6, 7.1), conductance_w_per_k(22.9, 71.7)) == close((12.1972, 0.319386))
    on_mars, on_earth = (copper_loss_w(holding_nm(39.8, gravity, 0.001), 0.05) for gravity in (3.71, 9.81))
    assert 22.9 * on_earth / on_mars == close(160.113)


def test_one_design_against_another():
    assert relative_change(473, 404) == close(-0.145877)
    assert relative_change(0.137, 0.172) == close(0.255474)
    assert 1 + relative_change(0.39, 8.56) == close(21.9487)
    assert margin(0.48, 1.67) == close(0.287425)


def test_the_read_nets_of_twelve_bit_counters():
    design = Design(receiver=Receiver(counter_bits=12))
    assert 12_600 / design.counters == design.receiver.counter_bits


def test_sound():
    assert ideal_gain_db(6) == close(7.78151)
    assert 1.5 * diffuse_critical_m(1000, 4.7) / diffuse_critical_m(1000, 2.4) == close(1.07188)
