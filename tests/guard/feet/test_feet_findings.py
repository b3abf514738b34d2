"""The authority that a foot is given, and the bounds that its findings set. The feet are made up."""

import math
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.frame import Frame, Intent
from surefoot.core.kinds import Condition, GroundClass, Side
from surefoot.core.records.feet import Grip, PatchClass, SinkageTag
from surefoot.core.records.terrain import Footing, TerrainView
from surefoot.guard.feet.feet_estimator import FeetEstimator, _leg_pull_n
from surefoot.guard.feet.feet_findings import FeetFindings
from surefoot.guard.rules.feet import foot_bounds
from surefoot.guard.schedule import Schedule
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy, band, patch, state_at

SAND, PAVED = GroundClass.SAND, GroundClass.PAVED
EXPECTED, MEASURED, PATCH = (0.005, 0.009), (0.02, 0.002), (0.01, 0.001)


def findings(firm=False, doubted=False):
    found = FeetFindings(porter())
    found.underfoot = (Footing("a", PAVED, Condition.DRY), Footing("b", SAND, Condition.WET))
    found.surfaces = [(PAVED, Condition.DRY), (SAND, Condition.WET)]
    expected = SimpleNamespace(
        firm=firm, doubted=doubted, authority=Spy(EXPECTED), measured=Spy(), shown=Spy()
    )
    found._expected[SAND] = expected
    return found, expected


def foot(seen=True, worst=Grip.STICK, **changes):
    """The right one, which came down at 1 s."""
    return SimpleNamespace(
        **{
            "side": Side.RIGHT,
            "in_stance": True,
            "weight_n": 608.0,
            "patch": patch(20e3, 2e3),
            "on_firm": False,
        }
        | {"touchdown": SimpleNamespace(seen=seen, t_s=1.0, stamp=Spy(1000 * MS)), "heading_rad": 0.0}
        | {"measured_authority": Spy(MEASURED), "patch_authority": Spy(PATCH)}
        | {"slip": SimpleNamespace(worst=worst, mu_held=0.1), "tilt": SimpleNamespace(overrun=Spy())}
        | {"compliance": SimpleNamespace(bearing_m=(0.0, 0.0, 0.0)), "sinkage": SimpleNamespace(lift_mps=0.1)}
        | changes
    )


@pytest.mark.parametrize(
    ("given", "expecting", "t_ms", "authority"),
    [
        ({"in_stance": False}, {}, 1500, EXPECTED),
        ({"seen": False}, {}, 1500, (0.02, 0.009)),
        ({"patch": None}, {}, 1500, EXPECTED),
        ({"patch": patch(own_print=True), "on_firm": True}, {}, 1500, EXPECTED),
        ({"patch": patch(own_print=True), "on_firm": True}, {"firm": True}, 1500, (0.02, 0.009)),
        ({}, {}, 1999, (0.01, 0.009)),
        ({}, {}, 2001, (0.02, 0.009)),
        ({}, {"firm": True}, 1500, PATCH),
        ({}, {"firm": True, "doubted": True}, 1500, (0.01, 0.009)),
        ({"on_firm": True}, {}, 1500, MEASURED),
    ],
)
def test_a_stance_has_its_own_authority_and_that_of_earlier_steps_on_like_ground(
    given, expecting, t_ms, authority
):
    found, _ = findings(**expecting)
    found.t_ns = t_ms * MS
    assert found.authority(foot(**given), 1, quiet=False) == authority


@pytest.mark.parametrize(
    ("quiet", "worst", "doubted"),
    [(False, Grip.CREEP, False), (True, Grip.STICK, True), (False, Grip.UNKNOWN, True)],
)
def test_a_stance_that_goes_blind_before_its_patch_puts_the_ground_in_doubt(quiet, worst, doubted):
    found, expected = findings()
    found.authority(foot(patch=None, worst=worst), 1, quiet)
    assert expected.doubted == doubted


@pytest.mark.parametrize(
    ("kind", "given", "counts"),
    [
        (PatchClass.FIRM, {"in_stance": False}, True),
        (PatchClass.UNKNOWN, {}, True),
        (PatchClass.UNKNOWN, {"seen": False}, False),
        (PatchClass.UNKNOWN, {"in_stance": False}, False),
    ],
)
def test_an_unknown_patch_counts_only_from_a_landing_that_still_bears(kind, given, counts):
    found, expected = findings()
    found.bore(foot(**given), patch(class_=kind))
    assert len(expected.measured.calls) == counts and len(found.filed) == 1


@pytest.mark.parametrize(
    ("kind", "on_firm", "shown"),
    [("COMPLIANT", False, True), ("FIRM", True, False), ("UNKNOWN", False, False)],
)
def test_only_a_measured_step_on_the_expected_kind_of_ground_shows_its_authority(kind, on_firm, shown):
    found, expected = findings()
    found.histories[SAND] = SimpleNamespace(add=Spy(), band=Spy())
    step = SimpleNamespace(patch=patch(class_=PatchClass(kind)), cop_authority_m=PATCH, sinkage="s", slip="v")
    found.stepped(foot(on_firm=on_firm), step)
    assert len(expected.shown.calls) == shown and (found.views[1].sinkage, found.views[1].slip) == ("s", "v")
    assert found.filed[1].mu_trial_p05 == 0.35


def test_touchdowns_are_counted_across_a_restart_and_expect_the_yield_of_their_ground():
    found, _ = findings()
    feet = [foot() for _ in range(3)]
    numbers = [found.touched_down(feet[0])[0]]
    for each, tags in ((feet[1], ()), (feet[2], (SinkageTag.YIELDING,))):
        found._bands[SAND] = band(tags=tags)
        numbers.append(found.touched_down(each)[0])
    again = findings()[0]
    assert again.changed and again.view() and not again.changed
    again.restore(found.snapshot())
    assert again.changed and [*numbers, again.touched_down(foot())[0]] == [0, 1, 2, 3]
    assert [each.sinkage.expects_yield for each in feet] == [False, False, True]


def test_a_slip_changes_the_view():
    found, _ = findings()
    found.view()
    found.slipped(foot(), 0.12)
    assert found.changed and found.view().ceilings == ((SAND, 0.12),)


@pytest.mark.parametrize(("ground", "k"), [(SAND, 6e3), (GroundClass.SOIL, 10e3), (PAVED, 608 / 0.009)])
def test_before_any_patch_the_ground_is_the_softest_that_is_admitted(ground, k):
    along, _ = FeetFindings(porter()).expected(ground).authority(608.0)
    assert along == approx(k * 0.22**2 / 12 * 0.05 / 608)


def bounds(reacting=False, torque_scale=1.0, speed_mps=0.8, mu=0.2, pulls=()):
    feet, under = FeetEstimator(porter(), Schedule()), (Footing("lawn", GroundClass.TURF),) * 2
    found = feet._found
    found.surfaces = [(PAVED, Condition.DRY), (SAND, Condition.WET)]
    found.histories = dict(pulls)
    review = feet.update(Frame(t_ns=0, torque_scale=torque_scale), state_at(), Intent(), under, [])
    terrain = TerrainView(speed_mps=speed_mps, mu_admitted=mu)
    return {
        bound.name: bound
        for bound in foot_bounds(review._replace(slip_suspected=reacting), terrain, porter())
    }


@pytest.mark.parametrize(
    ("given", "speed_mps", "step_m"), [({}, 0.8, 0.368), ({"speed_mps": 3.0, "mu": 0.5}, 1.0, 0.5)]
)
def test_the_reaction_to_a_slip_is_seven_tenths_of_the_speed_and_the_step(given, speed_mps, step_m):
    reaction = bounds(reacting=True, **given)["slip_reaction"]
    assert (reaction.speed_mps, reaction.step_length_m) == approx((0.7 * speed_mps, 0.7 * step_m))


@pytest.mark.parametrize(("scale", "share"), [(1.5, 1.0), (0.5, 0.5), (0.0, 0.0), (math.nan, 0.0)])
def test_the_slowest_lift_counts_with_a_quarter_of_the_legs_pull(scale, share):
    pulls = [
        (ground, SimpleNamespace(liftoff_mps=Spy(mps)))
        for ground, mps in ((SAND, 0.1), (PAVED, 0.2), (None, 0.05))
    ]
    assert bounds(torque_scale=scale, pulls=pulls)["suction"].liftoff_mps == 0.1
    assert pulls[0][1].liftoff_mps.calls == [(approx(share * 220 / 0.276 / 4),)]


@pytest.mark.parametrize(
    ("joints", "weakest_nm"), [(("Knee", "hip_pitch"), 50), (("hip_roll", "knee"), 50), (("a", "b"), 10)]
)
def test_the_legs_pull_is_that_of_its_weakest_lifting_joint(joints, weakest_nm):
    limits = {(joints[0], "ankle"): 50, (joints[1],): 90, ("hip_yaw",): 20, ("elbow",): 10}
    drives = [SimpleNamespace(joints=names, torque_limit_nm=limit) for names, limit in limits.items()]
    robot = SimpleNamespace(actuators=drives, controller=SimpleNamespace(com_height_m=0.5))
    assert _leg_pull_n(robot) == approx(weakest_nm / 0.15)
