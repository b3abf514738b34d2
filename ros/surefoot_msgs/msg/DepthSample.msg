int64 t_ns
surefoot_msgs/Float32Array depth_m
float64 contrast
