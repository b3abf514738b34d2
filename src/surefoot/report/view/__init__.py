"""3D playback of a run log."""
