"""Follows a stance foot down from full load, and up against any suction."""

import math

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import GroundPatch, SinkageTag, SinkageTrack
from surefoot.core.units import Array
from surefoot.guard.feet.compliance.first_contact import SwingForce
from surefoot.guard.feet.contact_point import rotated
from surefoot.guard.feet.sole_rows import (
    FZ,
    QW,
    QX,
    QY,
    QZ,
    REFERENCE,
    ROLL_Z,
    SIGMA_Z,
    VZ,
    Memory,
    T,
    Touchdown,
    Z,
    memory,
)

MEMORY_S = 2.0
"""The rate of a long stance is that of about its last two seconds."""
PEEL_S = (0.2, 2.0)
"""How long after lift-off suction is watched for, and how long if the ground is still pulling."""
LEAST_SPAN_S = 0.08
YIELDING_SIGMAS = 2.5
DIGGING_M_PER_RAD = 0.025
"""A sole that tilts digs its edge in, on any ground. This is the σ of that."""
_LOAD = 3
_PEAK = 4


@lean_kernel
def _sink(state: Memory, sums: Array, rows: Array) -> None:
    """Sums the products of 1, time, depth, load and the highest load so far."""
    m = state[0]
    for row in rows:
        t = row[T] - m["start_s"]
        depth = -row[Z] - row[ROLL_Z]
        force = row[FZ]
        if not (math.isfinite(depth + force) and force > 0.7 * m["load_n"]):
            continue
        nx, ny, _ = rotated(row[QW], row[QX], row[QY], row[QZ], 0.0, 0.0, 1.0)
        if sums[0, 0] == 0:
            m["top_m"] = depth
            m["first_s"] = t
            m["last_s"] = t
            m["reference"] = row[REFERENCE]
            m["nx"] = nx
            m["ny"] = ny
        if math.hypot(nx - m["nx"], ny - m["ny"]) > m["tilt"]:
            m["tilt"] = math.hypot(nx - m["nx"], ny - m["ny"])
        dt = t - m["last_s"]
        m["force"] += (force - m["force"]) * dt / (dt + 0.01)
        m["peak"] = max(m["peak"], m["force"])
        terms = (1.0, t, depth - m["top_m"], force, m["peak"])
        keep = 1 / (1 + dt / MEMORY_S)
        for i in range(5):
            for j in range(5):
                sums[i, j] = keep * sums[i, j] + terms[i] * terms[j]
        if row[REFERENCE] != m["reference"]:
            m["reference"], m["spent_m"] = row[REFERENCE], m["sigma_m"]
        m["last_s"] = t
        m["sigma_m"] = row[SIGMA_Z]


@lean_kernel
def _creep(sums: Array, load: int, give: float) -> tuple[float, float]:
    """The slope over time of depth − give·load, and the squared residual of that line."""
    n = sums[0, 0]
    t = sums[0, 1]
    value = sums[0, 2] - give * sums[0, load]
    moment = sums[1, 2] - give * sums[1, load] - t * value / n
    square = sums[2, 2] - 2 * give * sums[2, load] + give**2 * sums[load, load] - value**2 / n
    slope = moment / (sums[1, 1] - t * t / n)
    return slope, square - slope * moment


@lean_kernel
def _peel(state: Memory, rows: Array, lifted_s: float) -> int:
    """Returns how many rows pass before the foot is clear."""
    m = state[0]
    for index, row in enumerate(rows):
        since_s = row[T] - lifted_s
        if since_s > PEEL_S[1 if m["pull"] > m["held_n"] else 0] or row[T] < m["pull_s"]:
            return index
        pull = m["zero_n"] - row[FZ]
        dt = row[T] - m["pull_s"]
        if not math.isfinite(pull):
            continue
        m["pull"] += (pull - m["pull"]) * dt / (dt + 0.004)
        m["pull_s"] = row[T]
        if m["pull"] > m["held_n"]:
            m["held_s"] += dt
        if m["pull"] > m["hardest_n"]:
            m["hardest_n"] = m["pull"]
            m["lift_mps"] = row[VZ]
    return len(rows)


class SinkageTracker:
    def __init__(self, policy: FeetPolicy) -> None:
        self._policy = policy.sinkage
        self._flex = policy.compliance.flex_m_per_n
        window = ("start_s", "first_s", "last_s", "top_m", "force", "peak", "reference", "spent_m", "sigma_m")
        self._sinking = memory(load_n=math.inf, nx=0, ny=0, tilt=0, **dict.fromkeys(window, 0.0))
        self._sums = np.zeros((5, 5))
        self._peeling = memory(zero_n=0, held_n=0, pull=0, pull_s=0, held_s=0, hardest_n=0, lift_mps=0)
        self._patch: GroundPatch | None = None
        self.expects_yield = False
        """The last steps on this ground, pooled, have shown it yielding. A stance then only has to agree."""

    def begin(self, touchdown: Touchdown, swing: SwingForce) -> None:
        self._touchdown = touchdown
        self._patch = None
        self._sinking.fill(0)
        self._sums.fill(0)
        # A force that swings widely in the air cannot show a small pull.
        self._adhesive_n = max(self._policy.adhesive_extraction_n, 5 * swing.sigma_n)
        self._peeling[0] = (swing.zero_n, self._adhesive_n / 4, 0.0, touchdown.t_s, 0.0, 0.0, math.nan)

    def bear(self, patch: GroundPatch, t_s: float, load_n: float) -> None:
        """The foot is at full load: the rate is measured from here."""
        self._patch = patch
        self._sinking.fill(0)
        self._sums.fill(0)
        m = self._sinking[0]
        m["start_s"] = t_s
        m["load_n"] = load_n
        m["force"] = load_n
        m["peak"] = patch.load_n if patch.load_n > load_n else load_n

    def conclude(self, patch: GroundPatch) -> None:
        """The patch was made at lift-off, of a load that never settled."""
        self._patch = patch

    def stance(self, rows: Array) -> None:
        if self._patch:
            _sink(self._sinking, self._sums, rows)
        _peel(self._peeling, rows, math.inf)

    def lift(self, rows: Array, lifted_s: float) -> bool:
        """Takes rows of the swing that began at `lifted_s`. True once the foot is clear."""
        return _peel(self._peeling, rows, lifted_s) < len(rows)

    @property
    def lift_mps(self) -> float:
        """How fast the foot rose at the hardest pull."""
        return float(self._peeling[0]["lift_mps"])

    def track(self, t_s: float, lifted: bool) -> SinkageTrack:
        """What is known at `t_s`. Extraction is known once the foot has `lifted`."""
        patch = self._patch
        (rate, sigma) = self._rate()
        tags = []
        if rate > max(
            self._policy.yielding_rate_m_per_s, (1.0 if self.expects_yield else YIELDING_SIGMAS) * sigma
        ):
            tags.append(SinkageTag.YIELDING)
        pull_n = float(self._peeling[0]["hardest_n"])
        held_s = float(self._peeling[0]["held_s"])
        # An impact rings a sensor for a few milliseconds. Suction lasts.
        if lifted and pull_n > self._adhesive_n and held_s >= 0.012:
            tags.append(SinkageTag.ADHESIVE)
        reason = ""
        if math.isnan(rate):
            reason = (
                patch.reason if patch and patch.reason else "the foot was not at full load for long enough"
            )
        return SinkageTrack(
            **self._touchdown.naming(t_s),
            s0_m=patch.sinkage_m if patch else math.nan,
            sigma_s0=patch.sigma_sinkage if patch else math.nan,
            rate_m_per_s=rate,
            sigma_rate=sigma,
            extraction_n=pull_n if lifted else math.nan,
            extraction_ms=1e3 * held_s if lifted else math.nan,
            tags=tuple(tags),
            reason=reason,
        )

    def _rate(self) -> tuple[float, float]:
        """The slope of depth over time, less what the change in load explains."""
        m = self._sinking[0]
        sums = self._sums
        span_s = float(m["last_s"] - m["first_s"])
        sigma_m = float(max(m["sigma_m"], m["spent_m"]))
        if self._patch is None or span_s < LEAST_SPAN_S or sums[0, 0] < 4 or not sigma_m >= 0:
            return math.nan, math.nan
        give = 1 / self._patch.k_n_per_m if self._patch.sigma_k > 0 else 0.0
        # Elastic ground follows the load, and soil only its highest value. Where the shape of the
        # curve does not say which this is, believe the one that leaves the smaller rate.
        elastic = _creep(sums, _LOAD, give + self._flex)
        plastic = _creep(sums, _PEAK, give)
        clear = min(elastic[1], plastic[1]) < 0.5 * max(elastic[1], plastic[1])
        rate = min(elastic, plastic, key=lambda fit: fit[1] if clear else abs(fit[0]))[0]
        explained = _creep(sums, _PEAK, 0.0)[0] - plastic[0]
        sigma_m = math.hypot(sigma_m, DIGGING_M_PER_RAD * m["tilt"])
        return rate, math.hypot(sigma_m / min(span_s, MEMORY_S), 0.3 * explained)
