# The excavator digs, hauls past a boulder and dumps on the shadowed side of its spoil mound, in a pit with dark
# strata. Its camera starts late, and is lost for a while in the second dig. A surveyor walks up to it, and leaves.
version: 1
machine: excavator
face: [2.8, 0.0]
mound: {name: spoil mound, shape: mound, centre: [-15.0, 0.0], size: [2.8, 2.8, 1.1], colour: [0.36, 0.22, 0.14]}
loads: 2
outages: [{from_s: 0, until_s: 4}, {from_s: 65.5, until_s: 71}]
people:
  - {start: [-27, 7], after_s: 82, route: [{to: [-12, 3.5], wait: 3}, {to: [-28, 7.5]}]}
scenery:
  floor: [0.4, 0.25, 0.16]
  sun: {lux: 30000, azimuth_deg: 170, elevation_deg: 28}
  bounce: 0.3
  hall: {corners: [[-30, -9], [10, 9]], height: 4.0, colour: [0.38, 0.22, 0.14]}
  props:
    - {name: boulder, shape: mound, centre: [-6.5, 0.3], size: [1.1, 1.1, 0.7], colour: [0.09, 0.09, 0.1]}
    - {name: stratum, centre: [10.0, 0.0], size: [0.06, 18.0, 0.9], colour: [0.05, 0.04, 0.04]}
    - {name: stratum, centre: [-10.0, 9.0], size: [40.0, 0.06, 0.9], colour: [0.05, 0.04, 0.04]}
    - {name: stratum, centre: [-10.0, -9.0], size: [40.0, 0.06, 0.9], colour: [0.05, 0.04, 0.04]}
