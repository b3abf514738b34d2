# The zone is signed dry and the forecast agrees, but the stretch in the shade is still frozen.
version: 1
robot: porter
speed: 1.0
weather: {forecast: DRY}
course:
  - {length: 2.0, ground: PAVED, truth: {temperature: 8}}
  - {length: 1.0, ground: PAVED, shaded: true, truth: {condition: FROZEN, temperature: -1, moisture: 0.1}}
