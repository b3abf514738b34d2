float64 t_start_s
float64 t_end_s
float64[3] down
float64 mass_kg
float64 sigma_mass
float64[3] force_residual_n
float64[3] moment_residual_nm
