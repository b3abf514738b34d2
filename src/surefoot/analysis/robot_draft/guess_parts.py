"""Finds a humanoid's feet, hands, head and IMU in a bare model, by its names and its shape at rest."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import mujoco
import numpy as np

from surefoot.analysis.robot_draft.outline import CORNERS, read_outline
from surefoot.core.errors import NoLegsError
from surefoot.core.robot.sensors import Mount
from surefoot.core.units import Array
from surefoot.guard.physics.model.files import parsed
from surefoot.guard.physics.model.stature import LEAST_PER_HIP, SHAPE_MARGIN, stature

_SIDES = (r"left|(^|[_\-./ ])l($|[_\-./ \d])", r"right|(^|[_\-./ ])r($|[_\-./ \d])")
_DIGITS = r"finger|thumb|index|middle|ring|pinky|little|grip|toe|hand_(zero|one|two|three|four|five|six)"
_IMU = r"(^|[^a-z])imu|imu($|[^a-z])"
_OTHER_DEVICE = r"camera|rgbd|d4\d\d|zed|realsense|lidar|livox|mid360"
_SOLE_THICKNESS_M = 0.005


@dataclass(frozen=True, slots=True)
class GuessedPart:
    mount: Mount
    basis: str
    """What the guess rests on."""


@dataclass(frozen=True, slots=True)
class GuessedHeight:
    height_m: float
    basis: str
    is_known: bool
    """Otherwise it is an upper bound, and the user is asked."""


def _rounded_up(length_m: float) -> float:
    return math.ceil(100 * length_m) / 100


def _is_plain_imu(gazebo: Element) -> bool:
    """A Gazebo IMU that sits at its link's own frame."""
    imu = gazebo.find("sensor[@type='imu']")
    return imu is not None and not imu.findtext("pose", "").strip("0. \n\t")


class Anatomy:
    """Links that are fixed to each other count as one, and go by the one that has the joint."""

    def __init__(self, spec: Any, path: Path) -> None:
        self.model = model = spec.compile()
        self.data = data = mujoco.MjData(model)
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        self.base = int(model.jnt_bodyid[0])
        self._moving = [b for b in range(model.nbody) if model.body_jntnum[b] and b != self.base]
        self._path = path
        self.feet = self._feet(path)
        self._outline = read_outline(path)
        leftward = (data.xpos[self.feet[0]] - data.xpos[self.feet[1]]) * (1, 1, 0)
        leftward = leftward / np.linalg.norm(leftward)
        self.world_from_level: Array = np.column_stack([np.cross(leftward, (0, 0, 1)), leftward, (0, 0, 1)])
        """x forward, y to the left, z up."""
        hip = self.lineage(self.feet[0])[-1]
        self.leg_m = float(np.linalg.norm(data.xpos[hip] - data.xpos[self.feet[0]]))

    def name(self, link: int) -> str:
        return str(self.model.body(link).name)

    def lineage(self, link: int) -> list[int]:
        """The moving links from this one back to the base."""
        links = []
        while link > self.base:
            links += [link] if self.model.body_jntnum[link] else []
            link = int(self.model.body_parentid[link])
        return links

    def sole(self, foot: int) -> tuple[GuessedPart, float, float]:
        """With its length and width."""
        for what, points in (("collision shapes", self._contact_points(foot)), ("meshes", self._drawn(foot))):
            if not len(points):
                continue
            underside = points[points[:, 2] < points[:, 2].min() + _SOLE_THICKNESS_M] @ self.world_from_level
            low = underside.min(axis=0)
            high = underside.max(axis=0)
            if (high - low)[:2].min() > 0.02:
                centre = self.world_from_level @ (*(low + high)[:2] / 2, low[2])
                part = GuessedPart(self._level_mount(foot, centre), f"the underside of the foot's {what}")
                return part, float(high[0] - low[0]), float(high[1] - low[1])
        size = 0.25 * self.leg_m, 0.11 * self.leg_m
        if frame := self._frame("sole", foot) or self._frame("foot", foot, sites_only=True):
            return GuessedPart(
                self._level_mount(foot, frame[1]), f"the frame '{frame[0]}'; its size is assumed"
            ), *size
        below = self.data.xpos[foot] + self.world_from_level @ (0.03, 0, -0.07) * self.leg_m
        return GuessedPart(self._level_mount(foot, below), "assumed from the leg's length; measure it"), *size

    def hands(self) -> tuple[GuessedPart, GuessedPart] | None:
        legs = {link for foot in self.feet for link in self.lineage(foot)}
        found = []
        for side in _SIDES:
            arm = [
                link
                for link in self._moving
                if link not in legs and self._is(link, side) and not self._is(link, _DIGITS)
                if any(self._is(above, "hand|palm|wrist|elbow|arm") for above in self.lineage(link))
            ]
            named = [link for link in arm if self._is(link, "hand|palm|wrist")]
            if not arm:
                return None
            found.append(self._palm(max(named or arm, key=lambda link: len(self.lineage(link)))))
        return found[0], found[1]

    def imu(self) -> GuessedPart:
        """The nearest to the root, of those that are on no limb and in no camera or LiDAR."""
        legs = {link for foot in self.feet for link in self.lineage(foot)}
        trunk = [
            link
            for link in (self.base, *self._moving)
            if link not in legs and not any(self._is(each, "|".join(_SIDES)) for each in self.lineage(link))
        ]
        root = parsed(self._path)
        sensed = [each.get("site", "") for each in root.iter("accelerometer")]
        sensed += [each.get("reference", "") for each in root.iter("gazebo") if _is_plain_imu(each)]
        named = rf"^(?!.*({_OTHER_DEVICE})).*({_IMU})"
        for link in sorted(trunk, key=lambda link: len(self.lineage(link))):
            for pattern in (named, *(f"^{re.escape(name.lower())}$" for name in sensed if name)):
                if frame := self._frame(pattern, link):
                    basis = f"the frame '{frame[0]}', on {self.name(link)}"
                    return GuessedPart(self._mount(link, frame[1], frame[2]), basis)
        basis = "the model names no IMU, so it is put on the root link, unturned. Say where it is"
        return GuessedPart(Mount(body=self.name(self.base)), basis)

    def height(self, floor_m: float) -> GuessedHeight:
        """From the soles to the crown, never too low."""
        built = stature(self.model, self.data, self.feet[0], floor_m)
        top_m = max(built.drawn_m, float(self._drawn()[:, 2].max(initial=-math.inf)) - floor_m)
        top_m += built.crouch_m
        unread = self._outline.unread
        lost = [
            unread[self.name(link)]
            for link in range(1, self.model.nbody)
            if self.name(link) in unread and self.data.xpos[link, 2] - floor_m > built.hip_m - 1e-6
        ]
        is_whole = not lost and top_m > LEAST_PER_HIP * built.hip_m and top_m > 0.85 * built.at_most_m
        # A mesh in millimetres that lacks its scale is no measure of anything.
        if top_m < 2 * built.at_most_m and (is_whole or built.has_head):
            return GuessedHeight(
                _rounded_up(SHAPE_MARGIN * top_m), "the top of the model's shapes, plus 2%", True
            )
        why = f"{Path(lost[-1]).name} cannot be read" if lost else "it shows no head"
        basis = f"the model cannot tell ({why}), so this is the most that such limbs would carry"
        at_most_m = max(built.at_most_m, SHAPE_MARGIN * top_m if top_m < 2 * built.at_most_m else 0.0)
        return GuessedHeight(
            _rounded_up(at_most_m), f"{basis}. How tall is the robot? Write that here", False
        )

    def head(self) -> GuessedPart | None:
        model, data = self.model, self.data
        places = [
            (model.geom_bodyid[g], data.geom_xpos[g])
            for g in range(model.ngeom)
            if "head" in model.geom(g).name
        ]
        places += [(b, data.xipos[b]) for b in range(model.nbody) if re.search("head(_link)?$", self.name(b))]
        if not places:
            return None
        return GuessedPart(self._level_mount(int(model.body_weldid[places[0][0]]), places[0][1]), "its name")

    def _is(self, link: int, pattern: str) -> bool:
        return bool(re.search(pattern, re.sub(r"^([LR])(?=[A-Z])", r"\1_", self.name(link)).lower()))

    def _feet(self, path: Path) -> tuple[int, int]:
        """On each side, the lowest link that has at least three joints between it and the base."""
        position = self.data.xpos
        ends = [b for b in self._moving if len(self.lineage(b)) >= 3 and not self._is(b, "toe|heel")]
        ends = [b for b in ends if position[b, 2] < position[self.base, 2]]
        sides = [[link for link in ends if self._is(link, side)] for side in _SIDES]
        if not all(sides):
            middle = position[self.base, 1]
            sides = [
                [link for link in ends if sign * (position[link, 1] - middle) > 0.01] for sign in (1, -1)
            ]
        if all(sides):
            left, right = (
                max(
                    (link for link in side if position[link, 2] < position[side, 2].min() + 0.01),
                    key=lambda link: len(self.lineage(link)),
                )
                for side in sides
            )
            leg = position[self.lineage(left)[-1]] - position[left]
            is_upright = leg[2] > 0.6 * np.linalg.norm(leg)
            if is_upright and np.linalg.norm(position[left, :2] - position[right, :2]) > 0.01:
                return left, right
        remedy = (
            "Give a humanoid that stands upright (z up) at zero angles, or write its description yourself."
        )
        raise NoLegsError("has no pair of legs that Surefoot can recognise", remedy, path)

    def _contact_points(self, foot: int) -> Array:
        """Where the foot's shapes would touch a level floor."""
        model, data, points = self.model, self.data, []
        kinds = mujoco.mjtGeom
        for geom in np.flatnonzero(model.body_weldid[model.geom_bodyid] == foot):
            size, kind = model.geom_size[geom], kinds(int(model.geom_type[geom]))
            if kind == kinds.mjGEOM_SPHERE:
                local, radius = np.zeros((1, 3)), size[0]
            elif kind in (kinds.mjGEOM_CAPSULE, kinds.mjGEOM_CYLINDER):
                local, radius = np.array([(0, 0, size[1]), (0, 0, -size[1])]), size[0]
            else:
                local, radius = model.geom_aabb[geom, :3] + CORNERS * model.geom_aabb[geom, 3:], 0.0
            points.extend(
                data.geom_xpos[geom] + local @ data.geom_xmat[geom].reshape(3, 3).T - (0, 0, radius)
            )
        return np.array(points).reshape(-1, 3)

    def _drawn(self, link: int | None = None) -> Array:
        """The outline's points in the world: of one link and those fixed to it, or of the whole robot."""
        points = [np.empty((0, 3))]
        for body in range(1, self.model.nbody):
            if link is None or self.model.body_weldid[body] == link:
                pose = self.data.body(body)
                shapes = self._outline.points_m.get(self.name(body), ())
                points += [pose.xpos + shape @ pose.xmat.reshape(3, 3).T for shape in shapes]
        return np.concatenate(points)

    def _palm(self, link: int) -> GuessedPart:
        if frame := self._frame("palm|grasp|tcp", link):
            return GuessedPart(self._mount(link, frame[1], frame[2]), f"the frame '{frame[0]}'")
        axes = self.data.xmat[link].reshape(3, 3)
        return GuessedPart(
            self._mount(link, self.data.subtree_com[link], axes), "the last arm link's centre of mass"
        )

    def _frame(self, pattern: str, link: int, sites_only: bool = False) -> tuple[str, Array, Array] | None:
        """A site or a fixed link on this link, by name: with its place and axes in the world."""
        model, data = self.model, self.data
        frames = [(model.site(s).name, model.site_bodyid[s], data.site(s)) for s in range(model.nsite)]
        frames += [] if sites_only else [(self.name(b), b, data.body(b)) for b in range(model.nbody)]
        for name, body, pose in frames:
            if model.body_weldid[body] == link and re.search(pattern, name.lower()):
                return name, pose.xpos, pose.xmat.reshape(3, 3)
        return None

    def _level_mount(self, link: int, position: Array) -> Mount:
        return self._mount(link, position, self.world_from_level)

    def _mount(self, link: int, position: Array, world_from_frame: Array) -> Mount:
        link_from_world = self.data.xmat[link].reshape(3, 3).T
        quat = np.empty(4)
        mujoco.mju_mat2Quat(quat, (link_from_world @ world_from_frame).ravel())
        offset = link_from_world @ (position - self.data.xpos[link])
        x, y, z, qw, qx, qy, qz = (np.concatenate([offset.round(4), quat.round(6)]) + 0.0).tolist()
        return Mount(body=self.name(link), position_m=(x, y, z), quat=(qw, qx, qy, qz))
