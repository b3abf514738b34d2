float64[6] values
