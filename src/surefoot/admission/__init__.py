"""Evidence, change sets, and the gates that decide what a robot is admitted to do."""
