"""The MCAP file of one run: every frame, the limits and findings that came of it, and any truth."""
