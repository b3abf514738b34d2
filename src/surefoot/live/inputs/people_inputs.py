"""A scan for people, from a `PoseArray` or from `vision_msgs` detections, in any frame that tf places."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import PeopleSample
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.live.inputs.placement import Placement
from surefoot.logs.mapping.map_file import PeopleInput

POSES = "geometry_msgs/msg/PoseArray"
DETECTIONS = "vision_msgs/msg/Detection3DArray"


def people_reader(
    given: PeopleInput, sensor: PeopleSensor, ros_type: str, placement: Placement
) -> Callable[[int, Any], PeopleSample]:
    if given.field_of_view_deg is None:
        remedy = "Add 'field_of_view_deg': the angle, centred ahead, in which nobody can be hidden."
        raise InputError(f"a {ros_type.rpartition('/')[2]} does not say where its sensor could see", remedy)
    edges_deg = np.abs(np.linspace(-180.0, 180.0, sensor.sectors + 1))
    seen = np.maximum(edges_deg[:-1], edges_deg[1:]) <= given.field_of_view_deg / 2 + 1e-9
    visible_m = np.where(seen, sensor.range_m, 0.0)

    def read(t_ns: int, message: Any) -> PeopleSample:
        if ros_type == POSES:
            found = [(message.header, pose.position) for pose in message.poses]
        else:
            found = list(_detected(message, given.classes))
        # An empty list counts too only in a frame that is placed, so that a wrong one shows before anyone comes.
        headers = [message.header] if message.header.frame_id else []
        by_frame = {each.frame_id: each for each in (*headers, *(header for header, _ in found))}
        level_from = {frame: placement.level_from_frame(each, t_ns) for frame, each in by_frame.items()}
        places_m = [level_from[header.frame_id][:2] @ (at.x, at.y, at.z, 1.0) for header, at in found]
        return PeopleSample(t_ns, np.array(places_m).reshape(-1, 2), sensor.position_sigma_m, visible_m)

    return read


def _detected(message: Any, classes: tuple[str, ...]) -> Iterator[tuple[Any, Any]]:
    """Each person's header and position. Anything may be a person unless all its hypotheses are of other classes."""
    for each in message.detections:
        named = {result.hypothesis.class_id for result in each.results}
        if classes and named and named.isdisjoint(classes):
            continue
        at = each.bbox.center.position
        # Some detectors leave the box empty, and place the hypothesis instead.
        if each.results and not (at.x or at.y or at.z):
            at = each.results[0].pose.pose.position
        yield each.header if each.header.frame_id else message.header, at
