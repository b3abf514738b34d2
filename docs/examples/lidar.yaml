# Five beams for a corridor, with their counters in a smaller memory.
receiver:
  beams: 5
  fan_deg: 40
  pulse_energy_j: 20.0e-9
  max_range_m: 10
  bins: 36
memory:
  words: 64
  width_bits: 32
clock_hz: 125.0e+6
