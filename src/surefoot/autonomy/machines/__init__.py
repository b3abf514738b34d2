"""The behaviours of the greeter and the excavator."""
