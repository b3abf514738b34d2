"""Drafts the sensors that look round the robot: a LiDAR, a depth camera and a detector of people."""

import math
import re
from typing import Any

import numpy as np

from surefoot.core.robot.sensors import LidarScan, Mount
from surefoot.guard.physics.lidar_cloud import sector_bearings_rad, sector_sample
from surefoot.live.decoding.messages import MalformedError
from surefoot.live.doctor.draft import Draft, at_rate
from surefoot.live.doctor.traffic import Heard
from surefoot.live.inputs.depth_inputs import CAMERA_INFO, ENCODINGS, IMAGE, info_topic
from surefoot.live.inputs.lidar_inputs import CLOUD, SCAN, cloud_points
from surefoot.live.inputs.people_inputs import DETECTIONS, POSES

ALL_ROUND_SHARE = 0.75
"""A LiDAR with echoes in this share of the sectors is taken to see all round."""
BASELINE_M = 0.05
DISPARITY_NOISE_PX = 0.1
"""Assumed of a stereo camera, since no message gives them."""
NARROW_VIEW_DEG = 60.0


def draft_lidar(draft: Draft) -> None:
    """A cloud is preferred to a scan, which is often made from it."""
    candidates = [*draft.firsts(CLOUD), *draft.firsts(SCAN)]
    candidates = [pair for pair in candidates if "optical" not in pair[1].header.frame_id]
    if not candidates:
        draft.missing(
            "lidar", "No PointCloud2 or LaserScan was heard. Livox's driver gives one with xfer_format 0."
        )
        return
    tree = draft.placement.tree
    heard, first = min(
        candidates, key=lambda pair: tree.attachment(pair[1].header.frame_id.lstrip("/")) is None
    )
    if (mount := draft.mount("lidar", heard, first.header.frame_id)) is None:
        return
    scan: dict[str, Any] = draft.timing("lidar", heard)
    if heard.type == SCAN:
        span_deg = abs(math.degrees(first.angle_increment)) * len(first.ranges)
        scan["field_of_view_deg"] = 360.0 if not 1.0 < span_deg < 355.0 else float(math.floor(span_deg))
        scan["range_m"] = (
            round(first.range_max, 1) if 1.0 < first.range_max < LidarScan().range_m else LidarScan().range_m
        )
    else:
        try:
            scan["field_of_view_deg"] = _cloud_view_deg(draft, heard, Mount(**mount))
        except (MalformedError, ValueError, TypeError) as error:
            draft.missing("lidar", f"{heard.topic} cannot be read: {error}.")
            return
    draft.sensors["lidar"] = {"mount": mount, "scan": scan}
    draft.live["lidar"] = heard.topic
    draft.found("lidar", f"{at_rate(heard, scan)}, over {scan['field_of_view_deg']:g}°, on {mount['body']}.")


def _cloud_view_deg(draft: Draft, heard: Heard, mount: Mount) -> float:
    scan = LidarScan()
    seen = np.zeros(scan.sectors, np.bool_)
    for cloud in draft.decoded(heard):
        level_from_sensor = draft.placement.level_from_mount(mount)
        seen |= np.isfinite(sector_sample(0, scan, cloud_points(cloud), level_from_sensor).range_m)
    bearings_deg = np.degrees(sector_bearings_rad(scan))
    if not seen.any():
        raise MalformedError("it has no echo outside the robot, and below 1.8 m")
    view_deg = 360.0 if seen.mean() >= ALL_ROUND_SHARE else 2.0 * float(np.abs(bearings_deg[seen]).max())
    if blind := bearings_deg[~seen & (np.abs(bearings_deg) < view_deg / 2)].tolist():
        listed = ", ".join(f"{each:.0f}°" for each in blind)
        draft.review("lidar", f"It had no echo at {listed}. The robot will not move toward such a sector.")
    return round(view_deg)


def draft_depth(draft: Draft) -> None:
    images = [pair for pair in draft.firsts(IMAGE) if pair[1].encoding in ENCODINGS]
    if not images:
        draft.missing(
            "depth", "No depth image was heard. The site's zones must then declare each step and slope."
        )
        return
    heard, image = min(images, key=lambda pair: "aligned" in pair[0].topic)
    infos = {each.topic: info for each, info in draft.firsts(CAMERA_INFO) if info.k[0] > 0 and info.k[4] > 0}
    if (info := infos.get(info_topic(heard.topic))) is None:
        draft.missing("depth", f"{heard.topic} has no calibrated CameraInfo on {info_topic(heard.topic)}.")
        return
    if (mount := draft.mount("depth", heard, image.header.frame_id)) is None:
        return
    fx, _, cx, _, fy, cy, *_ = info.k.tolist()
    camera = {
        "mount": mount,
        **draft.timing("depth", heard),
        "horizontal_fov_deg": _centred_view_deg(fx, cx, info.width),
        "vertical_fov_deg": _centred_view_deg(fy, cy, info.height),
        "stereo_constant_m": round(fx * BASELINE_M / DISPARITY_NOISE_PX),
    }
    draft.sensors["depth"] = camera
    draft.live["depth"] = heard.topic
    draft.found(
        "depth", f"{at_rate(heard, camera)}, {info.width} by {info.height} pixels, on {mount['body']}."
    )
    if draft.robot.sensors.depth is None:
        assumed = f"a baseline of {BASELINE_M:g} m and {DISPARITY_NOISE_PX:g} pixels of noise"
        draft.review("depth", f"Its 'stereo_constant_m' assumes {assumed}.")


def _centred_view_deg(focal_px: float, centre_px: float, size_px: int) -> float:
    """The widest view about the optical axis that the picture fills, rounded down."""
    half_px = max(min(centre_px + 0.5, size_px - 0.5 - centre_px), 1.0)
    return math.floor(20.0 * math.degrees(math.atan(half_px / focal_px)) + 1e-6) / 10.0


def draft_people(draft: Draft) -> None:
    """Call it after the LiDAR and the camera, whose views say how far round a detector may see."""
    candidates = draft.firsts(DETECTIONS, POSES)
    if not candidates:
        remedy = "Publish a Detection3DArray for every scan, or keep to zones closed to people."
        draft.missing("people", f"No detector of people was heard. {remedy}")
        return
    heard, first = candidates[0]
    frame = first.header.frame_id.lstrip("/")
    if frame and draft.placement.tree.attachment(frame) is None:
        draft.missing(
            "people", f"{heard.topic} is in the frame {frame!r}, which tf does not join to the robot."
        )
        return
    view_deg = draft.sensors.get("depth", {}).get("horizontal_fov_deg", NARROW_VIEW_DEG)
    if "lidar" in draft.sensors and re.search("livox|lidar|laser|mid360|velodyne", frame):
        view_deg = draft.sensors["lidar"]["scan"]["field_of_view_deg"]
    given: dict[str, Any] = {"topic": heard.topic, "field_of_view_deg": view_deg}
    if heard.type == DETECTIONS:
        found = (each for message in draft.decoded(heard) for each in message.detections)
        classes = {result.hypothesis.class_id for each in found for result in each.results}
        if "person" in classes and len(classes) > 1:
            given["classes"] = ["person"]
    draft.sensors["people"] = timing = draft.timing("people", heard)
    draft.live["people"] = given
    draft.found("people", f"{at_rate(heard, timing)}.")
    draft.review(
        "people", f"Its messages do not say where it sees. The map has a guess, {view_deg:g}°: correct that."
    )
