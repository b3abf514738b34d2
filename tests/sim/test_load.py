"""The load's physics, against closed forms."""

import math
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from surefoot.core.errors import InputError
from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.sim.loads.load import SimulatedLoad
from surefoot.sim.loads.load_build import BOUNCE_RADPS, load_record, slider_records
from surefoot.sim.loads.load_contents import contents, slosh_modes
from surefoot.sim.loads.load_motion import advance, coast
from surefoot.sim.loads.load_scenario import LoadTruth
from surefoot.sim.scenarios.scenario import load_scenario
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.sensors.hand_sensors import TouchSensors, WristSensors
from surefoot.sim.world.course import Course
from surefoot.sim.world.world import World

ROBOT, G = load_robot("porter"), 9.81


def placed(parts=lambda load: [], **truth):
    load = SimulatedLoad(LoadTruth(**truth))
    course = Course([Segment(length=3, ground="PAVED")])
    return load, World(ROBOT, G, course, [load, *parts(load)], 0, np.zeros(8))


def records(load, world):
    """What the kernels work on: the rigid body, level at the origin, and whatever slides in it."""
    stuff = contents(load.actual, G)
    return load_record(load.actual, stuff, world, ArmGeometry(ROBOT, G), load.palms[0]), slider_records(stuff)


def on_the_ground(**truth):
    bodies, sliders = records(*placed(**truth))
    body = bodies[0]
    body["position"][2] = body["half"][2] + body["com"][2]
    body["surface"] = G / BOUNCE_RADPS**2
    body["rates"][2] = G
    return bodies, sliders


def clamped(grip_n, seconds, parts=lambda load: [], **truth):
    """Between palms that do not move, with no stand. Returns the palms, the body, and what the sensors said."""
    load, world = placed(parts, **truth)
    bodies, sliders = records(load, world)
    body = bodies[0]
    body["position"] = load.com_m
    body["rates"][2] = G
    body["half"][1] = 0.2 + grip_n / load.palms["stiffness"][0]
    body["trunk_radius"] = 0.0
    data = world.data
    links = (data.site_xpos, data.xpos, data.xmat, data.xipos, data.cvel, data.subtree_com)
    world.t_ns = 2_000_000
    heard = []
    for _ in range(round(seconds * 1000)):
        advance(bodies, load.palms, sliders, *links, data.xfrc_applied)
        world.t_ns += 1_000_000
        if world.t_ns % 2_000_000 == 0:
            heard.append(world.sense())
    return load.palms, body, heard


@pytest.mark.parametrize("mass", [0.0, 0.3, 4.0, 15.0])
def test_friction_holds_any_load_without_creep(mass):
    palms, body, _ = clamped(200.0, 1.0, mass=mass)
    assert palms["slid"].max() == 0.0
    assert np.abs(body["velocity"]).max() < 1e-5
    assert palms["grip"].min() == pytest.approx(200.0, rel=1e-3)


def test_too_little_grip_slides_at_coulombs_rate():
    palms, body, _ = clamped(50.0, 0.15, mass=10.0, friction=0.5)
    assert body["rates"][2] == pytest.approx(2 * 0.9 * 0.5 * 50 / 10, rel=0.01)
    assert palms["slid"].max() > 0.04


@pytest.mark.parametrize(("com", "slips"), [(0.03, False), (0.12, True)])
def test_torsion_alone_can_make_it_slip(com, slips):
    palms, _, _ = clamped(60.0, 0.3, mass=4.0, com=(com, 0, 0))
    assert (palms["slid"].max() > 0.002) == slips


def test_the_sensors_read_the_load_and_the_hand_and_saturate():
    def sensors(force_range_n):
        wrists = ROBOT.sensors.wrists.model_copy(update={"force_bias_n": 0.0, "force_range_n": force_range_n})
        return lambda load: [WristSensors(wrists, load), TouchSensors(ROBOT.sensors.touch, load)]

    *_, heard = clamped(150.0, 0.8, sensors(500.0), mass=6.0)
    wrench = np.mean([s["left_wrist"].wrench for s in heard[200:] if "left_wrist" in s], axis=0)
    assert wrench[:3] == pytest.approx([0.0, 150.0, -(3.0 + 0.62) * G], abs=1.0)
    assert wrench[4] == pytest.approx((3.0 * 0.08 + 0.62 * 0.07) * G, abs=0.35)
    touches = [s["left_touch"] for s in heard[200:] if "left_touch" in s]
    assert len(touches) == 40
    assert np.mean([touch.grip_n for touch in touches]) == pytest.approx(150.0, abs=3.5)
    *_, heard = clamped(150.0, 0.02, sensors(100.0), mass=6.0)
    assert max(s["left_wrist"].wrench[1] for s in heard if "left_wrist" in s) == 100.0


@pytest.mark.parametrize(
    ("size", "shape", "hertz"), [((0.3, 0.3, 0.2), "box", 1.42533), ((0.28, 0.28, 0.24), "cylinder", 1.73236)]
)
def test_a_liquid_rings_at_its_first_mode(size, shape, hertz):
    liquid = {"fill": 0.5, "shape": shape, "damping_ratio": 0.0}
    bodies, sliders = on_the_ground(mass=50.0, size=size, liquid=liquid)
    bodies["ground_friction"] = 5.0
    sliders["offset"][0] = 0.005
    offsets = []
    for _ in range(400):
        coast(bodies, sliders, 10)
        offsets.append(sliders["offset"][0])
    crossings = np.flatnonzero(np.diff(np.sign(offsets)))
    assert 50.0 / np.diff(crossings).mean() == pytest.approx(hertz, rel=0.01)


def test_a_shallow_liquid_nearly_all_sloshes_and_a_full_one_does_not():
    shallow = LoadTruth(mass=1, liquid={"fill": 0.01})
    along = sum(mode.mass_kg for mode in slosh_modes(shallow, G) if mode.axis == 0)
    assert along / shallow.liquid_kg == pytest.approx(8 / math.pi**2 * (1 + 1 / 9), rel=0.01)
    assert not slosh_modes(LoadTruth(mass=1, liquid={"fill": 1.0}), G)


@pytest.mark.parametrize("fill", [0.02, 0.25, 0.5, 0.95])
@pytest.mark.parametrize("shape", ["box", "cylinder"])
def test_the_modes_never_take_more_inertia_than_there_is(fill, shape):
    stuff = contents(LoadTruth(mass=0, liquid={"fill": fill, "shape": shape}), G)
    assert np.linalg.eigvalsh(stuff.inverse_mass()).min() > 0


@pytest.mark.parametrize(("braking", "offset"), [(0.8, 0.0), (2.0, 0.05)])
def test_ballast_slides_forward_once_braking_beats_its_friction(braking, offset):
    bodies, sliders = on_the_ground(mass=4.0, ballast={"mass": 4.0, "friction": 0.1, "travel": 0.05})
    sliders["friction"] = 0.1
    bodies["ground_friction"] = braking / G
    bodies[0]["velocity"][0] = 2.0 * braking
    coast(bodies, sliders, 1500)
    assert sliders["offset"][-1] == pytest.approx(offset, abs=0.002)


@pytest.mark.parametrize("restitution", [0.2, 0.5])
def test_a_dropped_box_bounces_and_comes_to_rest(restitution):
    load, world = placed(mass=5.0, restitution=restitution)
    bodies, sliders = records(load, world)
    body = bodies[0]
    body["position"][2] = 1.13
    rising = []
    for _ in range(600):
        coast(bodies, sliders, 1)
        rising.append(body["velocity"][2])
    assert -min(rising) == pytest.approx(math.sqrt(2 * G), rel=0.01)
    assert max(rising) / -min(rising) == pytest.approx(restitution, abs=0.05)
    assert load.state(0).position_m[2] > 0.5
    load.come_to_rest()
    assert load.state(0).position_m[2] == pytest.approx(0.13, abs=0.001)


@pytest.mark.parametrize(
    "truth",
    [
        {"mass": -1},
        {"com": (0.2, 0, 0)},
        {"size": (300, 360, 260)},
        {"grip": (1, 0)},
        {"ballast": {"mass": 1, "travel": 1}},
    ],
)
def test_an_impossible_load_is_refused(truth):
    with pytest.raises(ValidationError):
        LoadTruth(**{"mass": 1, **truth})


def test_a_load_wider_than_the_hands_open_is_refused():
    with pytest.raises(InputError, match="between the open hands"):
        placed(mass=1, size=(0.3, 0.6, 0.3))


def test_the_example_in_the_docs_is_a_scenario():
    scenario = load_scenario(Path(__file__).parents[2] / "docs/examples/payload.yaml").scenario
    assert scenario.payload.truth.total_kg == 5.0
    assert scenario.policy.carry.grasp.persists_s == 0.5
