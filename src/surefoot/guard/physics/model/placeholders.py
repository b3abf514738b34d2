"""What a URDF says where its author had nothing to say. ROS accepts it all; MuJoCo refuses it, or believes it."""

import math
from xml.etree.ElementTree import Element, SubElement

_SIZES = {
    "box": ("size",),
    "sphere": ("radius",),
    "cylinder": ("radius", "length"),
    "capsule": ("radius", "length"),
}
_MOMENTS = ("ixx", "iyy", "izz")
_PRODUCTS = ("ixy", "ixz", "iyz")


def drop_placeholders(robot: Element) -> None:
    """Take out every shape, mass and limit that stands for "none", so that each counts as not stated."""
    for link in robot.findall("link"):
        for shape in (*link.findall("visual"), *link.findall("collision")):
            if _is_empty(shape):
                link.remove(shape)
        for inertial in link.findall("inertial"):
            _tidy_inertial(link, inertial)
    for joint in robot.findall("joint"):
        _tidy_joint(joint)


def _numbers(element: Element | None, name: str) -> list[float]:
    """Empty if the attribute is missing. Text that is no number raises `ValueError`."""
    return [] if element is None else [float(word) for word in element.get(name, "").split()]


def _number(element: Element | None, name: str) -> float:
    return next(iter(_numbers(element, name)), 0.0)


def _is_empty(shape: Element) -> bool:
    solid = shape.find("geometry/*")
    if solid is None:
        return True
    if solid.tag == "mesh":
        return not solid.get("filename") or 0.0 in _numbers(solid, "scale")
    sizes = [_numbers(solid, name) for name in _SIZES.get(solid.tag, ())]
    return not (sizes and all(each and min(each) > 0 for each in sizes))


def _tidy_inertial(link: Element, inertial: Element) -> None:
    """A mass of zero or less is no mass. An inertia that is missing, or has such a moment, is a point mass's."""
    if not _number(inertial.find("mass"), "value") > 0:
        link.remove(inertial)
        return
    inertia = inertial.find("inertia")
    inertia = SubElement(inertial, "inertia") if inertia is None else inertia
    is_stated = all(_number(inertia, name) > 0 for name in _MOMENTS)
    for name in _MOMENTS + _PRODUCTS:
        inertia.set(name, repr(_number(inertia, name)) if is_stated else "0")


def _tidy_joint(joint: Element) -> None:
    for axis in joint.findall("axis"):
        if joint.get("type") in ("fixed", "floating") or not axis.get("xyz"):
            joint.remove(axis)
    for dynamics in joint.findall("dynamics"):
        for name in ("damping", "friction"):
            dynamics.set(name, repr(max(_number(dynamics, name), 0.0)))
    for limit in joint.findall("limit"):
        if not 0 < _number(limit, "effort") < math.inf:
            limit.attrib.pop("effort", None)
        travel = _number(limit, "upper") - _number(limit, "lower")
        # Converters write ±1e16 for a joint without stops.
        if joint.get("type") == "continuous" or not 0 < travel < 1e3:
            limit.attrib.pop("lower", None)
            limit.attrib.pop("upper", None)
        limit.attrib.pop("velocity", None)
