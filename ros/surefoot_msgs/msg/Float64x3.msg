float64[3] values
