"""Judges a loaded foot STICK, CREEP, SLIP or UNKNOWN, against a reference that does not rest on it."""

import math
from typing import NamedTuple

import numpy as np

from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import Grip, SlipVerdict
from surefoot.core.units import Array, Vec2
from surefoot.guard.feet.slip.slip_signals import slip_memory
from surefoot.guard.feet.slip.slip_table import CAUSES, GRIPS, SLIP, TRAIL_ROWS, judge
from surefoot.guard.feet.sole_rows import Touchdown

SLOW_SLIDE_S = 0.25
"""A slide that takes longer than this to confirm is mostly pauses."""
REASONS = {
    "none": "",
    "unloaded": "the foot never bore enough load to be judged",
    "no_reference": "there is no reference for the sole's motion that does not rest on this foot",
    "invalid": "samples are missing or not finite",
    "disputed": "force and kinematics disagree about the contact",
    "blind": "the sole's motion is not known well enough",
    "cop_drift": "the centre of pressure left its command, with no other sign of a slip",
    "unconfirmed": "the sole seems to have left the creep band, by too little to confirm a slip",
}


class TriedGround(NamedTuple):
    """What trials found of the ground under a foot. Zero where they found nothing."""

    creep_band_m: float = 0.0
    mu_admitted: float = 0.0


UNTRIED = TriedGround()


class FootSlipObserver:
    """Keeps the worst verdict of one foot's stance. `slip_table.judge` decides each sample."""

    def __init__(self, policy: FeetPolicy, sole_m: Vec2 | None) -> None:
        self._policy = policy
        self._fresh = slip_memory(policy, sole_m)
        self._state = self._fresh.copy()
        self._now = self._state[0]
        self._trail = np.zeros((TRAIL_ROWS, 4))
        """A ring of recent samples (time, slide x, slide y, friction used), in which to find a slip's onset."""

    def begin(self, touchdown: Touchdown, ground: TriedGround = UNTRIED) -> None:
        """Start a stance."""
        self._touchdown = touchdown
        self._onset_s = math.nan
        self._mu_onset = math.nan
        self._state[:] = self._fresh
        m = self._now
        m["start_s"] = m["t"] = m["heard_s"] = touchdown.t_s
        m["touching_n"] = self._policy.contact.on_share * touchdown.weight_n
        m["loaded_n"] = self._policy.contact.loaded_share * touchdown.weight_n
        m["pivot_mu"] = max(self._policy.slip.pivot_mu, ground.mu_admitted)
        if ground.creep_band_m and self._policy.slip.creep_band_source == "trials_per_ground_class":
            m["band_m"] = ground.creep_band_m

    def advance(self, rows: Array) -> list[float]:
        """Takes rows of the stance. Returns the friction at the onset of each slip that they confirm, 1σ low."""
        onsets = []
        while (taken := judge(self._state, self._trail, rows)) >= 0:
            onset_s, mu = self._onset()
            onsets.append(mu * (1.0 - self._policy.slip.shear_error))
            if math.isnan(self._onset_s) or mu < self._mu_onset:
                self._onset_s = onset_s
                self._mu_onset = mu
            rows = rows[taken:]
        return onsets

    def interrupt(self) -> None:
        """The samples stopped with the foot still down, so a STICK or a CREEP becomes UNKNOWN."""
        if self.worst in (Grip.STICK, Grip.CREEP):
            self._now["worst"] = GRIPS.index(Grip.UNKNOWN)
            self._now["cause"] = CAUSES.index("invalid")

    @property
    def worst(self) -> Grip | None:
        """The worst verdict of the stance. None until the foot has been judged."""
        rank = int(self._now["worst"])
        return GRIPS[rank] if rank >= 0 else None

    @property
    def latest(self) -> Grip | None:
        """The verdict on the last sample that was judged."""
        rank = int(self._now["grip"])
        return GRIPS[rank] if rank >= 0 else None

    @property
    def doubted_s(self) -> float:
        """The last time that the foot was SLIP or UNKNOWN."""
        return float(self._now["doubted_s"])

    @property
    def sliding(self) -> bool:
        """Whether the foot has slipped in this stance, and was still moving in the last 50 ms."""
        return bool(self._now["worst"] == SLIP and self._now["t"] - self._now["slid_s"] < 0.05)

    @property
    def sigma_mu(self) -> float:
        """Of the friction in use: the force's noise over the present load."""
        noise_n = self._policy.compliance.noise_share * self._touchdown.weight_n
        return noise_n / max(float(self._now["normal"]), float(self._now["loaded_n"]))

    @property
    def mu_held(self) -> float:
        """The most friction used while the foot was STICK."""
        return float(self._now["mu_held"]) if self.worst is Grip.STICK else math.nan

    def verdict(self, t_s: float) -> SlipVerdict:
        """The finding for the stance up to `t_s`."""
        m = dict(zip(self._state.dtype.names or (), self._now.item(), strict=True))
        worst = self.worst or Grip.UNKNOWN
        located = m["located"] > 0
        cause = CAUSES[int(m["cause"])] if self.worst else "unloaded"
        slipped = worst is Grip.SLIP
        return SlipVerdict(
            **self._touchdown.naming(t_s),
            verdict=worst,
            v_f_mps=m["fastest_mps"] if located else math.nan,
            sigma_v=m["sigma_v"],
            displacement_m=m["farthest_m"] if located else math.nan,
            sigma_displacement=m["farthest_sigma"],
            cop_drift_m=m["cop_drift_m"],
            mu_utilized=self._mu_onset if slipped else m["mu_most"],
            scuff_m=m["scuff_m"] if self._touchdown.seen else math.nan,
            onset_ns=self._touchdown.stamp(self._onset_s) if slipped else None,
            reason=REASONS[cause] if worst is Grip.UNKNOWN else "",
        )

    def _onset(self) -> tuple[float, float]:
        """When the slide just confirmed began, and the friction that it shows.

        The ratio of forces is μ while the sole slides and less while it pauses, so μ is its upper quartile.
        A slow slide is mostly pauses, with the reference's drift between them, so there μ is near its peak.
        """
        count = int(self._now["trail_count"])
        trail = np.roll(self._trail, -count, axis=0) if count > TRAIL_ROWS else self._trail[:count]
        # Each sample's progress in the direction of the whole slide.
        along = trail[:, 1:3] @ trail[-1, 1:3]

        def since(share: float) -> Array:
            """The trail from when the slide had gone this share of its way."""
            before = np.flatnonzero(along <= share * along[-1])
            return trail[before[-1] if before.size else 0 :]

        spun = abs(self._now["spin"]) > self._policy.slip.creep_band_rad
        slide = trail[-8:] if spun else since(0.25)
        used = slide[np.isfinite(slide[:, 3]), 3]
        quantile = 0.98 if slide[-1, 0] - slide[0, 0] > SLOW_SLIDE_S else 0.75
        mu = float(np.quantile(used, quantile)) if used.size else math.nan
        # A slide that only the earlier references prove may be over, so the trail would show a foot at rest.
        if not spun and math.hypot(*trail[-1, 1:3]) <= self._now["band_m"]:
            mu = max(mu, float(self._now["mu_banked"]))
        return float(since(0.1)[0, 0]), mu
