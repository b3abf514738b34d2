"""Pages, terminal summaries and 3D playback."""
