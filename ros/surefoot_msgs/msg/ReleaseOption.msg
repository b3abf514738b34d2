int64 t_ns
bool admitted
string reason
surefoot_msgs/Float64x2[] landing_zone_polygon
float64 t_fall_s
bool people_clear
bool drop_allowed
bool fall_improved
