"""What makes a tick cheap: compiled kernels and small arithmetic."""
