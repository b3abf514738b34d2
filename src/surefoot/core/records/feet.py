"""Findings of the feet. NaN marks what was not measured, and `reason` says why.

A record's `t_start_ns` and `t_ns` are the stamps of the first and last samples behind it.
"""

from dataclasses import dataclass
from enum import StrEnum
from math import nan
from typing import NamedTuple

from surefoot.core.kinds import Condition, GroundClass, Side
from surefoot.core.numerics.quick import quick
from surefoot.core.units import Vec2, Vec3


class PatchClass(StrEnum):
    FIRM = "FIRM"
    COMPLIANT = "COMPLIANT"
    LAYERED = "LAYERED"
    UNKNOWN = "UNKNOWN"


class SinkageTag(StrEnum):
    YIELDING = "YIELDING"
    ADHESIVE = "ADHESIVE"


class Grip(StrEnum):
    """How well a loaded foot holds the ground, from best to worst."""

    STICK = "STICK"
    CREEP = "CREEP"
    UNKNOWN = "UNKNOWN"
    SLIP = "SLIP"


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class GroundPatch:
    """The ground under one touchdown, from first contact to full load."""

    foot: Side
    touchdown_id: int
    """Counts the touchdowns of both feet."""
    t_start_ns: int
    t_ns: int
    class_: PatchClass
    k_n_per_m: float = nan
    """Secant stiffness at full load, under any canopy. Without `sigma_k` it is a lower bound."""
    sigma_k: float = nan
    c_ns_per_m: float = nan
    sigma_c: float = nan
    canopy_m: float = nan
    sigma_canopy: float = nan
    load_n: float = nan
    sinkage_m: float = nan
    """From first contact to `load_n`, with any canopy."""
    sigma_sinkage: float = nan
    own_print: bool = False
    """The foot came down where it had packed the soil. Any soft values are from that earlier step."""
    cell_ids: tuple[tuple[int, int], ...] = ()
    """The height map's cells under the sole."""
    age_ms: float = 0.0
    """The time from first contact to this finding."""
    reason: str = ""


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class SinkageTrack:
    """How one foot went on sinking from full load, and what it took to lift it."""

    foot: Side
    touchdown_id: int
    t_start_ns: int
    t_ns: int
    s0_m: float = nan
    """Static sinkage at full load, with any canopy."""
    sigma_s0: float = nan
    rate_m_per_s: float = nan
    """How fast the foot goes on sinking, positive downward."""
    sigma_rate: float = nan
    extraction_n: float = nan
    """The hardest pull of the ground at lift-off, as a positive number. NaN until the foot is clear."""
    extraction_ms: float = nan
    tags: tuple[SinkageTag, ...] = ()
    reason: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class SlipVerdict:
    """The worst of one loaded stance, up to `t_ns`."""

    foot: Side
    touchdown_id: int
    t_start_ns: int
    t_ns: int
    verdict: Grip
    v_f_mps: float = nan
    sigma_v: float = nan
    displacement_m: float = nan
    """The slide along the ground since the landing."""
    sigma_displacement: float = nan
    cop_drift_m: float = nan
    mu_utilized: float = nan
    """The most friction used under load; for a SLIP, that used as the slide began."""
    scuff_m: float = nan
    """The slide of the landing itself, which is not judged."""
    onset_ns: int | None = None
    """When a SLIP began."""
    reason: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class TractionBound:
    """What this walk knows of the friction on one ground in one condition. None is ground without a zone."""

    t_ns: int
    ground_class: GroundClass | None
    condition: Condition | None
    mu_trial_p05: float
    safety_factor: float
    mu_live_lower: float
    """The most friction that a foot used and held. It is logged, and never raises `mu_admitted`."""
    mu_live_ceiling: float
    """The least friction at the onset of a slip on this ground class, before the safety factor; else inf."""
    mu_admitted: float
    """Wherever that ceiling holds. NaN with neither a trial nor a slip."""


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One stance, from touchdown until the foot is clear."""

    foot: Side
    touchdown_id: int
    t_start_s: float
    t_end_s: float
    position_m: Vec3
    """The sole's centre in the world, at full load."""
    heading_rad: float
    peak_load_n: float
    patch: GroundPatch
    sinkage: SinkageTrack
    slip: SlipVerdict
    cop_authority_m: Vec2
    """How far the centre of pressure may move from the sole's centre: along the sole, then across it."""
    landed: bool = True
    """False if the foot was already down when its samples began."""
    curve: tuple[Vec2, ...] = ()
    """A few (sinkage in m, force in N) points of the loading ramp."""


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class FootView:
    """One foot's present stance or, in swing, its last. A finding is None until that stance has made it."""

    touchdown_id: int = -1
    in_stance: bool = False
    touchdown_ns: int = 0
    contact_m: Vec3 = (nan, nan, nan)
    """Where the sole's centre first met resistance, in the world: the top of any canopy."""
    bearing_m: Vec3 = (nan, nan, nan)
    """Where it bore full load. Set together with `patch`."""
    heading_rad: float = 0.0
    patch: GroundPatch | None = None
    sinkage: SinkageTrack | None = None
    slip: SlipVerdict | None = None
    cop_authority_m: Vec2 = (0.0, 0.0)
    """Along the sole, then across it. In swing, and until there is a patch, it is an expectation."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SinkageBand:
    """What this walk has measured on one ground class, and so what the next step there may expect."""

    steps: int
    sinkage_m: float
    """From first contact to full load, with any canopy."""
    sigma_m: float
    canopy_m: float
    rate_m_per_s: float
    sigma_rate: float
    """The σ of the rate pooled over these steps."""
    tags: tuple[SinkageTag, ...] = ()


class SlipOnset(NamedTuple):
    """A confirmed slip under load."""

    foot: int
    """0 is the left."""
    ground_class: GroundClass | None
    mu: float
    """The friction at which it slid; NaN without shear forces."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FeetView:
    """What the feet know now, for the other stages. It is replaced only when something in it changes."""

    feet: tuple[FootView, FootView] = (FootView(), FootView())
    ceilings: tuple[tuple[GroundClass | None, float], ...] = ()
    """For each ground class on which a foot has slipped in this walk, the least friction at onset."""
    bands: tuple[tuple[GroundClass | None, SinkageBand], ...] = ()
    slips: int = 0
    """Confirmed slips in this walk."""
    onsets: tuple[SlipOnset, ...] = ()
    """The slips that were confirmed since the last view."""

    def band(self, ground: GroundClass | None) -> SinkageBand | None:
        return next((band for where, band in self.bands if where is ground), None)
