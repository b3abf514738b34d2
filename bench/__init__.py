"""Sweeps and timings. Each module with a `main` is one part: `make bench PART=name`."""
