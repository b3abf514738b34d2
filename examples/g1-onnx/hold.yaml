# Append this to g1.yaml: a rail on each forearm, for a tote. The elbows are ahead of the shoulders, so that the two
# joints have different levers, which is what tells the mass from its place.
hold:
  kind: FOREARMS
  left: {body: left_elbow_link, position_m: [0.12, 0.0, 0.03]}
  right: {body: right_elbow_link, position_m: [0.12, 0.0, 0.03]}
  length_m: 0.28
  friction: 0.7
  play_m: 0.01  # On rails without raised edges, a tote creeps off within a few minutes of walking.
  pose_rad: {"*_shoulder_pitch_*": -0.9, "*_elbow_*": 0.7}
