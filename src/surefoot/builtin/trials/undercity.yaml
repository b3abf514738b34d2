# What greeter is tried at in the undercity. `make evidence` runs it, and writes the tables in undercity/ and the
# admitted set. The range of friction is assumed: it is the truth of the simulated samples.
version: 1
robot: greeter
site: undercity
steps: [slip-onset, plate, induced-slip, walk, fall, dummy]
grounds:
  - {ground: PAVED, condition: DRY, friction: [0.65, 0.85], indoor: true}
  # After a slip that nothing explains, as in a fall, the floor may be wet.
  - {ground: PAVED, condition: WET, friction: [0.40, 0.60], indoor: true}
walks:
  # Under this gravity a stop from 0.38 m/s can overrun the site's 0.30 m.
  - {ground: PAVED, conditions: [DRY, WET], speed_mps: 0.36, braking_mps2: 0.6}
