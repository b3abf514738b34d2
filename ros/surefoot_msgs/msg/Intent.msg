surefoot_msgs/Float64x2List[] cop_m
surefoot_msgs/Float64x2[] footholds_m
surefoot_msgs/Float64x2[] route_m
string grasp
