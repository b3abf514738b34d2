surefoot_msgs/Float64x2[] polygon
float64 height_m
float64[2] gradient
float64 sigma_height_m
string stiffness_class
