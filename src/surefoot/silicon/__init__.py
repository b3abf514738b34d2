"""The LiDAR histogram block."""
