float64[2] values
