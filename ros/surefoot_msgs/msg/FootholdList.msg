surefoot_msgs/Foothold[] values
