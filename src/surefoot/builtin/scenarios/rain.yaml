# Heavy rain blinds the depth camera by degrees, and the speed must fit what it still sees.
version: 1
robot: porter
speed: 1.0
weather: {rain: 1.0}
course:
  - {length: 5.0, ground: PAVED, condition: WET}
