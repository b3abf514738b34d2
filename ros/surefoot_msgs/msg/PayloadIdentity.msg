string verdict
string reason
string source
int64 grasp_id
float64 tare_age_ms
float64 mass_kg
float64 sigma_mass
float64[3] com_m
string com_frame
float64[3] sigma_com
surefoot_msgs/Float64x3[] com_covariance
surefoot_msgs/Float64x6[] inertia_kgm2  # none or one
surefoot_msgs/Float64x6[] sigma_inertia  # none or one
surefoot_msgs/Float64x3[] bounding_inertia  # none or one
surefoot_msgs/Float64x3[] bbox_m  # none or one
surefoot_msgs/Float64x3[] unseen_axis  # none or one
surefoot_msgs/NextPose[] next_pose  # none or one
float64[] manifest_mass_kg  # none or one
surefoot_msgs/WeighedPose[] poses
int64 t_start_ns
int64 t_end_ns
