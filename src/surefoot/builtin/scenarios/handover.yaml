# Carry a box to someone, who walks up to the standing robot and takes it.
version: 1
robot: porter
speed: 0.8
course:
  - {length: 3.0, ground: PAVED, condition: DRY}
payload:
  truth: {mass: 5.0}
  manifest: {mass: 5.0, tags: []}
people:
  - start: [7.5, 0.5]
    speed: 1.2
    after_m: 1.2
    scatter: 0.3
    route:
      - {meet: 0.65, wait: 15.0}
      - {to: [4.0, 7.0]}
