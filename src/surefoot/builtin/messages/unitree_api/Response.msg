ResponseHeader header
string data
uint8[] binary
