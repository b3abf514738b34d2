"""The flash LiDAR: from photons to ranges, and a fast model fitted to that."""
