"""The ground's stiffness, from each touchdown's force and sinkage."""
