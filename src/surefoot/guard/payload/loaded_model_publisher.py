"""The only writer of the payload's body in the robot's model. A change is blended in, so that nothing jumps."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from surefoot.core.policy.payload import ModelPolicy
from surefoot.core.records.payload import (
    BodyShare,
    IdentityVerdict,
    LoadedModel,
    ModelStatus,
    PayloadIdentity,
)
from surefoot.core.units import Vec3, to_ns
from surefoot.guard.payload.shares import blended

BLEND_STEP_NS = to_ns(0.02)


class LoadedModelPublisher:
    """`model` is None until a load has been identified. Each switch makes a new version."""

    def __init__(self, policy: ModelPolicy) -> None:
        self._blend_ns = to_ns(policy.blend_ms / 1e3)
        self.model: LoadedModel | None = None
        self.blending = False
        self._old: tuple[BodyShare, ...] = ()
        self._new: tuple[BodyShare, ...] = ()
        self._advanced_ns = 0

    @property
    def loaded(self) -> bool:
        return self.model is not None and self.model.status is not ModelStatus.EMPTY

    @property
    def target(self) -> LoadedModel | None:
        """The model as it will be once the blend is over."""
        return self.model and replace(self.model, shares=self._new, blend=1.0)

    def publish(
        self,
        t_ns: int,
        identity: PayloadIdentity,
        shares: tuple[BodyShare, ...],
        offset_m: Vec3,
        sigma: float,
    ) -> None:
        """Blend an IDENTIFIED load into the model. Any other verdict changes nothing."""
        if identity.verdict is IdentityVerdict.IDENTIFIED:
            frame = identity.com_frame
            self._switch(
                LoadedModel(0, shares, ModelStatus.LIVE, identity, frame, offset_m, sigma, t_ns), True
            )

    def empty(self, t_ns: int, lost: bool) -> None:
        """Call it only once the weight is measured to be gone. A lost load is gone at once: no blend."""
        if self.loaded:
            self._switch(LoadedModel(0, (), ModelStatus.EMPTY, t_ns=t_ns), not lost)

    def doubt(self) -> None:
        """Mark the model STALE. The load stays in it, as it is still the best guess."""
        if self.model and self.model.status is ModelStatus.LIVE:
            self.model = replace(self.model, status=ModelStatus.STALE)

    def spring(self, t_ns: int, spring_n_per_m: float | None) -> None:
        """Record the arms' stiffness. Compliant arms make the load a sprung body, so a change makes a new version."""
        if self.model and self.loaded and not self.blending and spring_n_per_m != self.model.spring_n_per_m:
            self._switch(replace(self.model, spring_n_per_m=spring_n_per_m, t_ns=t_ns), False)

    def snapshot(self) -> dict[str, Any] | None:
        if not (self.model and (body := self.model.payload_body)):
            return None
        shares = [[part.body, part.mass_kg, *part.com_m, *part.inertia_kgm2] for part in self._new]
        numbers = [body.mass_kg, body.sigma_mass, self.model.sigma, *self.model.combined_com_offset_m]
        return {"version": self.model.version, "shares": shares, "numbers": numbers}

    def restore(self, saved: dict[str, Any] | None, links: Collection[str]) -> None:
        """Bring the load back as STALE: it is still in the hands, but has not been measured since the restart."""
        if saved is None:
            return
        mass, sigma_mass, sigma, x, y, z = _finite(saved["numbers"])
        shares = []
        for link, *numbers in saved["shares"]:
            kg, cx, cy, cz, xx, yy, zz = _finite(numbers)
            if link not in links or kg < 0:
                raise ValueError("shares")
            shares.append(BodyShare(link, kg, (cx, cy, cz), (xx, yy, zz)))
        reason = "Weighed before the restart."
        body = PayloadIdentity(
            verdict=IdentityVerdict.IDENTIFIED, reason=reason, mass_kg=mass, sigma_mass=sigma_mass
        )
        self._new = tuple(shares)
        version = int(saved["version"])
        self.model = LoadedModel(version, self._new, ModelStatus.STALE, body, "grasp", (x, y, z), sigma)

    def advance(self, t_ns: int) -> bool:
        """Move the blend on. True if the model changed."""
        if self.model is None or not self.blending or abs(t_ns - self._advanced_ns) < BLEND_STEP_NS:
            return False
        self._advanced_ns = t_ns
        share = min(abs(t_ns - self.model.t_ns) / self._blend_ns, 1.0)
        self.blending = share < 1.0
        self.model = replace(self.model, shares=blended(self._old, self._new, share), blend=share)
        return True

    def _switch(self, model: LoadedModel, blend: bool) -> None:
        self._old = self.model.shares if self.model else ()
        self._new = blended((), model.shares, 1.0)
        version = self.model.version + 1 if self.model else 1
        self.blending = blend
        self._advanced_ns = model.t_ns
        self.model = replace(
            model, version=version, shares=self._old if blend else self._new, blend=1.0 - blend
        )


def _finite(values: Iterable[Any]) -> list[float]:
    numbers = [float(value) for value in values]
    if not all(map(math.isfinite, numbers)):
        raise ValueError("model")
    return numbers
