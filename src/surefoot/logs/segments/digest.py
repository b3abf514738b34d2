"""What a stretch of a run adds up to. It is made as the run is written, or later from its log."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from surefoot.core.frame import OperatorSample
from surefoot.core.records.carry import Collision, GraspHold, HoldVerdict, JointHeat
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.health import SensorHealth, SensorStatus
from surefoot.core.records.payload import IdentityVerdict, ManifestDiscrepancy, PayloadIdentity
from surefoot.core.records.people import Collaboration, FallFinding, SeparationFinding
from surefoot.core.records.position import Runaway, SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import GroundAllowance
from surefoot.core.units import NS_PER_S, Vec2, Vec3, to_ns
from surefoot.logs.run.header import RunHeader

MARK_M = 0.45
"""Distance is summed between marks this far apart, so that sway adds none."""
LONGEST_GAP_NS = to_ns(1.0)
SAME_INCIDENT_NS = to_ns(5.0)
NO_ZONE = ""
KEPT_FOR = ("slip", "fall", "runaway", "too_close", "load_lost", "collision", "operator")
"""The kinds of incident whose samples a disk budget drops last."""


@dataclass(frozen=True, slots=True)
class Velocity:
    """Logged by `live` with the findings: forward, leftward and yaw rate."""

    asked: Vec3
    sent: Vec3


class Incident(msgspec.Struct, frozen=True):
    t_ns: int
    kind: str
    zone: str
    detail: str


class Held(msgspec.Struct):
    """One bound, as the binding one, in one zone."""

    bound: str
    zone: str
    trial: str = ""
    """Where the bound is a trial's: the ground, its condition and the load."""
    bound_s: float = 0.0
    lost_s: float = 0.0
    """∫(1 − limit / wanted speed) dt."""
    stops: int = 0


class Footfall(msgspec.Struct, array_like=True):
    """None marks what was not measured."""

    t_ns: int
    step: int
    foot: str
    zone: str
    condition: str
    x_m: float | None
    y_m: float | None
    patch: str
    k_n_per_m: float | None
    """A lower bound where the patch is FIRM."""
    slip: str
    slide_m: float | None
    mu: float | None


class Digest(msgspec.Struct, kw_only=True):
    robot: str
    site: str
    simulated: bool
    signed: dict[str, tuple[str, str]]
    """The ground and condition of each zone that was walked, as the site signs them."""
    start_ns: int = 0
    end_ns: int = 0
    distance_m: float = 0.0
    held: list[Held] = []
    footfalls: list[Footfall] = []
    loads: list[tuple[int, float, float]] = []
    """The time of each weighing, its mass and its σ."""
    incidents: list[Incident] = []
    failed_s: dict[str, float] = {}
    """For how long each sensor was failed."""
    hottest_c: dict[str, tuple[float, float]] = {}
    """For each joint: its highest temperature, and that at which it derates."""


class Digester:
    """Give it a run in order. `take` ends one digest and starts the next."""

    def __init__(self, header: RunHeader, simulated: bool) -> None:
        self._header = header
        self._simulated = simulated
        self._zones = {zone.name: (zone.ground.value, zone.condition.value) for zone in header.site.zones}
        asked_mps = header.metadata.get("speed_mps")
        self._top_mps = header.robot.controller.forward_mps
        self._wanted_mps = (
            min(asked_mps, self._top_mps) if isinstance(asked_mps, float | int) else self._top_mps
        )
        self._position = SitePosition()
        self._zone = NO_ZONE
        self._condition = ""
        self._ground = ""
        self._load_kg = 0.0
        self._weighed_grasp = -1
        self._failed: set[str] = set()
        self._last_ns: dict[str, int] = defaultdict(lambda: -(2**62))
        self._before: tuple[int, str] | None = None
        """The last time, and the bound that then held the limit at zero, if any did."""
        self._mark_m: Vec2 | None = None
        self._since_mark_m = 0.0
        self._is_lost = False
        self._start()

    def _start(self) -> None:
        header = self._header
        self._digest = Digest(
            robot=header.robot.name, site=header.site.name, simulated=self._simulated, signed={}
        )
        self._held: dict[tuple[str, str, str], Held] = {}
        self._is_started = False

    def take(self) -> Digest:
        digest = self._digest
        digest.distance_m += self._since_mark_m
        digest.held = list(self._held.values())
        digest.signed = {
            each.zone: self._zones[each.zone] for each in digest.held if each.zone in self._zones
        }
        self._since_mark_m = 0.0
        self._mark_m = None
        self._start()
        return digest

    def limit(self, t_ns: int, forward_mps: float, binding: Mapping[str, str], is_loaded: bool) -> None:
        """Ten times a second is enough."""
        digest = self._digest
        if not self._is_started:
            digest.start_ns = t_ns
            self._is_started = True
        digest.end_ns = t_ns
        bound = binding.get("forward_mps", "none")
        load = f", with up to {self._load_kg:.0f} kg" if is_loaded else ""
        is_trials = bound.partition(".")[0] in ("trial", "admission", "torque", "loaded_torque")
        key = (
            bound,
            self._zone,
            f"{self._condition} {self._ground}{load}" if is_trials and self._ground else "",
        )
        held = self._held.get(key) or self._held.setdefault(key, Held(*key))
        before = self._before
        if before and 0 < t_ns - before[0] <= LONGEST_GAP_NS:
            elapsed_s = (t_ns - before[0]) / NS_PER_S
            held.bound_s += elapsed_s
            held.lost_s += (
                elapsed_s * max(1.0 - forward_mps / self._wanted_mps, 0.0) if self._wanted_mps else 0.0
            )
            for sensor in self._failed:
                digest.failed_s[sensor] = digest.failed_s.get(sensor, 0.0) + elapsed_s
        stopped_by = "" if forward_mps else bound
        held.stops += bool(stopped_by and before and before[1] != stopped_by)
        if before is None and (strategy := self._header.metadata.get("strategy", "measured")) != "measured":
            self._incident(t_ns, "unguarded", f"It ran under '{strategy}', so no guard looked for incidents.")
        self._before = (t_ns, stopped_by)

    def state(self, state: BodyState) -> None:
        x_m, y_m, _ = state.com_m.tolist()
        if not (state.valid and math.isfinite(x_m + y_m)):
            return
        self._since_mark_m = math.dist((x_m, y_m), self._mark_m) if self._mark_m else 0.0
        if self._mark_m is None or self._since_mark_m > MARK_M:
            self._digest.distance_m += self._since_mark_m
            self._since_mark_m = 0.0
            self._mark_m = (x_m, y_m)

    def act(self, act: OperatorSample) -> None:
        self._incident(act.t_ns, "operator", f"{act.action}: {act.note}", repeats_ns=0)

    def findings(self, t_ns: int, findings: Iterable[object]) -> None:
        for finding in findings:
            if read := _READERS.get(type(finding)):
                read(self, t_ns, finding)

    def _incident(self, t_ns: int, kind: str, detail: str, repeats_ns: int = SAME_INCIDENT_NS) -> None:
        """One that goes on is listed once."""
        if abs(t_ns - self._last_ns[kind]) > repeats_ns:
            self._digest.incidents.append(Incident(t_ns, kind, self._zone, detail))
        self._last_ns[kind] = t_ns

    def _allowance(self, t_ns: int, allowance: GroundAllowance) -> None:
        footing = allowance.footing
        self._zone = footing.zone_id or NO_ZONE
        self._condition = footing.condition.value
        self._ground = footing.ground_class.value if footing.ground_class else ""

    def _step(self, t_ns: int, step: Step) -> None:
        slip = step.slip
        place_m = map(_known, self._position.to_site(*step.position_m[:2]))
        started_ns = to_ns(step.t_start_s)
        where = (started_ns, step.touchdown_id, step.foot.value, self._zone, self._condition, *place_m)
        ground = (step.patch.class_.value, _known(step.patch.k_n_per_m))
        grip = (slip.verdict.value, _known(slip.displacement_m), _known(slip.mu_utilized))
        self._digest.footfalls.append(Footfall(*where, *ground, *grip))  # type: ignore[call-arg, arg-type]
        if slip.verdict is Grip.SLIP:
            slide = f"{1e3 * slip.displacement_m:.0f} ± {1e3 * slip.sigma_displacement:.0f} mm"
            detail = (
                f"Step {step.touchdown_id}: foot {step.foot} slid {slide}, using μ = {slip.mu_utilized:.2f}."
            )
            self._incident(started_ns, "slip", detail, repeats_ns=0)

    def _identity(self, t_ns: int, identity: PayloadIdentity) -> None:
        if identity.verdict is IdentityVerdict.INCONSISTENT:
            self._incident(t_ns, "weighing", identity.reason)
        if identity.verdict is IdentityVerdict.IDENTIFIED and identity.grasp_id != self._weighed_grasp:
            self._weighed_grasp = identity.grasp_id
            self._load_kg = math.ceil(identity.mass_kg)
            self._digest.loads.append((t_ns, identity.mass_kg, identity.sigma_mass))

    def _hold(self, t_ns: int, hold: GraspHold) -> None:
        is_lost = hold.verdict is HoldVerdict.LOST
        if is_lost and not self._is_lost:
            self._incident(t_ns, "load_lost", hold.reason)
        self._is_lost = is_lost

    def _health(self, t_ns: int, health: SensorHealth) -> None:
        if health.status is SensorStatus.OK:
            self._failed.discard(health.sensor)
        elif health.sensor not in self._failed:
            self._failed.add(health.sensor)
            self._incident(
                t_ns, "sensor", f"{health.sensor} is {health.status}. {health.reason}", repeats_ns=-1
            )

    def _heat(self, t_ns: int, heat: JointHeat) -> None:
        hottest_c = self._digest.hottest_c
        for joint, winding_c, derate_c in zip(heat.joints, heat.winding_c, heat.derate_from_c, strict=True):
            if winding_c > hottest_c.get(joint, (-math.inf,))[0]:
                hottest_c[joint] = (winding_c, derate_c)

    def _separation(self, t_ns: int, finding: SeparationFinding) -> None:
        if (
            finding.mode is Collaboration.BRAKING
            and finding.tracks
            and finding.kept_m < finding.owed_m - MARK_M
        ):
            detail = f"Someone was at {finding.kept_m:.2f} m, where {finding.owed_m:.2f} m was owed. The robot braked."
            self._incident(t_ns, "too_close", detail)

    def _velocity(self, t_ns: int, velocity: Velocity) -> None:
        self._wanted_mps = min(max(velocity.asked[0], 0.0), self._top_mps)

    def _place(self, t_ns: int, position: SitePosition) -> None:
        self._position = position


def _known(value: float) -> float | None:
    return float(f"{value:.5g}") if math.isfinite(value) else None


_READERS: dict[type, Any] = {
    GroundAllowance: Digester._allowance,
    Step: Digester._step,
    PayloadIdentity: Digester._identity,
    GraspHold: Digester._hold,
    SensorHealth: Digester._health,
    JointHeat: Digester._heat,
    SeparationFinding: Digester._separation,
    Velocity: Digester._velocity,
    SitePosition: Digester._place,
    FallFinding: lambda self, t_ns, fall: self._incident(
        t_ns, "fall", f"No step could catch it: {fall.cause}."
    ),
    Runaway: lambda self, t_ns, runaway: self._incident(t_ns, "runaway", runaway.reason),
    Collision: lambda self, t_ns, hit: self._incident(t_ns, "collision", f"A push at the {hit.place}."),
    ManifestDiscrepancy: lambda self, t_ns, filed: self._incident(
        t_ns,
        "manifest",
        f"It says {filed.manifest_mass_kg:g} kg, and the load weighs {filed.mass_kg:.1f} kg.",
    ),
}
FINDINGS = tuple(_READERS)
"""Those that a digest reads."""
