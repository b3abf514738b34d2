int64 t_ns
surefoot_msgs/Float64Array range_m
surefoot_msgs/Float64Array sigma_m
bool[] saturated
