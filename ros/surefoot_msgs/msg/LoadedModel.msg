int64 version
surefoot_msgs/BodyShare[] shares
string status
surefoot_msgs/PayloadIdentity[] payload_body  # none or one
string attach_frame
float64[3] combined_com_offset_m
float64 sigma
int64 t_ns
float64 blend
float64[] spring_n_per_m  # none or one
