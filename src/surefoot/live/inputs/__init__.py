"""From the messages of every topic to frames."""
