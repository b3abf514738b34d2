string[] surface_label  # none or one
string[] forecast  # none or one
surefoot_msgs/Manifest[] manifest  # none or one
