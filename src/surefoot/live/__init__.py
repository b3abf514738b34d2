"""The guard on ROS 2 topics."""
