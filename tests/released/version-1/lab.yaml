# Check each entry, then sign it with `surefoot changeset`. After that, an edit needs a new change
# set.
version: 1
name: lab
map_version: 1
gravity_mps2: 9.81
# The longest that a stop may take, in distance and in time. Speed is lowered to fit.
stopping_budget_m: 0.8
stopping_time_s: 1.5
# Where the robot stands when the guard starts: x, y and heading. This alone is not signed.
start: [1.5, 3.0, 0.0]
# A statement that stands in for a position that does not drift.
enclosed: false
# The robot does not leave these. Each polygon is in metres.
zones:
  - name: floor
    polygon: [[0.0, 0.0], [10.0, 0.0], [10.0, 6.0], [0.0, 6.0]]
    ground: PAVED
    condition: DRY
    # Those in which it may be walked. Each needs trials of its own.
    conditions: [DRY]
    # A statement that stands in for weather sensors and their trials.
    indoor: true
    # A statement that stands in for sensing people.
    closed_to_people: true
    # A statement that stands in for fall trials, and restricts every mode here.
    fall_protection: TETHER
# Whose signatures a change set needs.
trust:
  required: 1
  signers:
    - name: a
      key: ed25519:0ecdc107834428c29fd30c666df1148374c222a4c3c6afb1b4d60f1975dbf29f
