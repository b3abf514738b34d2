"""Made-up ticks and records, for testing one rule at a time."""

import math
from dataclasses import replace
from types import SimpleNamespace

from bench.run_log import header, stream
from surefoot.analysis.audit.judge import every_rule
from surefoot.analysis.audit.moment import Breach, Moment
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.frame import Frame, Grasp, Hints, Intent, Manifest
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.carry import ReleaseOption
from surefoot.core.records.feet import TractionBound
from surefoot.core.records.payload import (
    BodyShare,
    IdentityVerdict,
    LoadedModel,
    LoadMotion,
    MotionVerdict,
    PayloadIdentity,
)
from surefoot.core.records.people import (
    Collaboration,
    Sensing,
    SeparationFinding,
)
from surefoot.core.records.position import SitePosition
from surefoot.core.records.terrain import (
    Agreement,
    Footing,
    GroundAllowance,
    SurfaceCondition,
)
from surefoot.core.site import Zone

PAVED, SAND, DRY = GroundClass.PAVED, GroundClass.SAND, Condition.DRY
HELD, BROKEN, IDLE = "held", "broken", "idle"


def box(along, across, x=0.0):
    return ((x - along, -across), (x + along, -across), (x + along, across), (x - along, across))


LIMITS = replace(
    next(stream(1))[1], cop_left=box(0.02, 0.01), cop_right=box(0.02, 0.01), footholds=None, mu=0.2
)
ZONES = (
    Zone(name="yard", ground=PAVED, polygon=box(5, 5), drop_allowed=True),
    Zone(name="road", ground=PAVED, polygon=box(5, 5, x=10)),
)
HEADER = replace(header(), admitted=load_admitted("yard"), joint_names=("left_knee", "no_drive"))
HEADER = replace(HEADER, site=HEADER.site.model_copy(update={"zones": ZONES}))


class Bench:
    """One rule, and a moment advanced by hand. The log agrees with the replay unless told otherwise."""

    def __init__(self, name, **changes):
        given, self.upsets = replace(HEADER, **changes), Disturbances()
        every = every_rule(given, self.upsets)
        self.check = next(rule.check for rule in every if rule.name == name)
        self.now = Moment(given, 0, given.admitted)
        self.now.position = SitePosition()
        self.pose = {}
        self.now.bare = self.now.replayed

    def tick(self, t_s=0.0, found=(), said=None, truly=None, contact=(True, True), frame=None, **logged):
        now, limits = self.now, replace(LIMITS, **(truly or {}))
        now.advance(Frame(t_ns=round(t_s * 1e9), **(frame or {})))
        now.state = SimpleNamespace(contact=contact, valid=True, **self.pose)
        now.replayed.advance(limits, list(found))
        now.logged.advance(replace(limits, **logged), list(found if said is None else said))
        self.judgement = self.check(now)
        return BROKEN if isinstance(self.judgement, Breach) else HELD if self.judgement else IDLE


def judged(name, **tick):
    return Bench(name).tick(**tick)


def allowance(ground=PAVED, condition=DRY, admitted=True, budget_m=0.8):
    return GroundAllowance(
        0, Footing(ground and "yard", ground, condition), 0.2, 1, 1, "", budget_m, admitted, ""
    )


def traction(ground=PAVED, ceiling=math.inf, admitted=0.4):
    numbers = {"mu_trial_p05": 0.65, "safety_factor": 1.5, "mu_live_lower": 0.0}
    return TractionBound(
        t_ns=0, ground_class=ground, condition=DRY, **numbers, mu_live_ceiling=ceiling, mu_admitted=admitted
    )


def surface(condition, zone="yard", version=1):
    return SurfaceCondition(
        0, zone, None, version, PAVED, condition, condition, ("",), Agreement.AGREES, 0, False, 0
    )


def model(mass_kg=10.0, shared_kg=None, **changes):
    body = PayloadIdentity(verdict=IdentityVerdict.IDENTIFIED, reason="", mass_kg=mass_kg, sigma_mass=0.1)
    shares = (BodyShare("hand", (shared_kg or mass_kg) / 2, (0, 0, 0), (0, 0, 0)),) * 2
    return LoadedModel(**{"version": 1, "shares": shares, "payload_body": body, **changes})


def option(x=0.0, **changes):
    flags = dict.fromkeys(("admitted", "people_clear", "drop_allowed", "fall_improved"), True)
    return ReleaseOption(
        **{"t_ns": 0, "reason": "", "landing_zone_polygon": box(1, 1, x), "t_fall_s": 0.4, **flags, **changes}
    )


def separation(kept_m=3.0, envelope_m=5.0, allowed_mps=0.5):
    return SeparationFinding(
        0, 0, Collaboration.SEPARATION, Sensing.FRESH, (), kept_m, 1, envelope_m, 0, allowed_mps, False
    )


LOADED, RIGID, GRASP = (
    {"loaded_model": model()},
    LoadMotion(verdict=MotionVerdict.RIGID),
    {"intent": Intent(grasp=Grasp.HOLD)},
)
LABEL = {"hints": Hints(SAND, Condition.WET, Manifest(8.0, frozenset({"fragile"})))}
