"""Everything that runs in a tick: estimators, rules, and the schedule of slow work."""
