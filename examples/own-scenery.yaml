# A lit floor with a dark crate 6 m ahead, for own_asset.py.
ambient_lux: 200
props:
  - {name: crate, centre: [6.0, 0.0], size: [0.6, 0.6, 0.6], colour: [0.04, 0.04, 0.05]}
