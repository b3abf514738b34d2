string key
float64 value
