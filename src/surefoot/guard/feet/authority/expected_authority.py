"""The CoP authority that the next stance on one ground class may count on."""

import math

from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import GroundPatch, PatchClass
from surefoot.core.units import Vec2
from surefoot.guard.feet.authority.cop_authority import soft_end, stiffness_authority, wider

SOFTER = 0.6
"""A patch with less than this share of the last one's stiffness is other ground."""


class ExpectedAuthority:
    """The latest patch's authority, widened by the torque that earlier stances on like ground bore without tilting.

    Before any patch it uses `k_n_per_m`, the softest ground that trials admit here. None means FIRM ground.
    """

    def __init__(self, policy: FeetPolicy, sole_m: Vec2, k_n_per_m: float | None) -> None:
        self._policy = policy
        self._sole_m = sole_m
        self.firm = k_n_per_m is None
        self.doubted = False
        """A foot bore load and could not measure the ground. Until one does, it counts as untried."""
        self._k_n_per_m = k_n_per_m
        self._borne_torque_nm = (0.0, 0.0)

    def authority(self, weight_n: float) -> Vec2:
        """The CoP offsets to expect under this weight, along the sole and across it."""
        compliance = self._policy.compliance
        # k_min = F/3σ: the least stiffness of ground whose sinkage is too small to measure.
        floor = weight_n / (compliance.firm_if_sinkage_below_k_sigma * compliance.kin_sigma_m)
        k = floor if self._k_n_per_m is None else self._k_n_per_m
        if self.doubted:
            k = min(k, self._policy.authority.untried_k_n_per_m)
            return stiffness_authority(k, self._sole_m, weight_n, self._policy.authority)
        shown = (self._borne_torque_nm[0] / weight_n, self._borne_torque_nm[1] / weight_n)
        return wider(stiffness_authority(k, self._sole_m, weight_n, self._policy.authority), shown)

    def measured(self, patch: GroundPatch, weight_n: float) -> None:
        """Take a new patch. If it is other ground, the torque that earlier stances bore no longer counts."""
        self.doubted = patch.class_ is PatchClass.UNKNOWN
        if self.doubted or patch.own_print:
            return
        firm = math.isnan(patch.sigma_k)
        k = soft_end(patch, self._policy.authority)
        if firm != self.firm or (not firm and k < SOFTER * (self._k_n_per_m or 0.0)):
            self._borne_torque_nm = (0.0, 0.0)
        # The floor F/3σ is lower under part of the weight. That is no sign of softer ground, so the earlier floor is
        # kept.
        if not (firm and self.firm and patch.load_n < 0.8 * weight_n):
            self._k_n_per_m = k
        self.firm = firm

    def shown(self, authority_m: Vec2, overrun: tuple[bool, bool], weight_n: float) -> None:
        """Record the torque that a finished stance bore.

        The largest is kept. On an axis where soft ground tilted too far (`overrun`), this stance replaces the
        others.
        """
        along, across = (
            offset * weight_n if over and not self.firm else max(offset * weight_n, before)
            for offset, over, before in zip(authority_m, overrun, self._borne_torque_nm, strict=True)
        )
        self._borne_torque_nm = (along, across)
