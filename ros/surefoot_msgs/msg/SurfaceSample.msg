int64 t_ns
float64 temperature_c
float64 moisture
bool raining
bool ice_or_snow
