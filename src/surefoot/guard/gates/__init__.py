"""The gates that decide what a robot is admitted to do."""
