uint32[] shape
float64[] data
