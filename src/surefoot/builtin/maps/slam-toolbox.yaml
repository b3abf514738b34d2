# slam_toolbox, localising on a saved map. It publishes /pose only for the scans that it keeps, so the fix is
# taken from tf. Give `planar: true` under `sensors.localisation`.
version: 1
streams:
  - {topic: /tf, part: base, pose: {parent: map, child: base_link}}
