float64[3] axis
float64 angle_deg
