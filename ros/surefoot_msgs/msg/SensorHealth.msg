int64 t_ns
string sensor
string status
string reason
int64 since_ns
bool retracts
