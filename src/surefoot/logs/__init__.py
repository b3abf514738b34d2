"""Reading logs of any format as native columns, and writing a run. Start at `log.open_log`."""
