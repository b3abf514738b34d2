int64 t_ns
string dock
float64[2] position_m
float64 heading_rad
