"""How tall a robot is, as far as a model without its meshes can tell. Its topple reach rests on that."""

import re
from typing import Any, NamedTuple

import numpy as np

SHAPE_MARGIN = 1.02
"""Collision shapes are drawn a little inside the shell."""
PER_SHOULDER = 1.4
PER_HIP = 2.3
PER_TOP = 1.1
"""A humanoid's height is at most these multiples of its shoulders', its hips' and its highest frame's.

The first is 1.2 for a G1 and for TALOS, and 1.35 for iCub, which has a child's head. The second is 1.9 for a G1.
"""
LEAST_PER_HIP = 1.7
"""A robot whose shapes end lower than this multiple of its hips' height has been drawn without its upper body."""


class Stature(NamedTuple):
    drawn_m: float
    """The top of the shapes, masses and frames that the model has."""
    hip_m: float
    crouch_m: float
    """How much taller it would be on straight legs."""
    at_most_m: float
    """From the skeleton's proportions."""
    has_head: bool
    """A shape that is called a head, or is on a link so called, makes the top."""

    @property
    def height_m(self) -> float:
        """Never too low."""
        return SHAPE_MARGIN * self.drawn_m + self.crouch_m if self.has_head else self.at_most_m


def stature(model: Any, data: Any, foot: int, floor_m: float) -> Stature:
    """`data` holds the model's reference pose, in which the sole of the link `foot` is at the height `floor_m`."""
    links = np.flatnonzero(model.body_rootid == model.body_rootid[foot])
    shapes = np.flatnonzero(np.isin(model.geom_bodyid, links))
    up = data.geom_xmat[shapes, 6:]
    box = model.geom_aabb[shapes]
    tops_m = data.geom_xpos[shapes, 2] + (up * box[:, :3] + np.abs(up) * box[:, 3:]).sum(axis=1) - floor_m
    # MuJoCo gives a link without mass a centre of mass that means nothing.
    centres_m = np.where(model.body_mass[links] > 1e-6, data.xipos[links, 2], data.xpos[links, 2])
    frames_m = np.concatenate([centres_m, data.site_xpos[np.isin(model.site_bodyid, links), 2]])
    drawn_m = float(max([*tops_m, frames_m.max() - floor_m]))
    names = (f"{model.geom(shape).name} {model.body(model.geom_bodyid[shape]).name}" for shape in shapes)
    heads_m = [
        top_m for top_m, name in zip(tops_m, names, strict=True) if re.search("head|helmet", name.lower())
    ]

    leg = []
    while foot and model.body_parentid[foot]:
        leg += [foot] if model.body_jntnum[foot] and model.jnt_bodyid[0] != foot else []
        foot = model.body_parentid[foot]
    hip_m = float(data.xpos[leg, 2].max() - floor_m)
    # A thigh or a shank that leans spans less height than it is long.
    path = np.diff(data.xpos[leg], axis=0)
    is_long = np.linalg.norm(path, axis=1) > 0.25 * hip_m
    crouch_m = float((np.linalg.norm(path[is_long], axis=1) - np.abs(path[is_long, 2])).sum())
    arms = [link for link in links if re.search("shoulder|arm", model.body(link).name.lower())]
    by_limbs_m = PER_SHOULDER * (data.xpos[arms, 2].max() - floor_m) if arms else PER_HIP * hip_m
    at_most_m = float(max(by_limbs_m, PER_TOP * drawn_m, LEAST_PER_HIP * hip_m)) + PER_HIP * crouch_m
    return Stature(
        drawn_m, hip_m, crouch_m, at_most_m, bool(max(heads_m, default=0.0) > drawn_m - 0.05 * hip_m)
    )
