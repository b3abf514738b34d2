int64 t_ns
string sensor
float64 temperature_c
float64 moisture
bool raining
bool ice_or_snow
