"""The operator's page. Its server is a process of its own, so that no browser can take time from a tick."""
