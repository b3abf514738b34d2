"""From any recording to streams of native columns. Start at `log.open_log`."""
