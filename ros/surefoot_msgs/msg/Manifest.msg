float64[] mass_kg  # none or one
string[] tags
surefoot_msgs/Float64x3[] size_m  # none or one
