# greeter, changed so that every check passes on Mars.
based_on: greeter
set:
  battery.capacity_wh: 570
  battery.dock_below: 0.28
  # The larger pack weighs half a kilogram more, which breaks the contact bound unless the skin thickens.
  model.humanoid.mass_kg: 40.3
  design.people.skin_m: 6 mm
  design.people.avoid_m: 6 m
