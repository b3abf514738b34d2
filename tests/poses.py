"""ROS messages that carry a pose."""

import numpy as np
from scipy.spatial.transform import RigidTransform, Rotation

from bench import _ros_messages as ros


def rigid(position, roll=0.0, yaw=0.0):
    return RigidTransform.from_components(position, Rotation.from_euler("xz", (roll, yaw)))


def as_rigid(position, quat):
    return RigidTransform.from_components(position, Rotation.from_quat(quat, scalar_first=True))


def _quaternion(pose):
    return ros.make("geometry_msgs/Quaternion", *pose.rotation.as_quat().tolist())


def _pose(pose):
    point = ros.make("geometry_msgs/Point", *pose.translation.tolist())
    return ros.make("geometry_msgs/Pose", point, _quaternion(pose))


def stamped(t_ns, pose, frame="map"):
    return ros.make("geometry_msgs/PoseStamped", ros.header(t_ns, frame), _pose(pose))


def with_covariance(t_ns, pose, covariance, frame="map"):
    both = ros.make("geometry_msgs/PoseWithCovariance", _pose(pose), np.ravel(covariance).astype(float))
    return ros.make("geometry_msgs/PoseWithCovarianceStamped", ros.header(t_ns, frame), both)


def odometry(t_ns, pose, frame, child):
    message = ros.odometry(t_ns, (0, 0, 0))
    message.header.frame_id = frame
    message.child_frame_id = child
    message.pose.pose = _pose(pose)
    return message


def transforms(t_ns, *edges):
    """Each edge is a parent, a child and a pose."""
    made = [
        ros.make(
            "geometry_msgs/TransformStamped",
            ros.header(t_ns, parent),
            child,
            ros.make("geometry_msgs/Transform", ros.vector(pose.translation), _quaternion(pose)),
        )
        for parent, child, pose in edges
    ]
    return ros.make("tf2_msgs/TFMessage", made)
