string body
float64 mass_kg
float64[3] com_m
float64[3] inertia_kgm2
