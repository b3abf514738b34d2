"""Whether a falling robot may let go of its load. It is an allow-list: what is not known forbids it."""

import cmath
import math
from dataclasses import dataclass, replace

import shapely

from surefoot.core.evidence.admitted import AdmittedSet, DropTrial
from surefoot.core.kinds import PayloadClass
from surefoot.core.policy.carry import ReleasePolicy
from surefoot.core.quantity import Origin
from surefoot.core.records.carry import ReleaseOption
from surefoot.core.records.payload import MotionVerdict, PayloadView
from surefoot.core.records.people import PeopleView
from surefoot.core.records.position import SitePosition
from surefoot.core.site import Site
from surefoot.core.units import SIGMAS, Polygon, Vec2, Vec3, to_ns
from surefoot.guard.carry.landing import LandingZone, fall_time_s, predict_landing

DISCS = 4
"""The landing zone is checked for people as this many discs."""
_EXACT = SitePosition()
UNTESTED = DropTrial(
    origin=Origin.ASSUMED,
    payload_class=PayloadClass.UNKNOWN,
    mass_band_kg=(0.0, 0.0),
    height_m=1.0,
    restitution=0.5,
    sliding_friction=0.2,
)
"""A load that is to be kept can still be torn away, so it has a landing zone too. This admits no release."""


@dataclass(frozen=True, slots=True)
class Flight:
    """The load's centre of mass now, in the world."""

    position_m: Vec2
    height_m: float
    """The height above the ground."""
    velocity_mps: Vec3
    toppling_mps2: Vec2
    """The acceleration that the robot's lean adds while the hands open."""
    sigma_velocity_mps: float
    trunk_mps: Vec2 = (0.0, 0.0)
    """The robot's own velocity at the load's height."""


class PayloadReleaseArbiter:
    """Allows a release only for a rigid, drop-tested load that would land in a drop zone, clear of people."""

    def __init__(self, site: Site, admitted: AdmittedSet, policy: ReleasePolicy) -> None:
        self._gravity_mps2 = site.gravity_mps2
        self._drops = admitted.drops
        self._policy = policy
        zones = [
            (zone.drop_allowed, shapely.make_valid(shapely.Polygon(zone.polygon))) for zone in site.zones
        ]
        allowed = shapely.union_all([shape for may_drop, shape in zones if may_drop])
        forbidden = shapely.union_all([shape for may_drop, shape in zones if not may_drop])
        self._drop_area = allowed.difference(forbidden)
        shapely.prepare(self._drop_area)
        self._box: tuple[int, ...] = ()
        self._box_covered = False
        self._nowhere = self._drop_area.is_empty

    def decide(
        self,
        t_ns: int,
        load: PayloadView,
        tags: frozenset[str],
        flight: Flight,
        people: PeopleView,
        position: SitePosition = _EXACT,
    ) -> ReleaseOption:
        """Whether the load may be let go now. The reason given is the first condition that fails."""
        drops = self._covering(load, flight)
        landing = self._landing(load, flight, drops or [UNTESTED])
        polygon = landing.polygon if landing else ()
        clear = landing is not None and self._clear_of_people(t_ns, landing, people)
        allowed = landing is not None and self._may_drop_on(_on_site(landing, position).polygon)
        refusals = (
            self._class_refusal(load, tags),
            "" if drops and landing else "No drop test covers this load from this height.",
            "" if allowed else "The load could land outside the zones where dropping is allowed.",
            "" if clear else "Someone may be where the load would land.",
            "" if people.release_improves_fall else "Letting go would not make the fall better.",
        )
        return ReleaseOption(
            t_ns=t_ns,
            admitted=not any(refusals),
            reason=next(filter(None, refusals), "A drop-tested rigid load would land in a clear drop zone."),
            landing_zone_polygon=polygon,
            t_fall_s=fall_time_s(flight.height_m, flight.velocity_mps[2], self._gravity_mps2),
            people_clear=clear,
            drop_allowed=allowed,
            fall_improved=people.release_improves_fall,
        )

    def _may_drop_on(self, polygon: Polygon) -> bool:
        """Whether the drop zones cover the polygon.

        The box of whole metres around it seldom changes, so its answer is cached, and settles all but the
        borders.
        """
        if self._nowhere:
            return False
        xs, ys = zip(*polygon, strict=True)
        box = (math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys)))
        if box != self._box:
            self._box = box
            self._box_covered = self._drop_area.covers(shapely.box(*box))
        return bool(self._box_covered or self._drop_area.covers(shapely.polygons(polygon)))

    def _class_refusal(self, load: PayloadView, tags: frozenset[str]) -> str:
        """Why this kind of load may not be dropped, or "" if it may."""
        if not self._policy.classes_allowed:
            return "The policy lets no load be dropped."
        if {tag.strip().lower() for tag in tags} - self._policy.harmless_tags:
            return "A tag on the manifest forbids dropping this load."
        motions = (load.motion, load.measured_motion)
        rigid = load.payload_class is load.measured_class is PayloadClass.RIGID
        if not (rigid and all(motion and motion.verdict is MotionVerdict.RIGID for motion in motions)):
            return "The load has not been shown to be rigid."
        return ""

    def _covering(self, load: PayloadView, flight: Flight) -> list[DropTrial]:
        heaviest_kg = load.mass_kg + SIGMAS * load.sigma_mass
        return [
            drop
            for drop in self._drops
            if drop.payload_class is PayloadClass.RIGID
            and drop.mass_band_kg[0] <= load.mass_kg
            and heaviest_kg <= drop.mass_band_kg[1]
            and flight.height_m <= drop.height_m
        ]

    def _landing(self, load: PayloadView, flight: Flight, drops: list[DropTrial]) -> LandingZone | None:
        """The landing zone, by the liveliest of the drops. None without data."""
        opening_s = self._policy.opening_s
        vx, vy, vz = flight.velocity_mps
        ax, ay = flight.toppling_mps2
        # The hands may open at once or late, so the lean counts both as speed and as doubt.
        velocity = (vx + ax * opening_s / 2, vy + ay * opening_s / 2, vz)
        doubt_mps = SIGMAS * flight.sigma_velocity_mps + math.hypot(ax, ay) * opening_s / 2
        # A trunk that is faster than the hands catches the load up, and knocks it on in any direction.
        trunk_mps = math.hypot(*flight.trunk_mps)
        doubt_mps += self._policy.struck_share * trunk_mps
        if trunk_mps > math.hypot(*velocity[:2]):
            between = cmath.rect(trunk_mps, cmath.phase(complex(*flight.trunk_mps) + complex(vx, vy)))
            velocity = (between.real, between.imag, max(vz, 0.0))
        size_m = max((math.dist(corner, load.offset_m) for corner in load.corners_m), default=math.nan)
        if not math.isfinite(sum(flight.position_m) + sum(velocity) + flight.height_m + doubt_mps + size_m):
            return None
        worst = max(drops, key=lambda drop: (drop.restitution, -drop.sliding_friction))
        where = (flight.position_m, flight.height_m)
        return predict_landing(*where, velocity, doubt_mps, size_m, worst, self._gravity_mps2)

    def _clear_of_people(self, t_ns: int, landing: LandingZone, people: PeopleView) -> bool:
        """Whether nobody can reach a row of discs that covers the landing zone, before the load is down."""
        x0, y0 = landing.start_m
        x1, y1 = landing.end_m
        until_ns = t_ns + to_ns(self._policy.opening_s + landing.t_down_s + self._policy.margin_s)
        growth_m = landing.end_radius_m - landing.start_radius_m
        # Each disc stands for a stretch of the sweep, and is larger by half of that.
        least_m = landing.start_radius_m + (math.hypot(x1 - x0, y1 - y0) + growth_m) / (2 * DISCS)
        whole_m = least_m + abs(growth_m) + math.hypot(x1 - x0, y1 - y0)
        near = (each for each in people.tracks if not each.gap_m(landing.start_m, t_ns, until_ns) > whole_m)
        people = replace(people, tracks=tuple(near))
        return all(
            people.is_clear((x0 + s * (x1 - x0), y0 + s * (y1 - y0)), least_m + s * growth_m, t_ns, until_ns)
            for s in ((disc + 0.5) / DISCS for disc in range(DISCS))
        )


def _on_site(landing: LandingZone, position: SitePosition) -> LandingZone:
    """Wider by 3σ of the position, since the drop zones are the site's."""
    doubt_m = SIGMAS * position.sigma_at(math.dist(landing.start_m, landing.end_m))
    return replace(
        landing,
        start_m=position.to_site(*landing.start_m),
        end_m=position.to_site(*landing.end_m),
        start_radius_m=landing.start_radius_m + doubt_m,
        end_radius_m=landing.end_radius_m + doubt_m,
    )
