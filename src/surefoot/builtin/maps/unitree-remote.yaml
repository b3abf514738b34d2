# The sticks of Unitree's remote give the wanted velocity whenever they are off centre.
version: 1
live:
  remote: /lowstate
