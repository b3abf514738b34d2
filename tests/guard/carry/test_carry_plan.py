"""The plan of a carry, from a made-up body and load."""

import math
from dataclasses import replace
from types import SimpleNamespace

import mujoco
import numpy as np
import pytest
from pytest import approx

from bench._staged import Given, Subject
from surefoot.core.bound import Bound
from surefoot.core.frame import Frame, Grasp, Hints, Intent, JointSample, Manifest
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.carry import Collision, LoadedBounds, ReleaseOption
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallMode, FallPlan, PeopleView, Sensing
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.carry import carry_estimator, carry_plan
from surefoot.guard.carry.carry_heat import HeatView
from surefoot.guard.physics.model.arms import PALMS
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rules import loaded
from tests.guard.glide import porter
from tests.guard.made_up import Spy
from tests.guard.people.conftest import STANDING

G = porter().site.gravity_mps2
LOAD = PayloadView(held=True, mass_kg=5.0, offset_m=(0.4, 0.02, 0.25), grasp_offset_m=(0.3, 0.0, 0.2))
FALLING = PeopleView(Sensing.CLOSED, fall=FallPlan(FallMode.CROUCH, 0.0))
PASS_NS = 100_000_000


class Rig:
    """The whole carry, with its hands and heat stood in for. Each pass is 100 ms after the last."""

    def __init__(self):
        self.setup = replace(porter(), body=Body(porter().robot, G))
        self.hands = SimpleNamespace(update=Spy(), hold=None, collision=None)
        derate = np.ones(len(self.setup.body.joint_names))
        self.heat = SimpleNamespace(update=Spy(), view=HeatView(), derate=derate)
        with pytest.MonkeyPatch.context() as patched:
            patched.setattr(carry_estimator, "HandsWatch", Spy(self.hands))
            patched.setattr(carry_estimator, "HeatWatch", Spy(self.heat))
            self.subject = Subject("carry", self.setup)
        self.now = Given(STANDING, intent=Intent(grasp=Grasp.HOLD), payload=LOAD)
        self.now.people = PeopleView(Sensing.CLOSED)

    def work(self, count=0, jolted=False, frame=None, **now):
        for name, value in now.items():
            setattr(self.now, name, value)
        self.hands.collision = Collision(t_ns=count * PASS_NS, place="trunk", size=200.0) if jolted else None
        self.bounds = self.subject.step(Frame(t_ns=count * PASS_NS, **frame or {}), self.now)
        self.names = [bound.name for bound in self.bounds]
        return self.now.carry


def test_the_release_is_live_until_a_fall_and_then_stands_even_with_empty_hands():
    rig, gone = Rig(), {"payload": PayloadView(), "intent": Intent()}
    stamps = [
        rig.work(1).release.t_ns // PASS_NS,
        rig.work(2).release.t_ns // PASS_NS,
        rig.work(3, people=FALLING).release.t_ns // PASS_NS,
    ]
    assert [*stamps, rig.work(4).release.t_ns // PASS_NS, rig.work(5, **gone).release.t_ns // PASS_NS] == [
        1,
        2,
        3,
        3,
        3,
    ]
    assert sum(isinstance(finding, ReleaseOption) for finding in rig.now.findings) == 3
    assert rig.work(6, people=PeopleView(Sensing.CLOSED)).release is None
    assert rig.work(7, payload=LOAD).release.t_ns // PASS_NS == 7


def test_a_jolt_or_a_fall_tightens_the_grip():
    rigs = [Rig() for _ in range(3)]
    views = rigs[0].work(), rigs[1].work(jolted=True), rigs[2].work(people=FALLING)
    calm_n, jolted_n, falling_n = (view.carry_posture.grip_n for view in views)
    assert calm_n < jolted_n == falling_n


@pytest.mark.parametrize(
    ("tag", "sensing", "stopped"),
    [
        ("fragile", Sensing.UNKNOWN, True),
        ("fragile", Sensing.CLOSED, False),
        ("loose", Sensing.UNKNOWN, False),
    ],
)
def test_a_delicate_load_is_not_carried_where_someone_may_be(tag, sensing, stopped):
    rig = Rig()
    rig.work(hints=Hints(manifest=Manifest(5.0, frozenset({tag}))), people=PeopleView(sensing))
    assert ("delicate_load" in rig.names) == stopped


def test_a_dropped_load_starts_from_where_a_toppling_rigid_body_has_it(monkeypatch):
    """The robot faces along y, and turns as one body about its base. The feet are on a floor at z = 0.1."""
    rig, flights = Rig(), []
    body, turning, moving = rig.setup.body, np.array([0.3, -0.5, 0.7]), np.array([0.2, 0.6, -0.1])
    body.data.qpos[:7] = (1.0, 2.0, 1.0, math.sqrt(0.5), 0.0, 0.0, math.sqrt(0.5))
    body.data.qvel[:6] = (*moving, turning[1], -turning[0], turning[2])
    mujoco.mj_forward(body.model, body.data)
    state = replace(
        STANDING,
        heading_rad=math.pi / 2,
        com_m=np.array([1.05, 2.2, 1.0]),
        com_velocity_mps=moving,
        sole_positions_m=np.array([[0.9, 2.3, 0.2], [1.1, 2.0, 0.1]]),
    )
    decide = Spy(lambda t_ns, load, tags, flight, people, position: flights.append(flight))
    monkeypatch.setattr(carry_plan.PayloadReleaseArbiter, "decide", decide)
    rig.work(state=state, terrain=TerrainView(step_m=0.12))
    (flight,) = flights
    centre = (body.position(PALMS[0]) + body.position(PALMS[1])) / 2 + (-0.02, 0.1, 0.05)
    height_m, com_height_m = centre[2] - 0.1, 0.9
    assert (*flight.position_m, flight.height_m) == approx((*centre[:2], height_m + 0.12))
    assert flight.velocity_mps == approx(moving + np.cross(turning, centre - (1.0, 2.0, 1.0)))
    assert flight.trunk_mps == approx(moving[:2] * height_m / com_height_m)
    lean = np.array([-0.05, 0.2]) / com_height_m
    assert flight.toppling_mps2 == approx(G * lean * height_m / com_height_m)


def test_a_robot_with_no_arms_to_watch_a_grasp_with_may_not_walk_with_a_load():
    stage = Subject("carry", replace(porter(), robot=porter().robot.model_copy(update={"hands": None})))
    stage.estimator.restore(stage.estimator.snapshot())
    now = Given(STANDING)
    assert stage.step(Frame(t_ns=0, torque_scale=0.5), now) == () and now.carry.torque_share == 0.5
    now.payload = LOAD
    assert [(bound.name, bound.stop) for bound in stage.step(Frame(t_ns=1), now)] == [("grasp", True)]


@pytest.fixture
def deriving(monkeypatch):
    """Gives each reading of the load a record of its own: the labelled one is the slower."""

    def derive(load, ground, share):
        slowest = load.payload_class is PayloadClass.LIQUID
        figures = dict.fromkeys(
            ("mass_band", "com_offset_band", "a_torque_mps2", "a_friction_mps2", "capture_regions")
        )
        figures |= {"v_stop_mps": 0.5 - 0.2 * slowest, "lost_reach_m": 0.01 * bool(load.payload_class)}
        return LoadedBounds(t_ns=0, descent_admitted=True, thermal_carry_s=math.inf, **figures), ()

    monkeypatch.setattr(loaded.LoadedBoundsRederiver, "derive", Spy(derive))


@pytest.mark.parametrize(("labelled", "speed_mps"), [(PayloadClass.LIQUID, 0.3), (PayloadClass.LOOSE, 0.5)])
def test_the_tighter_reading_s_bounds_are_filed_when_they_or_the_carry_time_change(
    deriving, labelled, speed_mps
):
    rig = Rig()
    record = rig.work(1, payload=replace(LOAD, payload_class=labelled)).bounds
    assert (record.v_stop_mps, record.lost_reach_m) == (speed_mps, 0.01) and rig.work(2).bounds is record
    rig.heat.view = HeatView(carry_s=30.0)
    assert (
        rig.work(3).bounds.thermal_carry_s == 30.0 and rig.work(4, payload=LOAD).bounds.t_ns // PASS_NS == 4
    )
    kinds = [type(finding).__name__ for finding in rig.now.findings]
    assert (kinds.count("LoadedBounds"), kinds.count("CarryPosture")) == (3, 1)
    assert Rig().work(payload=replace(LOAD, mass_kg=0.0)).bounds is None


def test_the_posture_has_the_slosh_band_and_soft_arms_are_published_as_a_spring(monkeypatch):
    rig, band = Rig(), Bound("slosh", cadence_hz=(2.1, 2.3))
    plain = rig.work()
    assert (plain.carry_posture.step_freq_band_hz, plain.spring_n_per_m) == (
        porter().robot.controller.cadence_hz,
        None,
    )
    monkeypatch.setattr(loaded, "slosh_bounds", Spy((Bound("other"), band)))
    soft = rig.work(
        payload=replace(LOAD, mass_kg=6.0), hints=Hints(manifest=Manifest(6.0, frozenset({"fragile"})))
    )
    assert soft.carry_posture.step_freq_band_hz == (2.1, 2.3) and 0 < soft.spring_n_per_m < math.inf


@pytest.mark.parametrize(("share", "passes"), [(0.45, 40), (-1.0, 6), (math.inf, 40)])
def test_an_arm_that_needs_more_than_the_torque_scale_for_several_passes_ends_the_carry(
    monkeypatch, share, passes
):
    """The arms' use is averaged with a memory of 0.9, so the whole of it passes a half on the seventh pass."""
    rig, limits_nm = Rig(), porter().body.torque_limits_nm
    monkeypatch.setattr(carry_plan, "stance_use", Spy(np.zeros(len(limits_nm))))
    frame = {"joints": JointSample(0, None, None, share * limits_nm), "torque_scale": 0.5}
    found = []
    for count in range(40):
        rig.work(count, frame=frame)
        found.append([bound for bound in rig.bounds if bound.name == "torque_budget"])
    assert found.count([]) == passes and all(bound.stop and bound.set_down for bound in found[-1])


def test_a_delicate_load_keeps_a_metre_beyond_the_topple_reach_clear(monkeypatch):
    monkeypatch.setattr(PeopleView, "is_clear", is_clear := Spy(False))
    rig = Rig()
    rig.work(
        0, hints=Hints(manifest=Manifest(5.0, frozenset({"hazmat"}))), people=PeopleView(topple_reach_m=1.6)
    )
    assert "delicate_load" in rig.names and is_clear.calls[0] == ((0, 0), 2.6, 0, 0)
