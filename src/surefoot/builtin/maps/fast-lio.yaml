# FAST-LIO alone, which gives tf from camera_init to body. Publish a static transform from body to base_link.
# camera_init is where its IMU was at the start, so that must be the site's origin, with z up. Where another
# node places camera_init in `map`, give that as the parent instead.
# Its /Odometry is not used: the twist there is always zero.
version: 1
streams:
  - {topic: /tf, part: base, pose: {parent: camera_init, child: base_link}}
