int64 t_ns
int64 valid_until_ns
float64 forward_mps
float64 backward_mps
float64 sideways_mps
float64 yaw_radps
float64 acceleration_mps2
float64 step_length_m
float64 step_width_m
float64 mu
float64 liftoff_mps
float64 swing_clearance_m
float64 double_support_s
float64[2] cadence_hz
surefoot_msgs/Float64x2[] cop_left
surefoot_msgs/Float64x2[] cop_right
surefoot_msgs/FootholdList[] footholds  # none or one
surefoot_msgs/Float64x2List[] capture_regions
bool stop
bool probe
bool set_down
bool identify_again
bool hand_over
surefoot_msgs/LoadedModel[] loaded_model  # none or one
surefoot_msgs/CarryPosture[] carry_posture  # none or one
surefoot_msgs/ReleaseOption[] release  # none or one
surefoot_msgs/FallPlan[] fall  # none or one
surefoot_msgs/StringByString[] binding
surefoot_msgs/Float64ByString[] speed_bounds
string reason
surefoot_msgs/SensorHealth[] sensor_faults
float64 hold_mps
bool runaway
