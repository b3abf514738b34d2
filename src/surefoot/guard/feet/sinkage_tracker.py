"""Measures how fast a loaded foot goes on sinking, and how hard the ground pulls when it lifts.

The sinking rate is the slope r of a least-squares line through the stance:

    depth − give·load = r·t + constant

where give is the ground's compliance in m/N. The load is taken out so that a shift of weight is not read as
yielding ground. Suction is a normal force under the zero that the sensor reads in swing.
"""

import math

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import GroundPatch, SinkageTag, SinkageTrack
from surefoot.core.units import Array
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.compliance.first_contact import SwingForce
from surefoot.guard.feet.contact_point import rotated
from surefoot.guard.feet.sole_rows import Memory, Touchdown, memory

RATE_WINDOW_S = 2.0
"""The rate of a long stance is that of about its last two seconds."""
RENEWED_S = 1.0
"""How long the state estimator keeps a reference, in a long stance."""
PEEL_S = (0.2, 2.0)
"""How long after lift-off suction is watched for, and how long if the ground is still pulling."""
LEAST_SPAN_S = 0.08
"""A foot that is at full load for less than this has no measurable rate."""
YIELDING_SIGMAS = 2.5
"""One stance alone shows YIELDING ground only if its rate exceeds this many of its σ."""
DIGGING_M_PER_RAD = 0.025
"""The σ of depth for each radian of tilt: a sole that tilts digs its edge in, on any ground."""
FLUNG_KG_PER_N = 0.005
"""A foot that is flung upward reads as pulled, by the inertia that its force's source does not allow for.

That is taken to be at most 5% of the robot's mass: this many kg for each newton of its weight.
"""
_LOAD = 3
_PEAK = 4
"""With `_LOAD`, an index into the sums, whose terms are 1, time, depth, load and highest load so far."""


@lean_kernel
def _accumulate(state: Memory, sums: Array, rows: Array) -> None:
    """Add rows to the normal equations: sums[i, j] = Σ termᵢ·termⱼ, forgetting over `RATE_WINDOW_S`.

    Rows under 70% of the full load are left out, since the foot is then handing its weight over.
    """
    m = state[0]
    for row in rows:
        t = row[column.T] - m["start_s"]
        depth = -row[column.Z] - row[column.ROLL_Z]
        force = row[column.FZ]
        if not (math.isfinite(depth + force) and force > 0.7 * m["load_n"]):
            continue
        nx, ny, _ = rotated(row[column.QW], row[column.QX], row[column.QY], row[column.QZ], 0.0, 0.0, 1.0)
        # Depth and tilt are measured from the first row at full load.
        if sums[0, 0] == 0:
            m["top_m"] = depth
            m["first_s"] = t
            m["last_s"] = t
            m["reference"] = row[column.REFERENCE]
            m["nx"] = nx
            m["ny"] = ny
        m["tilt"] = max(m["tilt"], math.hypot(nx - m["nx"], ny - m["ny"]))
        dt = t - m["last_s"]
        m["force"] += (force - m["force"]) * dt / (dt + 0.01)
        m["peak"] = max(m["peak"], m["force"])
        terms = (1.0, t, depth - m["top_m"], force, m["peak"])
        keep = 1 / (1 + dt / RATE_WINDOW_S)
        for i in range(5):
            for j in range(5):
                sums[i, j] = keep * sums[i, j] + terms[i] * terms[j]
        if row[column.REFERENCE] != m["reference"]:
            # The height's reference was renewed, which resets its σ. The error that it had reached stays in the fit.
            m["reference"] = row[column.REFERENCE]
            m["spent_m"] = m["sigma_m"]
            m["spent_s"] = RENEWED_S
        m["last_s"] = t
        m["sigma_m"] = row[column.SIGMA_Z]


@lean_kernel
def _fit_creep(sums: Array, load: int, give: float) -> tuple[float, float]:
    """Fit a line in time to y = depth − give·load. Returns its slope, S_ty/S_tt, and squared residual.

    S is a sum of products about the means. `load` is the term that stands for the load: `_LOAD` or `_PEAK`.
    """
    n = sums[0, 0]
    sum_t = sums[0, 1]
    sum_y = sums[0, 2] - give * sums[0, load]
    s_ty = sums[1, 2] - give * sums[1, load] - sum_t * sum_y / n
    s_yy = sums[2, 2] - 2 * give * sums[2, load] + give**2 * sums[load, load] - sum_y**2 / n
    slope = s_ty / (sums[1, 1] - sum_t * sum_t / n)
    return slope, s_yy - slope * s_ty


@lean_kernel
def _watch_suction(state: Memory, rows: Array, lifted_s: float) -> int:
    """Track the hardest pull of the ground, and how long it pulls. Returns the rows until the foot is clear."""
    m = state[0]
    for index, row in enumerate(rows):
        since_s = row[column.T] - lifted_s
        # The foot is clear once the watch has run out, or if the clock went back.
        if since_s > PEEL_S[1 if m["pull"] > m["held_n"] else 0] or row[column.T] < m["pull_s"]:
            return index
        pull = m["zero_n"] - row[column.FZ]
        dt = row[column.T] - m["pull_s"]
        if not math.isfinite(pull):
            continue
        m["pull"] += (pull - m["pull"]) * dt / (dt + 0.004)
        m["pull_s"] = row[column.T]
        if m["pull"] > m["held_n"]:
            m["held_s"] += dt
        elif m["pull"] < -m["held_n"]:
            m["loaded_s"] = row[column.T]
        if m["pull"] > m["hardest_n"]:
            m["hardest_n"] = m["pull"]
            m["lift_mps"] = row[column.VZ]
            m["rising_s"] = row[column.T] - m["loaded_s"]
    return len(rows)


class SinkageTracker:
    """One foot's tracker. Call `begin`, `stance` and `bear` during a stance, then `lift` until the foot is clear."""

    def __init__(self, policy: FeetPolicy) -> None:
        self._policy = policy.sinkage
        self._zero_share = policy.compliance.zero_share
        self._flex = policy.compliance.flex_m_per_n
        window = ("start_s", "first_s", "last_s", "top_m", "force", "peak", "reference", "spent_m", "sigma_m")
        self._sinking = memory(load_n=math.inf, nx=0, ny=0, tilt=0, spent_s=0, **dict.fromkeys(window, 0.0))
        self._sums = np.zeros((5, 5))
        peel = (
            "zero_n",
            "held_n",
            "pull",
            "pull_s",
            "held_s",
            "hardest_n",
            "lift_mps",
            "loaded_s",
            "rising_s",
        )
        self._peeling = memory(**dict.fromkeys(peel, 0.0))
        self._patch: GroundPatch | None = None
        self.expects_yield = False
        """Set when the last steps on this ground, pooled, show it yielding. A rate then counts from 1σ."""

    def begin(self, touchdown: Touchdown, swing: SwingForce) -> None:
        self._touchdown = touchdown
        self._patch = None
        self._sinking.fill(0)
        self._sums.fill(0)
        # A force that swings widely in the air cannot show a small pull.
        zero_n = 0.0 if swing.is_sure else self._zero_share * touchdown.weight_n
        self._adhesive_n = max(self._policy.adhesive_extraction_n, 5 * math.hypot(swing.sigma_n, zero_n))
        self._peeling.fill(0)
        m = self._peeling[0]
        m["zero_n"] = swing.zero_n
        m["held_n"] = self._adhesive_n / 4
        m["pull_s"] = m["loaded_s"] = touchdown.t_s
        m["lift_mps"] = math.nan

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
        """Take a patch that was made at lift-off. Its load never settled, so there is no rate to measure from it."""
        self._patch = patch

    def stance(self, rows: Array) -> None:
        if self._patch:
            _accumulate(self._sinking, self._sums, rows)
        _watch_suction(self._peeling, rows, math.inf)

    def lift(self, rows: Array, lifted_s: float) -> bool:
        """Takes rows of the swing that began at `lifted_s`. True once the foot is clear."""
        return _watch_suction(self._peeling, rows, lifted_s) < len(rows)

    @property
    def lift_mps(self) -> float:
        """How fast the foot rose at the hardest pull."""
        return float(self._peeling[0]["lift_mps"])

    def track(self, t_s: float, lifted: bool) -> SinkageTrack:
        """What is known at `t_s`. Extraction is known once the foot has `lifted`."""
        patch = self._patch
        rate, sigma = self._rate()
        tags = []
        sigmas = 1.0 if self.expects_yield else YIELDING_SIGMAS
        if rate > max(self._policy.yielding_rate_m_per_s, sigmas * sigma):
            tags.append(SinkageTag.YIELDING)
        pull_n = float(self._peeling[0]["hardest_n"])
        held_s = float(self._peeling[0]["held_s"])
        # An impact rings a sensor for a few milliseconds. Suction lasts.
        if lifted and pull_n > self._adhesive_n and held_s >= 0.012 and not pull_n <= self._inertia_n():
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

    def _inertia_n(self) -> float:
        """F = m·v/t, for the speed that the foot gained from its last load to the hardest pull. NaN if unknown."""
        rising_s = max(float(self._peeling[0]["rising_s"]), 0.01)
        return FLUNG_KG_PER_N * self._touchdown.weight_n * self.lift_mps / rising_s

    def _rate(self) -> tuple[float, float]:
        """The sinking rate and its σ: the slope of depth over time, less what the change in load explains."""
        m = self._sinking[0]
        sums = self._sums
        span_s = float(m["last_s"] - m["first_s"])
        sigma_m = float(max(m["sigma_m"], m["spent_m"]))
        if self._patch is None or span_s < LEAST_SPAN_S or sums[0, 0] < 4 or not sigma_m >= 0:
            return math.nan, math.nan
        give = 1 / self._patch.k_n_per_m if self._patch.sigma_k > 0 else 0.0
        # Elastic ground follows the load, and soil only its highest value. Where the shape of the
        # curve does not say which this is, believe the one that leaves the smaller rate.
        elastic = _fit_creep(sums, _LOAD, give + self._flex)
        plastic = _fit_creep(sums, _PEAK, give)
        one_fits_better = min(elastic[1], plastic[1]) < 0.5 * max(elastic[1], plastic[1])
        rate = min(elastic, plastic, key=lambda fit: fit[1] if one_fits_better else abs(fit[0]))[0]
        rate_from_load = _fit_creep(sums, _PEAK, 0.0)[0] - plastic[0]
        sigma_m = math.hypot(sigma_m, DIGGING_M_PER_RAD * m["tilt"])
        # σ² = (σ_depth/span)² + (30% of the correction for load)².
        # A reference that is renewed drifts the same way each time, so a longer stance averages none of that out.
        longest_s = float(m["spent_s"]) or RATE_WINDOW_S
        return rate, math.hypot(sigma_m / min(span_s, longest_s), 0.3 * rate_from_load)
