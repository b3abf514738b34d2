int64 t_ns
float64 grip_n
float64 slip_mps
