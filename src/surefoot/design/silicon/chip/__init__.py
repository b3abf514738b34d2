"""The SRAM version as a layout: an OpenRAM macro, routed to its logic, and written as a GDS."""
