int64 t_ns
string action
string note
