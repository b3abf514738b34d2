"""The guard on ROS 2 topics. Only `participant` touches DDS."""
