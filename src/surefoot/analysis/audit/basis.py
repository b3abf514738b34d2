"""Traces each speed limit to the measurements that stood behind it, and those to their samples."""

import math
from collections.abc import Iterator

from surefoot.analysis.audit.moment import Moment
from surefoot.analysis.audit.verdicts import Basis
from surefoot.core.records.feet import GroundPatch, PatchClass, TractionBound
from surefoot.core.records.payload import LoadMotion, ModelStatus, PayloadIdentity
from surefoot.core.records.people import SeparationFinding
from surefoot.core.records.terrain import DepthDegradation, GroundAllowance, SurfaceCondition
from surefoot.core.units import NS_PER_S


class Tracer:
    def __init__(self) -> None:
        self.bases: list[Basis] = []
        self._conditions: dict[str | None, SurfaceCondition] = {}

    def see(self, now: Moment) -> None:
        replayed, limits = now.replayed, now.replayed.limits
        self._conditions |= {
            each.zone_id: each for each in replayed.new(SurfaceCondition) if not each.subzone_id
        }
        bound = limits.binding["forward_mps"]
        if not self.bases or self.bases[-1].bound != bound:
            measurements = (*self._ground(now), *_others(now))
            self.bases.append(
                Basis(now.frame.t_ns / NS_PER_S, bound, limits.forward_mps, limits.reason, measurements)
            )

    def _ground(self, now: Moment) -> Iterator[str]:
        account = now.replayed
        if allowance := account.latest(GroundAllowance):
            footing, surface = allowance.footing, self._conditions.get(allowance.footing.zone_id)
            sensed = (
                f" {_span(now, '/surface', surface.sample_ns)}"
                if surface and surface.sample_ns is not None
                else ""
            )
            traction = account.latest(TractionBound)
            slipped = " after a slip" if traction and traction.mu_live_ceiling < traction.mu_trial_p05 else ""
            ground = f"{footing.condition} {footing.ground_class or 'unzoned ground'}"
            yield f"{ground}, μ {allowance.mu_admitted:.2f}{slipped}{sensed}"
        if (patch := account.latest(GroundPatch)) and patch.class_ is not PatchClass.UNKNOWN:
            is_bound = patch.class_ is PatchClass.FIRM or math.isnan(patch.sigma_k)
            stiffness = f"≥ {patch.k_n_per_m // 1e3:.0f}" if is_bound else f"{patch.k_n_per_m / 1e3:.0f}"
            felt = _span(now, f"foot {patch.foot}", patch.t_start_ns, patch.t_ns)
            yield f"{patch.class_}, {stiffness} kN/m {felt}"
        if depth := account.latest(DepthDegradation):
            yield f"Horizon {depth.r_max_m:.2f} m {_span(now, '/depth', depth.sample_ns)}"


def _others(now: Moment) -> Iterator[str]:
    account = now.replayed
    t_ns = now.frame.t_ns
    grasp_ns = 0 if now.grasp_ns in (None, now.start_ns) else now.grasp_ns or 0
    if (model := account.limits.loaded_model) and model.status is not ModelStatus.EMPTY:
        if (load := account.latest(PayloadIdentity)) and load.t_end_ns >= grasp_ns:
            weighed = _span(now, "hands", load.t_start_ns, load.t_end_ns)
            yield f"Load {load.verdict}, {load.mass_kg:.2f} kg {weighed}"
        if (motion := account.latest(LoadMotion)) and motion.t_end_ns >= grasp_ns:
            yield f"Load {motion.verdict} {_span(now, 'hands', motion.t_start_ns, motion.t_end_ns)}"
    near = account.latest(SeparationFinding)
    if near and near.tracks and near.sample_ns is not None and t_ns - near.t_ns < NS_PER_S:
        yield f"Someone at {near.kept_m:.2f} m {_span(now, '/people', near.sample_ns)}"


def _span(now: Moment, source: str, *stamps_ns: int) -> str:
    if not any(stamps_ns):
        return "[no samples yet]"
    return f"[{source}, {' to '.join(f'{now.seconds(stamp):.3f}' for stamp in stamps_ns)} s]"
