import json
import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from bench._staged import Given, Subject
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.frame import Frame, Hints
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.policy import Policy
from surefoot.core.records.feet import Grip, GroundPatch, PatchClass, SinkageTag, Step, TractionBound
from surefoot.core.records.state import SoleObservation
from surefoot.core.records.terrain import Footing, TerrainView
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.setup import Setup
from surefoot.guard.state.estimator import StateEstimator
from tests.guard.feet.synthetic_walk import during, pitch, stance

TICK_NS = 2_000_000


@cache
def porter():
    robot, site = load_robot("porter"), load_site("yard")
    return Setup(robot, site, Policy(), load_admitted("yard"), Mode.SERVICE, Body(robot, site.gravity_mps2))


class Rig:
    """The stage, with planted rows for the left foot and the right one in the air."""

    def __init__(self, ground=GroundClass.PAVED):
        self.stage, self.t_ns, self.findings, self.bounds, self.advice = (
            Subject("feet", porter()),
            0,
            [],
            [],
            [],
        )
        self.now = Given(StateEstimator(porter().body).step(Frame(t_ns=0)))
        self.stand_on(ground, Condition.DRY)

    def stand_on(self, ground, condition):
        footing = Footing("zone", ground, condition)
        self.now.terrain = TerrainView(underfoot=(footing, footing), mu_admitted=0.2, speed_mps=0.8)

    def play(self, rows, valid=True, torque_scale=1.0, both=False):
        for row in rows.tolist():
            self.t_ns += TICK_NS
            parts = [tuple(row[a:b]) for a, b in ((1, 4), (4, 7), (7, 10), (10, 13), (13, 17), (17, 20))]
            left = SoleObservation(self.t_ns, *parts, row[column.SIGMA_V], 0, bool(row[column.DISPUTED]))
            soles = (left, left if both else replace(left, force_n=(0.0, 0.0, 0.0)))
            self.now.state = replace(self.now.state, t_ns=self.t_ns, valid=valid, mass_kg=62.0, soles=soles)
            self.now.findings = []
            self.bounds.append(self.stage.step(Frame(t_ns=self.t_ns, torque_scale=torque_scale), self.now))
            self.findings += self.now.findings
            self.advice.append(self.stage.estimator.advice[0])
        return self

    def named(self, name, at=-1):
        return next((bound for bound in self.bounds[at] if bound.name == name), None)

    def found(self, kind):
        return [finding for finding in self.findings if isinstance(finding, kind)]


def test_a_firm_step_gives_the_firm_floor_and_files_its_findings():
    rig = Rig().play(stance(sigma_m=0.0005))
    assert rig.named("cop_authority").cop_m[0] == pytest.approx((0.0224, 0.0042), abs=0.0005)
    (patch,), (step,) = rig.found(GroundPatch), rig.found(Step)
    assert patch.class_ is PatchClass.FIRM and step.patch is patch
    assert len(patch.cell_ids) == pytest.approx(0.22 * 0.095 / 0.025**2, rel=0.25)
    assert step.slip.verdict is Grip.STICK
    assert rig.named("slip_reaction") is None


def test_sand_under_a_paving_label_narrows_both_feet_within_the_stance():
    rig = Rig()
    rig.now.hints = Hints(surface_label=GroundClass.PAVED)
    rows = stance(k=20e3)
    rig.play(rows[rows[:, column.T] < 0.48])
    view = rig.now.feet.feet[0]
    assert view.in_stance and view.contact_m[2] - view.bearing_m[2] == pytest.approx(0.0304, abs=0.002)
    for along, across in rig.named("cop_authority").cop_m:
        assert 0.005 <= along <= 0.00663 and across <= 0.00124


def test_a_band_comes_only_from_finished_steps_on_that_ground():
    rows, rig = stance(k=20e3), Rig(GroundClass.SAND)
    rig.play(rows[:300])
    assert rig.now.feet.feet[0].patch and rig.now.feet.band(GroundClass.SAND) is None
    rig.play(rows[300:])
    assert rig.now.feet.band(GroundClass.SAND).sinkage_m == pytest.approx(0.0304, abs=0.002)
    assert rig.now.feet.band(GroundClass.SNOW) is None


def test_a_slip_lowers_friction_slows_the_robot_and_frees_the_filter():
    rig = Rig().play(stance(slide_m=0.03, mu=0.12))
    assert rig.now.feet.ceilings == ((GroundClass.PAVED, pytest.approx(0.12, abs=0.003)),)
    assert rig.named("slip_reaction").speed_mps < 0.8
    assert rig.named("slip_reaction").step_length_m < 2 * 0.92 * 0.2
    assert not all(advice.holds for advice in rig.advice) and rig.advice[-1].holds
    assert rig.found(TractionBound)[0].mu_live_ceiling == pytest.approx(0.12, abs=0.003)
    rig.stand_on(GroundClass.PAVED, Condition.WET)
    rig.play(stance(mu=0.3))
    assert rig.named("slip_reaction") is None
    assert rig.now.feet.ceilings == ((GroundClass.PAVED, pytest.approx(0.12, abs=0.003)),)


def test_unknown_gets_the_reaction_and_teaches_no_friction():
    rig = Rig().play(stance(sigma_mps=0.03))
    assert rig.now.feet.feet[0].slip.verdict is Grip.UNKNOWN
    assert rig.named("slip_reaction") and not rig.now.feet.ceilings


def test_a_restart_keeps_the_ceiling_and_the_band():
    before = Rig(GroundClass.SAND).play(stance(k=20e3, slide_m=0.03, mu=0.12))
    after = Rig(GroundClass.SAND)
    after.stage.estimator.restore(json.loads(json.dumps(before.stage.estimator.snapshot(), allow_nan=False)))
    after.play(stance()[:20])
    assert after.now.feet.ceilings == before.now.feet.ceilings != ()
    assert after.now.feet.bands == before.now.feet.bands and after.now.feet.slips == 1


def test_mud_is_reported_to_the_filter_and_slows_the_lift():
    rig = Rig(GroundClass.SOIL).play(stance(k=25e3, plastic=True, sink_mps=0.025, suction_n=80))
    assert rig.found(Step)[0].sinkage.tags == (SinkageTag.YIELDING, SinkageTag.ADHESIVE)
    assert rig.advice[350].sink_rate_mps == pytest.approx(0.025, rel=0.15)
    assert rig.named("suction").liftoff_mps == 0.15
    # A quarter of a tenth of the hip's 220 N·m, on a lever of 0.276 m, allows 20 N of the 80.
    rig.play(stance()[:50], torque_scale=0.1)
    assert rig.named("suction").liftoff_mps == pytest.approx(0.4 * 20 / 80, rel=0.1)


def test_suction_under_the_heel_of_a_step_on_paving_slows_the_walk_for_as_long_as_it_slows_the_lift():
    rig = Rig(GroundClass.PAVED).play(stance(suction_n=80))
    for _ in range(8):
        limits = intersect(rig.bounds[-1])
        assert (limits["liftoff_mps"], limits["forward_mps"]) == (0.15, 0.4)
        rig.play(stance())
    assert rig.named("suction") is None


@pytest.mark.parametrize(
    ("sway_m", "tilt_rad", "expected_m"), [(0, 0, 0.0038), (0.01, 0.002, 0.022), (0.01, 0.1, 0.004)]
)
def test_standing_on_both_feet_widens_sand_until_the_load_moves_to_one(sway_m, tilt_rad, expected_m):
    rows = stance(load_n=304, stance_s=1.5)[250:800]
    sway = np.sin(2 * np.pi * 2.5 * (rows[:, column.T] - 0.5))
    rows[:, column.TY] = -sway_m * sway * rows[:, column.FZ]
    pitch(rows, tilt_rad * sway)
    rig = Rig(GroundClass.SAND).play(rows[:400], both=True)
    # The softest admitted sand, 6 kN/m, gives 2 mm under the whole weight.
    assert rig.named("cop_authority").cop_m[0][0] == pytest.approx(expected_m, rel=0.15)
    rows[:, column.FZ], rows[:, column.TY] = 608, 0
    assert rig.play(rows[400:450]).named("cop_authority").cop_m[0][0] <= 0.006


def test_bounds_are_the_same_object_while_nothing_changes():
    rig = Rig().play(stance())
    assert len({id(bounds) for bounds in rig.bounds}) <= 4


@pytest.mark.parametrize(
    "damage", ["force", "moment", "position", "velocity", "orientation", "sigma", "stale"]
)
@pytest.mark.parametrize("value", [math.nan, math.inf])
@pytest.mark.parametrize("k", [20e3, 2e6])
def test_bad_input_only_tightens(damage, value, k):
    spans = {"force": (1, 4), "moment": (4, 7), "position": (7, 10), "velocity": (10, 13)}
    spans |= {"orientation": (13, 17), "sigma": (17, 21), "stale": (0, 0)}
    clean = stance(k=k)
    damaged, bad = clean.copy(), np.flatnonzero(during(clean, 0.05, 0.3))
    damaged[bad, slice(*spans[damage])] = value
    good, hurt = Rig().play(clean), Rig().play(damaged[: bad[0]])
    hurt.play(damaged[bad], valid=damage != "stale").play(damaged[bad[-1] + 1 :])
    for at in (bad[-1], len(clean) - 1):
        wide, narrow = intersect(good.bounds[at]), intersect(hurt.bounds[at])
        assert all(
            narrow[name] <= wide[name] for name in ("forward_mps", "step_length_m", "mu", "liftoff_mps")
        )
        assert np.all(np.array(hurt.bounds[at][0].cop_m) <= np.array(good.bounds[at][0].cop_m))
    if damage in ("force", "position", "sigma", "stale"):
        assert hurt.named("slip_reaction", bad[-1])
    assert hurt.now.feet.slips == 0


def test_a_stance_that_is_open_when_a_log_ends_is_filed():
    rig = Rig().play(stance()[:300])
    assert not rig.found(Step)
    rig.stage.estimator.finish(rig.now.findings)
    assert [type(finding) for finding in rig.now.findings].count(Step) == 1


def test_the_filter_is_told_of_yielding_ground_before_the_next_stance_can_measure_it():
    mud = stance(k=25e3, sink_mps=0.03, stance_s=0.8)
    for rows, expected_mps in ((mud, 0.03), (stance(k=25e3, stance_s=0.8), 0.0)):
        rig = Rig(GroundClass.SOIL).play(rows).play(rows).play(rows[:20])
        assert rig.advice[-1].sink_rate_mps == pytest.approx(expected_mps, abs=0.008)


def test_an_unknown_mass_gives_no_authority():
    stage, now = Subject("feet", porter()), Rig().now
    now.state = replace(now.state, mass_kg=math.nan)
    assert intersect(stage.step(Frame(t_ns=0), now))["cop_left"] == ()
