"""The audit's rules. Each judges what the log says against the descriptions and the replay."""
