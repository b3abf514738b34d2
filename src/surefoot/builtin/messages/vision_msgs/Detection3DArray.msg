# The wire layout since ROS 2 Humble.
std_msgs/Header header
Detection3D[] detections
