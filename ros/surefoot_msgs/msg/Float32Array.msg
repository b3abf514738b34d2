uint32[] shape
float32[] data
