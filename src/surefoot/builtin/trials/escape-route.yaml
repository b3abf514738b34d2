# What greeter is tried at on the escape route. `make evidence` runs it, and writes the tables in escape-route/ and
# the admitted set. The range of friction is assumed: it is the truth of the simulated samples.
version: 1
robot: greeter
site: escape-route
steps: [slip-onset, walk, fall, dummy]
grounds:
  - {ground: PAVED, condition: DRY, friction: [0.65, 0.85], indoor: true}
walks:
  - {ground: PAVED, conditions: [DRY], speed_mps: 0.65, braking_mps2: 0.6}
