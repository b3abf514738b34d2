"""A made-up run in which every kind of finding appears, with values that the tests know."""

import dataclasses
import math

import numpy as np
import pytest

from bench.run_log import JOINTS, header, stream
from surefoot.core.frame import Frame
from surefoot.core.kinds import SIDES, Condition, GroundClass
from surefoot.core.records import carry, feet, payload, people, terrain
from surefoot.core.records.state import BodyState, SoleObservation
from surefoot.core.site import Zone
from surefoot.logs.run.reader import RunLog
from surefoot.logs.run.writer import writing_run

TICK_NS = 40_000_000


def record(kind, **given):
    """Numbers that are not given are zero, and text is empty."""
    blank = {int: 0, float: 0.0, str: "", bool: False}
    needed = (each for each in dataclasses.fields(kind) if each.default is each.default_factory)
    return kind(
        **{each.name: blank.get(each.type, None if "None" in str(each.type) else ()) for each in needed}
        | given
    )


def limit_at(t_s):
    """The bound, and the speed that it allows."""
    plan = ((2, "unweighed", 0.0), (6, "torque", 0.8), (7, "mismatch", 0.0), (math.inf, "capture", 0.3))
    return next((bound, speed) for until_s, bound, speed in plan if t_s < until_s)


def step_at(index, t_s, x):
    soft, foot = x > 3.0, SIDES[index % 2]
    sinkage_m = 0.035 + 0.001 * (index % 5) if soft else 0.001
    stamps = {"foot": foot, "touchdown_id": index, "t_start_ns": 0, "t_ns": 0}
    kind, k = (feet.PatchClass.COMPLIANT, 700 / sinkage_m) if soft else (feet.PatchClass.FIRM, 78e3)
    grip = feet.Grip.SLIP if index == 20 else feet.Grip.STICK
    return feet.Step(
        foot=foot,
        touchdown_id=index,
        t_start_s=t_s,
        t_end_s=t_s + 0.45,
        position_m=(x, 0.1 - 0.2 * (index % 2), 0.0),
        heading_rad=0.0,
        peak_load_n=700.0,
        patch=feet.GroundPatch(
            **stamps, class_=kind, k_n_per_m=k, sigma_k=1500, load_n=700, sinkage_m=sinkage_m
        ),
        sinkage=feet.SinkageTrack(**stamps, s0_m=sinkage_m, sigma_s0=0.003, rate_m_per_s=0.0),
        slip=feet.SlipVerdict(
            **stamps, verdict=grip, mu_utilized=0.12, displacement_m=0.03 if index == 20 else 0.001
        ),
        cop_authority_m=(0.006, 0.002) if soft else (0.022, 0.01),
        curve=tuple((sinkage_m * share, 700 * share**1.4) for share in np.linspace(0, 1, 8)),
    )


def weighing():
    poses = tuple(
        payload.WeighedPose(
            t, t + 0.4, (math.sin(tilt), 0, -math.cos(tilt)), mass, 0.03, (0.1, 0, -0.2), (0, 0.01, 0)
        )
        for t, tilt, mass in ((0.0, 0.0, 10.0), (0.5, 0.35, 10.04), (1.0, -0.35, 10.01), (1.5, 0.0, 10.03))
    )
    return payload.PayloadIdentity(
        verdict=payload.IdentityVerdict.IDENTIFIED,
        reason="A rigid load explains all 4 poses.",
        mass_kg=10.02,
        sigma_mass=0.05,
        com_m=(0.012, 0.0, -0.03),
        sigma_com=(0.001, 0.002, 0.003),
        manifest_mass_kg=8.0,
        poses=poses,
    )


def sloshing():
    spectrum = tuple((f, 0.2 + 6 * math.exp(-(((f - 1.4) / 0.1) ** 2))) for f in np.arange(0.3, 5, 0.05))
    verdict = payload.MotionVerdict.SLOSHING
    return payload.LoadMotion(verdict=verdict, slosh_peak_hz=1.4, slosh_band_hz=(1.3, 1.5), spectrum=spectrum)


def findings_at(tick, t_s, x):
    if t_s > 2 and tick % 10 == 0:
        yield step_at(tick // 10 - 6, t_s, x)
        yield record(
            terrain.TouchdownCheck,
            foot=SIDES[0],
            position_m=(x, 0),
            measured_m=-0.003,
            band_m=0.015,
            verdict=terrain.Timing.CONSISTENT,
        )
        across, along = np.mgrid[-0.5:0.5:0.05, x : x + 1 : 0.05].reshape(2, -1)
        yield terrain.HeightCells(0, 0.05, along, across, 0.1 * (along > 5), 0 * along, 0 * along + 1)
    if tick % 3 == 0:
        yield record(
            terrain.DepthDegradation,
            multiplier_m=1 + (t_s > 8),
            r_max_m=1.34 if t_s > 8 else 1.9,
            cause="speckle",
        )
        yield record(
            carry.GraspHold,
            hand=carry.Hand.BOTH,
            verdict=carry.HoldVerdict.HOLDING,
            margin_n=50 + 9 * math.sin(9 * t_s),
            sigma_margin_n=2,
            grip_n=150,
            needed_grip_n=80,
        )
        track = people.PersonTrack(1, 0, (9 - 0.5 * t_s, 1.2), (-0.5, 0.0), 0.05, 0.1)
        kept_m = math.dist(track.position_m, (x, 0))
        mode, sensing = people.Collaboration.SEPARATION, people.Sensing.FRESH
        yield record(
            people.SeparationFinding,
            mode=mode,
            sensing=sensing,
            tracks=(track,),
            kept_m=kept_m,
            owed_m=1.0,
            envelope_m=3.5,
        )
        yield record(people.ContactFinding, mean_force_n=100, peak_force_n=120, limit_n=280)
    if tick % 25 == 0:
        windings = tuple(40 + 0.1 * joint * t_s for joint in range(JOINTS))
        yield record(
            carry.JointHeat, winding_c=windings, derate=(1.0,) * JOINTS, time_to_limit_s=(300.0,) * JOINTS
        )
    if tick == 50:
        yield from (weighing(), payload.ManifestDiscrepancy(0, 0, 8.0, 10.02, 0.05))
    if tick == 200:
        zone = ((4.0, -0.5), (5.0, -0.5), (5.0, 0.5), (4.0, 0.5))
        yield from (
            sloshing(),
            record(carry.ReleaseOption, reason="It is a liquid.", landing_zone_polygon=zone),
        )
        sand = {"ground_class": GroundClass.SAND, "condition": Condition.DRY, "safety_factor": 1.5}
        yield record(
            feet.TractionBound,
            **sand,
            mu_trial_p05=0.4,
            mu_live_lower=0.2,
            mu_live_ceiling=0.12,
            mu_admitted=0.08,
        )
    if tick == 340:
        plans = (people.FallPlan(people.FallMode.SIT, math.pi, 0.8, 190, 300),)
        yield record(
            people.FallFinding, cause="A shove.", time_left_s=0.42, condition=Condition.DRY, plans=plans
        )


def state_at(t_ns, x, speed_mps):
    zero, level = (0.0,) * 3, (1.0, 0.0, 0.0, 0.0)
    sole = SoleObservation(t_ns, zero, zero, zero, zero, level, zero, 0.0, 0)
    moving = {"position_m": (x, 0, 0.9), "world_from_base": np.eye(3), "velocity_mps": (speed_mps, 0, 0)}
    return record(
        BodyState, t_ns=t_ns, **moving, angular_velocity_radps=zero, contact=(True, True), soles=(sole, sole)
    )


def write_run(path, eventful=True, **metadata):
    zones = tuple(
        Zone(name=ground.lower(), ground=ground, polygon=((start, -3), (end, -3), (end, 3), (start, 3)))
        for ground, start, end in ((GroundClass.PAVED, -1, 3), (GroundClass.SAND, 3, 8))
    )
    given = dataclasses.replace(header(), metadata={"scenario": "made-up", "seed": 3, **metadata})
    given = dataclasses.replace(given, site=given.site.model_copy(update={"zones": zones}))
    (_, limits), x = next(stream(1)), 0.0
    with writing_run(path, given) as log:
        for tick in range(351):
            t_ns, t_s = tick * TICK_NS, tick * TICK_NS / 1e9
            bound, speed = limit_at(t_s)
            binding, bounds = {"forward_mps": bound, "stop": bound}, {bound: speed, "horizon": 1.2}
            changes = {"forward_mps": speed, "stop": not speed, "mu": 0.3 if t_s < 10.4 else 0.08}
            limits = dataclasses.replace(
                limits,
                t_ns=t_ns,
                **changes,
                binding=binding,
                speed_bounds=bounds,
                reason=f"Because of {bound}.",
            )
            log.tick(Frame(t_ns=t_ns), limits, findings_at(tick, t_s, x) if eventful else ())
            state = state_at(t_ns, x, speed)
            log.state(state)
            log.truth(
                t_ns, state.position_m, np.eye(3), state.velocity_mps, np.zeros(3), *np.zeros((2, JOINTS))
            )
            x += speed * TICK_NS / 1e9
    return RunLog(path)


@pytest.fixture(scope="session")
def eventful_run(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("run") / "run.mcap")


@pytest.fixture
def quiet_run(tmp_path):
    return write_run(tmp_path / "run.mcap", eventful=False, strategy="label")


@pytest.fixture
def identity():
    return weighing()
