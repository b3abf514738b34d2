surefoot_msgs/Float64x2[] values
