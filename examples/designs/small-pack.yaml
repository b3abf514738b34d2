# A pack sized on its whole capacity, and not on its charge window. It fails battery.shift_new.
based_on: greeter-corrected.yaml
set:
  battery.capacity_wh: 380
