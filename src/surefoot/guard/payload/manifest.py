"""All that a manifest may do: add constraints, enlarge the container, and be filed as wrong."""

import math
from dataclasses import replace

from surefoot.core.frame import Manifest
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.payload import LoadMotion, ManifestDiscrepancy, MotionVerdict, PayloadIdentity
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.units import SIGMAS, Vec3
from surefoot.guard.payload.motion.slosh import container_band_hz

_TAGS = {
    PayloadClass.HAZMAT: {"hazmat", "hazardous"},
    PayloadClass.LIQUID: {"liquid", "open"},
    PayloadClass.LOOSE: {"loose"},
    PayloadClass.FRAGILE: {"fragile"},
}
"""The most demanding class first."""


def labelled_classes(manifest: Manifest | None) -> frozenset[PayloadClass]:
    """The payload classes that the manifest's tags name."""
    tags = {tag.strip().lower() for tag in manifest.tags} if manifest else set()
    return frozenset(kind for kind, words in _TAGS.items() if tags & words)


def strictest(classes: frozenset[PayloadClass]) -> PayloadClass:
    """The most demanding of these classes, or RIGID if there is none. UNKNOWN's trials cover liquid and loose."""
    if PayloadClass.UNKNOWN in classes:
        return next(
            (kind for kind in (PayloadClass.HAZMAT, PayloadClass.FRAGILE) if kind in classes),
            PayloadClass.UNKNOWN,
        )
    return next((kind for kind in _TAGS if kind in classes), PayloadClass.RIGID)


def class_for(robot: Robot, payload_class: PayloadClass) -> PayloadClass:
    """The class whose trials this robot needs for such a load. Joint torques cannot show that one is rigid."""
    return strictest(frozenset((payload_class, PayloadClass.UNKNOWN))) if robot.hold else payload_class


def largest_container(site: Site) -> Vec3 | None:
    """A box that holds the site's containers of every class, since a load's class is unknown when it is weighed."""
    sizes = [container.size_m for container in site.containers]
    return (max(s[0] for s in sizes), max(s[1] for s in sizes), max(s[2] for s in sizes)) if sizes else None


def enlarged(bbox_m: Vec3 | None, manifest: Manifest | None) -> Vec3:
    """The container, grown on each axis to the manifest's size. A manifest never shrinks it."""
    stated = manifest.size_m if manifest and manifest.size_m else (0.0, 0.0, 0.0)
    x, y, z = (
        new if own < new < math.inf else own for own, new in zip(bbox_m or (0.0,) * 3, stated, strict=True)
    )
    return (x, y, z)


def labelled_motion(
    motion: LoadMotion, classes: frozenset[PayloadClass], bbox_m: Vec3, mass_kg: float, gravity_mps2: float
) -> LoadMotion:
    """A label can veto RIGID, and can never grant it."""
    if PayloadClass.LIQUID in classes:
        if motion.slosh_band_hz is None and min(bbox_m) > 0:
            motion = replace(motion, slosh_band_hz=container_band_hz(bbox_m, mass_kg, gravity_mps2))
        if motion.verdict is MotionVerdict.RIGID:
            return replace(motion, verdict=MotionVerdict.SLOSHING, reason="It is labelled as a liquid.")
    if PayloadClass.LOOSE in classes and motion.verdict is MotionVerdict.RIGID:
        return replace(motion, verdict=MotionVerdict.UNKNOWN, reason="It is labelled as loose.")
    return motion


def discrepancy(
    t_ns: int, identity: PayloadIdentity, manifest: Manifest | None
) -> ManifestDiscrepancy | None:
    """A finding if the manifest's mass is more than 3σ from the measured one."""
    stated = manifest.mass_kg if manifest else None
    if stated is None or not math.isfinite(stated):
        return None
    if abs(stated - identity.mass_kg) <= SIGMAS * identity.sigma_mass:
        return None
    return ManifestDiscrepancy(t_ns, identity.grasp_id, stated, identity.mass_kg, identity.sigma_mass)
