"""The reference controller, which obeys the limits."""
