"""A URDF or MJCF file as a MuJoCo specification: one floating robot that needs no mesh file."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mujoco

from surefoot.core.errors import InputError
from surefoot.core.files.text import read_bytes
from surefoot.core.numerics.mujoco_versions import EDITS_MODELS, require_mujoco
from surefoot.guard.physics.model.placeholders import drop_placeholders

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 200
MAX_LINKS = 2000
MAX_JOINTS = 500
SUFFIXES = (".urdf", ".xml", ".mjcf", ".xacro")

_REMEDY = "Correct the model there; MuJoCo must be able to load it."


def load_spec(path: Path) -> Any:
    """The `mujoco.MjSpec` of the robot alone. Its root link floats, and every link keeps its name."""
    require_mujoco(EDITS_MODELS, "Surefoot")
    root = parsed(path)
    try:
        spec = mujoco.MjSpec.from_string(_bare_urdf(root)) if root.tag == "robot" else _bare_mjcf(path)
        _float_alone(spec, path)
        spec.compiler.fusestatic = False
        spec.compiler.balanceinertia = True
        if len(spec.bodies) > MAX_LINKS + 1 or len(spec.joints) > MAX_JOINTS:
            cause = f"has over {MAX_LINKS:,} links or over {MAX_JOINTS} joints"
            raise InputError(cause, "Give the model of one robot.", path)
        spec.compile()
    except (ValueError, mujoco.FatalError) as error:
        cause = " ".join(str(error).removeprefix("Error: ").split())[:300]
        raise InputError(f"cannot be loaded: {cause}", _REMEDY, path) from None
    return spec


def parsed(path: Path) -> ElementTree.Element:
    """The file's XML root. What is too large, too deep or not a robot model is refused before MuJoCo sees it."""
    raw = read_bytes(path, MAX_BYTES, "Give a URDF or MJCF file.")
    if b"<!ENTITY" in raw.replace(b"\0", b""):
        raise InputError("declares XML entities", "Write their values in place.", path)
    try:
        root = ElementTree.fromstring(raw.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"is not valid XML: {error}", "Give a URDF or MJCF file.", path) from None
    if root.tag not in ("robot", "mujoco"):
        cause = f"starts with <{root.tag}>, not <robot> or <mujoco>"
        raise InputError(cause, "Give a URDF or MJCF file.", path)
    if any("xacro}" in element.tag for element in root.iter()):
        raise InputError("is a xacro file", "Expand it first: `xacro FILE > robot.urdf`.", path)
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
    if (
        level
        or len(root.findall("link")) + len(root.findall(".//body")) > MAX_LINKS
        or _chain(root) > MAX_DEPTH
    ):
        cause = f"has a chain over {MAX_DEPTH} links deep, or over {MAX_LINKS:,} links"
        raise InputError(cause, "Give the model of one robot.", path)
    return root


def _chain(root: ElementTree.Element) -> int:
    """The most joints between a URDF's link and its root, counted no farther than the limit."""
    ends = ((joint.find("child"), joint.find("parent")) for joint in root.findall("joint"))
    parents = {
        child.get("link"): parent.get("link")
        for child, parent in ends
        if child is not None and parent is not None
    }
    links = set(parents)
    for depth in range(MAX_DEPTH + 1):
        if not links:
            return depth
        links = {parents[link] for link in links} & parents.keys()
    return MAX_DEPTH + 1


def _bare_urdf(root: ElementTree.Element) -> str:
    """The URDF with only its links and joints, and without visuals or meshes."""
    for element in list(root):
        if element.tag not in ("link", "joint"):
            root.remove(element)
    drop_placeholders(root)
    for link in root.findall("link"):
        for part in list(link):
            if part.tag not in ("inertial", "collision") or part.find("geometry/mesh") is not None:
                link.remove(part)
    # Makers often give a real link a mass and no inertia. A URDF's link without <inertial> has no mass.
    options = {"fusestatic": "false", "inertiafromgeom": "false", "boundinertia": "1e-9", "boundmass": "1e-9"}
    ElementTree.SubElement(ElementTree.SubElement(root, "mujoco"), "compiler", options)
    return ElementTree.tostring(root, encoding="unicode")


def whole_mjcf(path: Path) -> Any:
    """The MJCF as it is written, not yet compiled."""
    if path.suffix == ".xml":
        return mujoco.MjSpec.from_file(str(path))
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(parsed(path), encoding="unicode"))
    spec.modelfiledir = str(path.parent)
    return spec


def _bare_mjcf(path: Path) -> Any:
    """The MJCF without its scene, sensors, textures, or any mesh that gives no link its mass."""
    spec = whole_mjcf(path)
    for group in (spec.sensors, spec.keys, spec.pairs, spec.excludes, spec.skins):
        for element in list(group):
            spec.delete(element)
    files = {mesh.name or Path(mesh.file).stem: mesh for mesh in spec.meshes}
    needed = set()
    for geom in list(spec.geoms):
        geom.material = ""
        if geom.meshname and _gives_mass(geom):
            mesh = files.get(geom.meshname)
            if mesh and mesh.file and not (path.parent / spec.meshdir / mesh.file).is_file():
                cause = f"link '{geom.parent.name}' takes its mass from {mesh.file}, which is missing"
                raise InputError(cause, "Give the link an <inertial>, or put the mesh in place.", path)
            needed.add(geom.meshname)
        elif geom.meshname or geom.parent.name == "world":
            spec.delete(geom)
    for element in (*spec.sites, *spec.tendons):
        element.material = ""
    unused = [mesh for name, mesh in files.items() if name not in needed]
    for element in (*unused, *spec.materials, *spec.textures, *spec.hfields):
        spec.delete(element)
    return spec


def _gives_mass(geom: Any) -> bool:
    """Whether MuJoCo works out its link's inertia from this shape."""
    weighs = geom.mass > 0 or (geom.mass != 0 and geom.density > 0)
    return bool(weighs and geom.parent.name != "world" and not geom.parent.explicitinertial)


def _float_alone(spec: Any, path: Path) -> None:
    """Keep the tree with the most joints, and free its root."""
    trees = list(spec.worldbody.bodies)
    if not trees:
        raise InputError("has no links", "Give the model of a robot.", path)
    root = max(trees, key=lambda body: len(body.find_all("joint")))
    for tree in trees:
        if tree is not root:
            spec.delete(tree)
    free = [joint for joint in root.find_all("joint") if joint.type == mujoco.mjtJoint.mjJNT_FREE]
    if len(free) == 1 and free[0].parent.name == root.name:
        return
    # A root on slides and hinges, or a floating joint under a stand-in link, becomes one free joint.
    for joint in {id(joint): joint for joint in (*free, *root.joints)}.values():
        spec.delete(joint)
    root.add_freejoint()
